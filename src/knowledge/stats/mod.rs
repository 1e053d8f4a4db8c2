//! Figures about a workspace: how much is written, about what, and what is due.

mod figures;
mod tag_counts;
mod topics;

pub use figures::Stats;
pub use tag_counts::{TagCount, count_tags};
