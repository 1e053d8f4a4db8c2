//! What a model's reply to reflect is worth: each finding is checked against its lines, and its spans become an edit.

mod form;
mod spans;
mod verdicts;
mod wording;

pub use form::{ContradictionItem, PromotionItem, ReflectReply};
pub use spans::by_span;
pub use verdicts::CheckedReply;
