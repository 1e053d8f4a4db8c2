//! Turns a suggestion's steps into edits of the files as they are now. Nothing here writes.

mod correction;
mod dating;
mod diff;
mod draft;
mod indexing;
mod moving;
mod rewording;
mod topic_steps;
mod word_diff;

pub use diff::{diff_of, masked_line};
pub use draft::{Draft, Outdated, Revision};
pub use rewording::{check_that_it_changes, steps_with_words};
pub use word_diff::{DiffLine, LineChange, WordDiff};
