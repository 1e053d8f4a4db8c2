//! Suggestions from the finding to the answer: their life cycle, their edits, the Markdown files and the policy.

pub mod alert;
mod book;
mod diff;
mod draft;
pub mod files;
mod following;
mod item;
pub mod morning;
mod phrase;
pub mod policy;
pub mod settle;
mod step;
mod suggestion;
pub mod ticks;

pub use book::Book;
pub use diff::diff_of;
pub use draft::{edits, preview, together};
pub use item::{commands, link};
pub use phrase::{Phrase, language, say};
pub use step::{Entry, Shelf, Step};
pub use suggestion::{Evidence, Kind, Status, Suggestion, View};
