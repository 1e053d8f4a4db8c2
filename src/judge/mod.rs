//! Decides which lines make long-term memory untrue, and which belong in it. It reads statements and writes nothing.

mod edit;
pub mod grounding;
pub mod later;
mod lessons;
mod llm;
mod memory;
mod offline;
mod pair;
mod rules;
pub mod sameness;
mod swap;
mod topic;
mod verdict;

use anyhow::Result;

use crate::claims::Statement;
use crate::config::Engine;
pub use llm::ModelJudge;
pub use memory::Memory;
pub use offline::{RuleJudge, between_entries};
pub use pair::Order;
pub use sameness::says_the_same;
pub use verdict::{Conflict, Mending, Promotion, Reason, Relation, Risk, Theme, Verdicts};

/// Stands for all that decides a judge's verdicts: its rules, its word lists, its model and its prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(i64);

impl Fingerprint {
    fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        Self(crate::text::key_of(parts))
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

pub trait Judge {
    fn engine(&self) -> Engine;

    /// Progress is kept under this, so that a changed judge looks at the latest notes again.
    fn fingerprint(&self) -> Fingerprint;

    /// Judges a first portion of the notes, which are oldest first. `Verdicts::judged` says how many lines that was,
    /// and is 0 once the judge may spend no more.
    fn judge<'s>(&mut self, memory: &Memory<'s>, notes: &[&'s Statement<'s>]) -> Result<Verdicts<'s>>;
}
