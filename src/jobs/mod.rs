//! What the three jobs decide. Each turns what it is given into a plan, which is plain data; `runner/` stores that.

pub mod dream;
pub mod expire;
mod placing;
mod plan;
pub mod reflect;

pub use plan::{Plan, language_of};
