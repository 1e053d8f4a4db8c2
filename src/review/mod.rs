//! Suggestions from the finding to the answer: their life cycle, the reports, ticks, the policy and alerts.

mod alert;
mod authority;
mod folder;
mod following;
pub mod forgetting;
mod item;
pub mod learning;
mod life_cycle;
mod marks;
mod merging;
pub mod morning;
mod policy;
pub mod reports;
mod settle;
pub mod ticks;

pub use alert::Alerts;
pub use folder::{ReportFolder, report_path};
pub use item::{Renderer, how_to_answer, link_to, repeats_in_words};
pub use life_cycle::{Suggestions, Timing};
pub use policy::{Policy, TaskRank};
pub use settle::{Settler, find_suggestion, follow_history};
