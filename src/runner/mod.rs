//! Runs the jobs: says when each is due, gathers its input from the site, stores its plan and writes its report.

mod dream;
mod expire;
mod reflect;
mod report;
mod run;
mod timetable;

pub use run::{Options, Outcome, note_crash, run_job};
