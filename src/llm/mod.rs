//! The one road to a strong model: the queue of questions, the ways to reach a model, and the checks on its words.

mod command;
mod contract;
mod endpoint;
mod grounding;
mod material;
mod model;
pub mod prompts;
mod question;
mod reply;
mod via;

pub use contract::{TooLong, Usage};
pub use grounding::{faithful, grounded};
pub use material::{Material, id_at};
pub use model::StrongModel;
pub use question::{Question, estimate_tokens};
pub use reply::{Answer, position, positions};
