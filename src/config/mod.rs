//! The configuration: its keys, how the file is read, and the checks on it.

mod checks;
mod engine;
mod file;
mod keys;
mod layout_name;
mod roles;
mod schedule;

pub use engine::{Answerer, Embedding, Engine};
pub use keys::{Alert, Config, Entities, Expire, Job, Llm, Models, Reflect, Review, Schedule, Tasks, Via};
pub use layout_name::LayoutName;
pub use roles::{PathPattern, Role, RoleOverrides};
