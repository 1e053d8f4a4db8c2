//! The configuration: its keys, how the file is read, and the checks on it.

mod checks;
mod choices;
mod file;
mod keys;
mod roles;
mod schedule;

pub use choices::{Answerer, Embedding, Engine, LayoutName};
pub use keys::{Config, Entities, Expire, Job, Llm, Models, Notifier, Reflect, Review, Schedule, Tasks, Via};
pub use roles::{PathPattern, Role, RoleOverrides};
