//! Reads entries and notes into claims: what each line says, about what, and with which bytes.
//!
//! A line is read with its headings and its parent item, and with nothing else. No count over the workspace enters.

mod claim;
mod clauses;
mod markup;
mod measured;
pub mod measures;
mod named;
mod stages;
mod statement;
mod tokens;
mod words;

pub use claim::{Claim, Mode, Stage};
pub use clauses::Clause;
pub use measures::Measure;
pub use stages::has_reading;
pub use statement::Statement;
pub use tokens::{Token, TokenKind};
pub use words::{Mentions, Term, Words};
