//! How each known program takes a question and gives its reply.

mod claude;
mod codex;
mod dialect;
mod openclaw;

use crate::config::Via;

pub use dialect::{Completion, Dialect};

pub fn dialect_of(via: Option<Via>) -> &'static dyn Dialect {
    match via {
        None => &dialect::PlainCommand,
        Some(Via::Claude) => &claude::Claude,
        Some(Via::Codex) => &codex::Codex,
        Some(Via::Openclaw) => &openclaw::OpenClawCommand,
    }
}
