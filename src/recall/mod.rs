//! Search: keeps the index equal to the files, and ranks its lines by words, by meaning and by what still holds.

pub mod embedder;
mod embedding;
mod fusing;
mod hit;
mod lexical;
mod mentions;
mod past;
mod query;
mod ranking;
mod relevance;
mod repeats;
mod request;
mod search;
mod segmenting;
mod stated_changes;
mod superseded;
mod tokens;
mod update;
mod vector;

pub use embedding::embed_missing;
pub use hit::Hit;
pub use mentions::{lines_naming, lines_that_may_relate};
pub use past::index_of_versions;
pub use query::{Purpose, Query};
pub use repeats::says_the_same;
pub use request::Request;
pub use search::Searcher;
pub use superseded::HitMarker;
pub use update::refresh;
