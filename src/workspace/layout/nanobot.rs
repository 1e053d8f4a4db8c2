//! nanobot's workspace: MEMORY.md and a journal of past conversations in memory/, and instructions beside that.

use std::path::Path;

use super::contract::Layout;
use super::place::Place;
use super::usual;
use crate::base::WorkspacePath;
use crate::config::LayoutName;

const CORE: &str = "memory/MEMORY.md";
/// Today's, and that of earlier versions.
const JOURNALS: [&str; 2] = ["memory/history.jsonl", "memory/HISTORY.md"];

/// Its topic pages, which it versions together with MEMORY.md.
const WIKI: &str = "memory/wiki";

#[derive(Debug)]
pub struct Nanobot;

impl Nanobot {
    pub(super) fn is_used_in(root: &Path) -> bool {
        let has = |path: &&str| root.join(path).exists();
        !has(&usual::CORE) && (has(&JOURNALS[0]) || (has(&CORE) && (has(&JOURNALS[1]) || usual::houses_an_agent(root))))
    }
}

impl Layout for Nanobot {
    fn name(&self) -> LayoutName {
        LayoutName::Nanobot
    }

    fn core_name(&self) -> &'static str {
        CORE
    }

    fn place(&self, path: &WorkspacePath) -> Place {
        match usual::place(path) {
            _ if path.eq_ignore_ascii_case(CORE) => Place::Core,
            _ if JOURNALS.contains(&&**path) => Place::Journal,
            _ if path.is_under(WIKI) => Place::Topic,
            Place::Core => Place::Topic,
            place => place,
        }
    }

    fn topic_page(&self, stem: &str) -> WorkspacePath {
        format!("{WIKI}/{stem}.md").into()
    }
}
