//! Decides which lines make long-term memory untrue, and which belong in it. It reads statements and writes nothing.

mod batch;
mod contract;
mod edit;
pub mod later;
mod lessons;
mod llm;
mod memory;
mod offline;
mod order;
mod pair;
mod rules;
pub mod sameness;
mod swap;
mod topic;
mod verdict;

pub use contract::Judge;
pub use llm::ModelJudge;
pub use memory::Memory;
pub use offline::{RuleJudge, between_entries};
pub use order::Order;
pub use sameness::says_the_same;
pub use verdict::{Conflict, Mending, NotedRelation, Promotion, Reason, Theme};
