//! Suggestions from the finding to the answer: their life cycle, the reports, ticks, the policy and alerts.

mod alert;
mod authority;
mod cited_lines;
pub mod edits;
mod folder;
pub mod forgetting;
mod item;
pub mod learning;
mod life_cycle;
mod marks;
mod merging;
mod phrase;
mod policy;
pub mod reports;
mod safeguards;
mod settle;
pub mod shortlist;
mod step;
mod suggestion;
pub mod ticks;

pub use alert::Alerts;
pub use folder::{ReportFolder, report_path};
pub use item::{Renderer, how_to_answer, link_to, repeats_in_words};
pub use life_cycle::{Suggestions, Timing};
pub use phrase::Phrase;
pub use policy::{Policy, TaskRank};
pub use safeguards::{GUARDING, waives_approval};
pub use settle::{Settler, find_suggestion, follow_history};
pub use step::{Destination, EntryRef, Repeat, Step};
pub use suggestion::{AnswerBy, BY_MODEL, Evidence, Risk, Suggestion, SuggestionKind, SuggestionView};
