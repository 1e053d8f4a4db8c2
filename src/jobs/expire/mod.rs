//! expire: moves old notes and expired entries to the archive, in one operation. It never deletes.

mod entries;
mod notes;
mod planner;
mod run;

pub use run::{carry_out, moves_of_today, preview};
