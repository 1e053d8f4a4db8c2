//! The task ledger. A model may say that a task serves a priority, but only this code assigns tiers.

mod corrections;
mod lapsing;
mod ledger;
mod open;
mod read;
mod serving;

pub use corrections::TaskCorrection;
pub use ledger::{Ledger, Ranking, Task};
pub use open::TaskOrigin;
