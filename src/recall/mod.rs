//! Search: keeps the index equal to the files, and ranks its lines by words and by meaning.

mod embedding;
mod finding;
mod lexical;
mod ranking;
mod search;
mod tokens;
mod update;
mod vector;

pub use embedding::embed_missing;
pub use finding::{lines_naming, lines_that_may_relate};
pub use ranking::{Hit, Query};
pub use search::Searcher;
pub use update::{new_file, refresh};
