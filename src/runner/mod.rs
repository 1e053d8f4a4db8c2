//! Runs the jobs: says when each is due, gathers its input from the site, stores its plan and writes its report.

mod answer;
mod dream;
mod expire;
mod recheck;
mod reflect;
mod report;
mod run;
mod storing;
mod tidy;
mod tidy_report;
mod timetable;

pub use answer::take_answer;
pub use recheck::recheck_old_findings;
pub use run::{Options, Outcome, note_crash, run_job};
