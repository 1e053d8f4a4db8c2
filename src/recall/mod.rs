//! The index, which can be rebuilt from the files at any time, and search over it.

mod cache;
mod index;
mod lexical;
mod line;
mod search;
mod tokens;
mod update;
mod vectors;

pub use cache::Vector;
pub use index::Index;
pub use line::Line;
pub use search::{Hit, Query, Searcher};
pub use vectors::{embed_missing, without_vectors};
