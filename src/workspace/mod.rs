//! Reads a workspace: which files are memory, and the fragments in them. Nothing here writes.

pub mod capture;
mod document;
mod entries;
mod folder_item;
mod formats;
mod fragment;
pub mod layout;
mod limits;
mod listing;
pub mod markdown;
mod reading;
mod roles;
mod root;
mod scan;
mod size;

pub use document::Document;
pub use entries::{Observed, WorkMark, quotations, sameness, tags};
pub use formats::{IndexLine, MAX_DESCRIPTION_CHARS, MAX_HOOK_CHARS, Topic, TopicKind};
pub use fragment::{Citation, Fragment, Labels, Shape};
pub use limits::{MAX_FILE_BYTES, MAX_LINE_BYTES};
pub use listing::{Listed, Listing};
pub use reading::{read_code, skip_warning};
pub use root::{Workspace, short_name_of};
pub use scan::WatchedFolder;
pub use size::{ROOMY, Size};

#[cfg(test)]
mod tests;
