//! Reads a workspace: which files are memory, and the fragments in them. Nothing here writes.

mod captions;
mod cutting;
mod document;
mod exposure;
mod found;
mod fragment;
mod framing;
mod hidden;
mod journal;
mod keep_marks;
mod limits;
mod listing;
mod observed;
mod open_items;
mod outline;
mod parse;
mod placing;
mod quoted;
mod reading;
mod roles;
mod root;
pub mod sameness;
mod scan;
mod separated;
mod size;
mod skeleton;
pub mod tags;
mod topics;
mod transcript;
mod wrapping;

pub use cutting::Passage;
pub use document::Document;
pub use fragment::{Citation, Fragment, Labels, Shape};
pub use limits::{MAX_FILE_BYTES, MAX_LINE_BYTES};
pub use listing::{Listed, Listing};
pub use observed::Observed;
pub use open_items::Work;
pub use outline::{Outline, Piece, Section};
pub use parse::PROMOTION_MARK;
pub use reading::skip_warning;
pub use root::{Workspace, short_name_of};
pub use scan::WatchedFolder;
pub use size::Size;
pub use skeleton::{CONTEXT_CLOSE, CONTEXT_OPEN};
pub use topics::{IndexLine, MAX_DESCRIPTION_CHARS, MAX_HOOK_CHARS, Topic, TopicKind};

#[cfg(test)]
mod tests;
