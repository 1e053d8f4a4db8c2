//! Which layout a folder has.

use std::path::Path;

use super::claude_code::ClaudeCode;
use super::codex::Codex;
use super::contract::{Layout, STATE_FOLDER};
use super::hermes::Hermes;
use super::nanobot::Nanobot;
use super::openclaw::OpenClaw;
use super::plain::Plain;
use super::repository::Repository;
use super::usual;
use crate::config::LayoutName;

impl LayoutName {
    /// The layout of this name, or for `auto` the one that the folder shows.
    pub fn layout_of(self, root: &Path) -> &'static dyn Layout {
        match self {
            Self::Openclaw => &OpenClaw,
            Self::ClaudeCode => &ClaudeCode,
            Self::Hermes => &Hermes,
            Self::Nanobot => &Nanobot,
            Self::Plain => &Plain,
            Self::Repository => Repository::at(root),
            Self::Codex => &Codex,
            Self::Auto if Codex::is_used_in(root) => &Codex,
            Self::Auto if Repository::is_used_in(root) => Repository::at(root),
            Self::Auto if Hermes::is_used_in(root) => &Hermes,
            Self::Auto if Nanobot::is_used_in(root) => &Nanobot,
            Self::Auto if ClaudeCode::is_used_in(root) => &ClaudeCode,
            Self::Auto => &OpenClaw,
        }
    }
}

/// Whether a folder looks like a workspace of any layout.
pub fn is_a_workspace(folder: &Path) -> bool {
    usual::has_core(folder)
        || folder.join(STATE_FOLDER).exists()
        || usual::keeps_notes(folder)
        || Repository::is_used_in(folder)
}
