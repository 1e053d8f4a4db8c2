//! What reflect finds with no model. Each check is a file, and a line in the list below.

mod duplicates;
mod moved_links;
pub mod notes;
mod overflow;
mod passed_deadlines;
mod unindexed_topics;

pub use duplicates::find_duplicates;
pub use moved_links::find_broken_links;
pub use notes::{RuleJudge, names_no_subject};
pub use overflow::{find_overflow, is_overflow};
pub use passed_deadlines::find_stale_entries;
pub use unindexed_topics::find_index_upkeep;
