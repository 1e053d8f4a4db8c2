//! Plain text in English and Chinese, with no knowledge of files or Markdown.

pub mod dates;
mod days;
pub mod encoding;
mod fold;
mod hashing;
mod language;
mod lexicon;
mod macros;
mod periods;
mod relative;
mod script;
mod showing;
mod splitter;
pub mod terms;

pub use days::Days;
pub use fold::{Folded, fold, simplify};
pub use hashing::{hex, key_of, sha256, short_id};
pub use language::Language;
pub use lexicon::{Cue, blanked, is_filler, is_stop, is_vague, stem, without_cues};
pub use macros::compile;
pub(crate) use macros::{display_as_serialized, pattern};
pub use periods::{days_named_in, names_a_coming_time, periods};
pub use relative::{RelativeDate, relative_dates};
pub use script::{is_cjk, is_han, reading_length};
pub use showing::{count, file_stem_of, in_reading_order, joined, one_line, opening_words, shorten};
pub use splitter::{WordClass, chinese_words};
