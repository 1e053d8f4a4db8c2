//! The jobs, each whole in its folder, and what they share: one run, its report and its timetable.

mod answer;
mod autopilot;
mod checks;
mod dream;
pub mod drift;
mod expire;
mod placing;
mod plan;
mod questions;
mod recheck;
mod references;
pub mod reflect;
mod repeats;
mod report;
mod run;
pub mod tidy;
mod timetable;

pub use answer::{note_failure, take_answer};
pub use placing::addition_to_core;
pub use plan::{Options, Plan};
pub use recheck::recheck_old_findings;
pub use run::{Outcome, dry_run, note_crash, run_job};
pub use timetable::next_after;
