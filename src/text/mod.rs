//! Plain text in English and Chinese, with no knowledge of files or Markdown.

mod cells;
mod chinese_words;
pub mod dates;
pub mod encoding;
mod fold;
mod hashing;
mod language;
mod lasting;
mod lexicon;
mod macros;
mod numbers;
mod periods;
mod phrases;
mod relative;
mod script;
mod sentences;
mod showing;
pub mod terms;
mod weekdays;

pub use cells::{cells, changed_cell};
pub use chinese_words::{WordClass, chinese_words};
pub use fold::{Folded, fold};
pub use hashing::{hex, key_of, sha256, short_id};
pub use language::Language;
pub use lasting::{is_a_rule, is_a_standing_rule, is_an_order, sounds_lasting};
pub use lexicon::{Cue, blanked, is_filler, is_stop, is_vague, stem, without_cues};
pub use macros::compile;
pub(crate) use macros::{display_as_serialized, pattern};
pub use numbers::{Count, counts_in};
pub use periods::{days_named_in, names_a_coming_time, periods};
pub use phrases::phrase;
pub use relative::{RelativeDate, relative_dates};
pub use script::{is_cjk, is_han, reading_length};
pub use sentences::{sentences, statements, stops};
pub use showing::{count, file_stem_of, in_reading_order, joined, one_line, opening_words, shorten};
pub use weekdays::{CHINESE_WEEKDAY, ENGLISH_WEEKDAY};
