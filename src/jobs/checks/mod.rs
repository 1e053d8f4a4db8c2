//! What reflect finds with no model. Each check is a file, and a line in the list below.

mod duplicates;
mod entity_pages;
mod idle_work;
mod moved_links;
pub mod notes;
mod overflow;
mod passed_deadlines;
mod unindexed_topics;

use crate::jobs::reflect::Input;
use crate::review::Suggestion;

pub use overflow::is_overflow;

/// Each finds what follows from the files as they are, so every run finds it again for as long as it holds.
const CHECKS: &[fn(&Input) -> Vec<Suggestion>] = &[
    passed_deadlines::find,
    idle_work::find,
    duplicates::find,
    moved_links::find,
    unindexed_topics::find,
    overflow::find,
    entity_pages::find,
];

pub fn standing_findings(input: &Input) -> Vec<Suggestion> {
    CHECKS.iter().flat_map(|find| find(input)).collect()
}
