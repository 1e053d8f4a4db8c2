//! Puts questions to a strong model, and checks its answers against the lines that it was given.

mod answer;
mod command;
mod contract;
mod endpoint;
mod grounding;
mod material;
mod model;
pub mod prompts;
mod question;
mod via;

pub use answer::{Answer, position, positions};
pub use contract::{TooLong, Usage};
pub use grounding::{faithful, grounded};
pub use material::{Material, id_at};
pub use model::StrongModel;
pub use question::{Question, estimate_tokens};
