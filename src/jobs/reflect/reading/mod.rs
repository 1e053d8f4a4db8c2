//! The part of a question that keeps the pages, the tasks and the marks on overtaken lines. It edits no file.

mod cited;
mod form;
mod pages;
mod shown;
mod taking;
mod tasks;

pub use cited::{Checked, NOT_IN_ITS_LINES, UNKNOWN_LINE};
pub use form::ReadingReply;
pub use shown::{READING_PROMPT, Shown};
pub use taking::take_reading;
