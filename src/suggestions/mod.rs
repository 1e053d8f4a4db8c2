//! A suggestion as plain data: what it is about, its steps and its wording.

mod phrase;
mod step;
mod suggestion;

pub use phrase::{Phrase, phrase};
pub use step::{Destination, EntryRef, Repeat, Step, hash_of_lines};
pub use suggestion::{AnswerBy, BY_MODEL, Evidence, Risk, Status, Suggestion, SuggestionKind, SuggestionView};
