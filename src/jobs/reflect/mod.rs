//! reflect: compares new notes with long-term memory, and long-term memory with itself.

mod briefing;
mod broken_links;
mod chronology;
mod duplicates;
mod findings;
mod index_upkeep;
mod judging;
mod overflow;
mod portion;
mod progress;
mod snapshot;
mod staleness;

pub use broken_links::find_broken_links;
pub use duplicates::find_duplicates;
pub use index_upkeep::find_index_upkeep;
pub use judging::Judging;
pub use overflow::{find_overflow, is_overflow};
pub use portion::Portion;
pub use progress::{Progress, first_day_of_first_run};
pub use snapshot::Snapshot;
pub use staleness::find_stale_entries;
