//! Plain text in English and Chinese, with no knowledge of files or Markdown.

pub mod dates;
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

pub use fold::{Folded, fold, simplify};
pub use hashing::{hex, key_of, sha256, short_id};
pub use language::Language;
pub use lexicon::{
    Cue, Cues, base_form, blanked, is_filler, is_glue, is_public_name, is_stop, is_vague, stem, without_cues,
    word_lists,
};
pub use macros::compile;
pub(crate) use macros::{display_as_serialized, pattern};
pub use periods::{Days, periods};
pub use relative::{RelativeDate, relative_dates};
pub use script::{is_cjk, is_han, reading_length};
pub use showing::{count, file_stem_of, in_reading_order, one_line, opening_words, shorten};
pub use splitter::{ChineseWord, SPLITTER, WordClass, chinese_words, commonness};
