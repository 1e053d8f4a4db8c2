//! Reads a workspace: which files are memory, and the fragments in them. Nothing here writes.

pub mod dates;
mod document;
mod fragment;
mod framing;
pub mod inline;
mod layout;
mod parse;
mod placing;
mod role;
mod scan;
pub mod secrets;
mod skeleton;
pub mod tags;
mod wrapping;

pub use document::{Document, split_lines, without_ending};
pub use fragment::{Citation, Fragment, FragmentId, Labels, Shape};
pub use layout::{Place, Workspace, WorkspacePath};
pub use role::{Role, Roles};
pub use scan::{Listed, Listing, is_dreamt, skip_warning};
pub use skeleton::{CONTEXT_CLOSE, CONTEXT_OPEN};

pub const MAX_FILE_BYTES: u64 = 16 << 20;
pub const MAX_LINE_BYTES: usize = 64 << 10;
pub const MAX_LINES: usize = 250_000;
pub const MAX_NESTING: usize = 64;

#[cfg(test)]
mod tests;
