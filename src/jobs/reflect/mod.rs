//! reflect: compares new notes with long-term memory, and long-term memory with itself.

mod chronology;
mod contract;
mod findings;
mod judged_batch;
mod judging;
mod memory;
pub mod mending;
mod order;
mod progress;
mod prompt;
mod question;
mod reply;
mod run;
mod snapshot;
mod statement;
mod task_question;
mod verdict;

pub use contract::{Briefing, Judge, Unjudged};
pub use judged_batch::JudgedBatch;
pub use memory::Memory;
pub use order::Order;
pub use run::{plan, portion_of_answer, recheck};
pub use snapshot::Snapshot;
pub use statement::Statement;
pub use task_question::ties_after;
pub use verdict::{Conflict, Mending, Promotion, Reason, Theme, Verdicts};
