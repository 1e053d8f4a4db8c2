//! The judge that needs no model. It finds only what is certain, and leaves all else to a model.

mod changes;
mod judging;
mod labelled;
pub mod safeguards;
mod sentence;
mod subjects;

pub use judging::{RuleJudge, verdicts_on};
pub use labelled::{as_entry, promotions_in};
pub use subjects::names_no_subject;
