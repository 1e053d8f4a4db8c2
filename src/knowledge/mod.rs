//! What follows from memory: entity pages, the graph, statistics and the task ledger.

pub mod entities;
pub mod graph;
mod names;
pub mod proposals;
pub mod stats;
pub mod task_marks;
pub mod tasks;
