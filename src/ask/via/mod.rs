//! How each known program takes a question and gives its reply.

mod claude;
mod codex;
mod dialect;
mod openclaw;
mod plain;

pub use dialect::{Dialect, Reply};

use crate::config::Via;

pub fn dialect_of(via: Option<Via>) -> &'static dyn Dialect {
    match via {
        None => &plain::Plain,
        Some(Via::Claude) => &claude::Claude,
        Some(Via::Codex) => &codex::Codex,
        Some(Via::Openclaw) => &openclaw::OpenClaw,
    }
}
