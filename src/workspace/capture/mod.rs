//! The lasting things that the user says in a turn of a conversation: corrections, preferences and decisions.

mod own_words;
mod signs;
mod turn;

pub use own_words::typed_part;
pub use turn::{lasting_lines_of, lasting_sentences};
