//! index.db: every line of memory, masked, with its words and its embedding. It can be rebuilt from the files.

mod file;
mod line;
mod queries;
mod updates;
mod vectors;

pub use file::{Index, is_damage};
pub use line::{Line, LineId, MAX_POSITIONS};
pub use updates::{IndexedFile, NewFile, NewLine};
