//! The named rules. Each has one file, which ends with what it must and must not flag.
//!
//! In the examples, `<<` parts the entry from the newer line, and `=>` gives the entry once it is mended, or `ask`.
//! A line with no `=>` must be flagged by no rule at all. `//` stands for a line break.

mod access_widened;
mod all;
mod ended;
mod new_count;
mod new_default;
mod new_name;
mod new_value;
mod permission_widened;
mod reversed;
mod rule;
mod same_frame;
mod stated_change;
mod status_moved;
mod trouble_over;

pub use all::{RULES, first_conflict};
