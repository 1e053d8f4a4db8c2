//! The syntax inside one line or paragraph of Markdown: reading it, and writing text that stays text.

mod inline;
mod line;
mod links;
mod plain;
mod quoting;

pub use inline::{Inline, Link};
pub use line::{
    ENTRY_SEPARATOR, before_comments, body, cells, changed_cell, checkbox, is_entry_separator, opening, split_lines,
    without_ending,
};
pub use links::{
    anchor_of, link_target, linked_files, wiki_links, with_anchors_in, with_files, with_links_back, with_links_from,
};
pub use plain::{hashtags, plain, without_source};
pub use quoting::{comment, escape, fenced, read_comment, unescape};
