//! The one road to a strong model: the queue of questions, the ways to reach a model, and the checks on its words.

mod answer;
mod ask;
mod command;
mod endpoint;
mod fields;
mod grounding;
mod kind;
mod material;
mod model;
mod question;
mod queue;
mod schema;
mod via;

pub use ask::TooLong;
pub use fields::{Id, Ids, List, Maybe};
pub use grounding::{counts_that_follow, faithful, grounded, retold};
pub use kind::{QuestionKind, Taken};
pub use material::{Material, id_at, position_in};
pub use model::StrongModel;
pub use question::{Question, estimate_tokens};
pub use queue::{Queue, answer_in_words, find_question};
