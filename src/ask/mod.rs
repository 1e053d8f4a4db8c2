//! Puts questions to a strong model, and checks its answers against the lines that it was given.

mod answer;
mod contract;
mod endpoint;
mod grounding;
mod material;
mod model;
pub mod prompts;
mod reply;
mod transport;

pub use answer::{position, positions};
pub use contract::{Usage, estimate_tokens};
pub use grounding::{faithful, grounded};
pub use material::Material;
pub use model::StrongModel;
