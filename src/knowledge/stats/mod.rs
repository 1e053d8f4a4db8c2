//! Figures about a workspace: how much is written, about what, and what is due.

mod figures;
mod tag_counts;
mod topics;

pub use figures::{LinesOfDay, Stats, lines_a_day};
pub use tag_counts::{TagCount, count_tags};
