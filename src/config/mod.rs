//! The configuration: its keys, how the file is read, and the checks on it.

mod checks;
mod file;
mod keys;
mod schedule;

pub use keys::{Alert, Config, Engine, Entities, Expire, Job, Llm, Models, Reflect, Review, Schedule, Tasks, Via};
