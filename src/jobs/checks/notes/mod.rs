//! The checks of new notes against long-term memory. They find only what is certain, and leave all else to a model.

mod changed_values;
mod labelled_lines;
mod lifted_safeguards;
mod sentence;
mod subjects;
mod verdicts;

pub use labelled_lines::{as_entry, promotions_in};
pub use subjects::names_no_subject;
pub use verdicts::{EDITION, verdicts_on};
