//! A strong model as the judge: what goes into each question, and what its answer is worth.

mod batch;
mod judges;
mod mending;
mod packing;
mod reading;
mod sheet;

pub use judges::{AgentJudge, ModelJudge, verdicts_of_the_agent};
