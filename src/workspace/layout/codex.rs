//! The memories that Codex makes from its transcripts. It writes them anew itself, so they are only searched.

use std::path::{Path, PathBuf};

use super::contract::{Layout, TextOf};
use super::place::Place;
use super::usual;
use crate::base::WorkspacePath;
use crate::config::{LayoutName, Role};

/// Codex puts it into every conversation.
const SUMMARY: &str = "memory_summary.md";
/// What it has yet to merge into MEMORY.md, and its own work on that.
const UNMERGED: [&str; 2] = ["raw_memories.md", "phase2_workspace_diff.md"];

#[derive(Debug)]
pub struct Codex;

impl Codex {
    pub fn memories_in(home: &Path) -> PathBuf {
        home.join("memories")
    }

    pub(super) fn is_used_in(root: &Path) -> bool {
        root.join(SUMMARY).exists() && root.ends_with("memories")
    }
}

impl Layout for Codex {
    fn name(&self) -> LayoutName {
        LayoutName::Codex
    }

    fn is_read_only(&self) -> bool {
        true
    }

    fn folders(&self) -> &'static [&'static str] {
        &["rollout_summaries", "extensions"]
    }

    fn is_topic_in_root(&self, _: &Path, name: &str, _: &WorkspacePath, _: TextOf) -> bool {
        !UNMERGED.contains(&name)
    }

    fn is_foreign(&self, path: &WorkspacePath) -> bool {
        path.name() == "instructions.md"
    }

    fn place(&self, path: &WorkspacePath) -> Place {
        if &**path == SUMMARY { Place::Instructions } else { usual::place(path) }
    }

    fn role(&self, path: &WorkspacePath) -> Role {
        usual::role(path, self.place(path))
    }
}
