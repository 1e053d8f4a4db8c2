//! Suggestions from the finding to the answer: their life cycle, their edits, the Markdown files and the policy.

pub mod alert;
mod book;
mod draft;
pub mod files;
mod item;
mod phrase;
pub mod policy;
pub mod settle;
mod suggestion;
pub mod ticks;

pub use book::Book;
pub use draft::{Entry, Shelf, Step, diff_of, edits, preview};
pub use item::link;
pub use phrase::{Phrase, language, say};
pub use suggestion::{Evidence, Kind, Status, Suggestion, View};
