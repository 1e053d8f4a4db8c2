//! What the jobs decide. Each turns what it is given into a plan, which is plain data; `runner/` stores that.

pub mod dream;
pub mod expire;
pub mod placing;
mod plan;
mod references;
pub mod reflect;
mod repeats;
pub mod tidy;

pub use plan::{Plan, language_of};
