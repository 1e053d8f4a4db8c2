//! Search: keeps the index equal to the files, and ranks its lines by words, by meaning and by what still holds.

mod bearing;
mod changes;
mod embedding;
mod finding;
mod fusing;
mod hindsight;
mod hit;
mod lexical;
mod pairing;
mod query;
mod ranking;
mod repeats;
mod request;
mod search;
mod tokens;
mod update;
mod vector;

pub use embedding::embed_missing;
pub use finding::{lines_naming, lines_that_may_relate};
pub use hindsight::{Hindsight, Records};
pub use hit::Hit;
pub use query::{Purpose, Query};
pub use repeats::says_the_same;
pub use request::Request;
pub use search::Searcher;
pub use update::{new_file, refresh};
