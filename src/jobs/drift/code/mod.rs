//! What is known of a project's code: its files, its git history and the versions that it pins. None of it is run.

mod files;
mod git;
mod log;
mod pins;
mod removals;
mod symbols;

pub use files::{Files, is_document, is_generated};
pub use git::Git;
pub use log::{Commit, Log};
pub use pins::{Pin, Pins, Version};
pub use removals::Removal;
pub use symbols::{defines, is_in_identifier};
