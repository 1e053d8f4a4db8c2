//! Decides which lines make long-term memory untrue, and which belong in it. It reads statements and writes nothing.

mod contract;
mod edit;
pub mod later;
mod lessons;
mod memory;
mod model;
mod offline;
mod order;
mod pair;
mod rules;
pub mod sameness;
mod swap;
mod topic;
mod verdict;

pub use contract::{Briefing, Cost, Judge, Unjudged};
pub use lessons::find as lessons_in;
pub use memory::Memory;
pub use model::{AgentJudge, ModelJudge, verdicts_of_the_agent};
pub use offline::RuleJudge;
pub use order::Order;
pub use sameness::says_the_same;
pub use verdict::{Conflict, Mending, NotedRelation, Promotion, Reading, Reason, Theme, Verdicts};
