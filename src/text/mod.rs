//! Plain text in English and Chinese, with no knowledge of files or Markdown.

mod cells;
mod chinese_words;
pub mod dates;
mod days;
pub mod encoding;
mod fold;
mod hashing;
mod language;
mod lexicon;
mod macros;
mod periods;
mod phrases;
mod relative;
mod script;
mod showing;
pub mod terms;

pub use cells::{cells, changed_cell};
pub use chinese_words::{WordClass, chinese_words};
pub use days::Days;
pub use fold::{Folded, fold};
pub use hashing::{hex, key_of, sha256, short_id};
pub use language::Language;
pub use lexicon::{Cue, blanked, is_filler, is_stop, is_vague, stem, without_cues};
pub use macros::compile;
pub(crate) use macros::{display_as_serialized, pattern};
pub use periods::{days_named_in, names_a_coming_time, periods};
pub use phrases::phrase;
pub use relative::{RelativeDate, relative_dates};
pub use script::{is_cjk, is_han, reading_length};
pub use showing::{count, file_stem_of, in_reading_order, joined, one_line, opening_words, shorten};
