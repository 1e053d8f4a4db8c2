//! Decides which lines make long-term memory untrue, and which belong in it. It reads statements and writes nothing.

pub mod certain;
mod contract;
mod memory;
mod mending;
mod model;
mod order;
mod statement;
mod verdict;

pub use certain::RuleJudge;
pub use contract::{Briefing, Cost, Judge, Unjudged};
pub use memory::Memory;
pub use model::{AgentJudge, ModelJudge, verdicts_of_the_agent};
pub use order::Order;
pub use statement::Statement;
pub use verdict::{Conflict, Mending, NotedRelation, Promotion, Reading, Reason, Theme, Verdicts};
