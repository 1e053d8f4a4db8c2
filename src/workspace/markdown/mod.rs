//! Markdown: the syntax inside a line, the blocks of a file, and cutting or inserting lines without breaking either.

pub mod blocks;
mod captions;
mod cutting;
mod framing;
mod inline;
mod inserting;
mod line;
mod links;
mod outline;
pub mod parse;
mod plain;
mod quoting;
mod wrapping;

pub use cutting::Passage;
pub use inline::{Inline, Link};
pub use line::{
    ENTRY_SEPARATOR, before_comments, body, checkbox, is_entry_separator, opening, split_lines, without_ending,
};
pub use links::{
    anchor_of, link_target, linked_files, wiki_links, with_anchors_in, with_files, with_links_back, with_links_from,
};
pub use outline::{Outline, Piece, Section};
pub use plain::{hashtags, plain, without_source};
pub use quoting::{code_span, comment, escape, fenced, inert, read_comment, unescape};
