//! The task ledger. A model may say that a task serves a priority, but only this code assigns tiers.

mod asking;
mod corrections;
mod lapsing;
mod ledger;
mod open;
mod serving;

pub use asking::{question_on_tasks, ties_after};
pub use corrections::Correction;
pub use ledger::{Ledger, Ranking, Task};
