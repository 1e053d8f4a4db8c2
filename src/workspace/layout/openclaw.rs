//! OpenClaw's workspace: MEMORY.md and USER.md, daily notes in memory/, and instructions beside them.

use std::path::Path;

use super::claude_code::has_topic_front_matter;
use super::contract::{Layout, TextOf};
use super::limit::LoadLimit;
use super::usual;
use crate::base::WorkspacePath;
use crate::config::{LayoutName, Role};
use crate::workspace::markdown;

/// Where OpenClaw copies the memory of other agents, which tells of their machines and projects.
const IMPORTS: &str = "memory/imports";

#[derive(Debug)]
pub struct OpenClaw;

/// Where it has a USER.md for each of several people.
const USERS: &str = "users";

impl OpenClaw {
    /// Whether OpenClaw records who wrote a file.
    pub fn tracks(path: &WorkspacePath) -> bool {
        let is_in_memory = path.is_under("memory") && path.ends_with(".md") && !path.is_under("memory/dreaming");
        is_in_memory || is_a_profile(path) || ["MEMORY.md", "memory.md", "USER.md"].contains(&&**path)
    }
}

fn is_a_profile(path: &WorkspacePath) -> bool {
    matches!(path.split('/').collect::<Vec<&str>>()[..], [USERS, _, "USER.md"])
}

impl Layout for OpenClaw {
    fn folders(&self) -> &'static [&'static str] {
        &["memory", "reference", "notes", "archive", USERS]
    }

    fn is_foreign(&self, path: &WorkspacePath) -> bool {
        path.is_under(USERS) && !is_a_profile(path)
    }
    fn name(&self) -> LayoutName {
        LayoutName::Openclaw
    }

    fn load_limit(&self, _: &Path, path: &WorkspacePath) -> LoadLimit {
        if usual::is_user_file(path.name()) { LoadLimit::of_characters(4000) } else { LoadLimit::USUAL }
    }

    /// It has the front matter of a topic file, or MEMORY.md links it. In a full workspace, which has notes and
    /// instructions too, a link proves nothing.
    fn is_topic_in_root(&self, root: &Path, name: &str, core: &WorkspacePath, text_of: TextOf) -> bool {
        if usual::is_beside_memory(name) {
            return false;
        }
        if text_of(name).is_some_and(|text| has_topic_front_matter(&text)) {
            return true;
        }
        if usual::houses_an_agent(root) && usual::keeps_notes(root) {
            return false;
        }
        let links = markdown::linked_files(&text_of(core).unwrap_or_default());
        links.iter().any(|link| core.follow(link).as_deref() == Some(name))
    }

    fn signs_of_dreaming(&self) -> &'static [&'static str] {
        &["DREAMS.md", "memory/dreaming", "memory/.dreams"]
    }

    fn role(&self, path: &WorkspacePath) -> Role {
        match self.place(path) {
            _ if path.is_under(IMPORTS) => Role::Record,
            _ if is_a_profile(path) => Role::Core,
            place => usual::role(path, place),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_roles() {
        for (path, expected) in [
            ("MEMORY.md", Role::Core),
            ("USER.md", Role::Core),
            ("TOOLS.md", Role::Instructions),
            ("reference/servers.md", Role::Page),
            ("reference/projects/Market Research.md", Role::Page),
            ("memory/2026-03-09-standup.md", Role::Note),
            ("memory/daily-logs/2026-03-09.md", Role::Note),
            ("memory/handoffs/2026-03-09.md", Role::Record),
            ("memory/run-2026-03-03.md", Role::Record),
            ("memory/bug_tracker.md", Role::Record),
            ("notes/競品調研.md", Role::Record),
            ("memory/imports/codex/servers.md", Role::Record),
            ("memory/archive/2026-01-02.md", Role::Archive),
        ] {
            assert_eq!(OpenClaw.role(&path.into()), expected, "{path}");
        }
    }
}
