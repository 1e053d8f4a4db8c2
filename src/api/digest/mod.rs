//! What the owner is told, and what the owner answers from a chat.

pub mod chat;
mod news;
mod telling;
mod wording;

pub use telling::{Digest, is_due, send_digest};
pub use wording::{Message, Reader};
