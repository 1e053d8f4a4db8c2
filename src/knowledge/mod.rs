//! What follows from memory: entity pages, the graph, statistics and the task ledger.

pub mod entities;
pub mod graph;
mod profile;
pub mod stats;
pub mod tasks;

pub use profile::{Entity, Profile};
