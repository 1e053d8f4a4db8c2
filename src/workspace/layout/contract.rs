//! What a layout has to answer, and the names that are memsleep's own in every layout.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::limit::LoadLimit;
use super::place::{EntityType, Place};
use super::usual;
use crate::base::WorkspacePath;
use crate::config::{LayoutName, Role};

pub const STATE_FOLDER: &str = ".memsleep";

/// In the reports' folder: the list of all open suggestions.
pub const REPORTS_INDEX: &str = "README.md";
/// In the reports' folder: what is muted, and how tasks rank.
pub const POLICY_FILE: &str = "POLICY.md";

/// In the reports' folder: the core files as tidy would leave them.
pub const PREVIEW_FILE: &str = "preview.md";

pub fn is_markdown(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md"))
}

/// Whether a heading only names the main memory file, and so says nothing of the lines under it.
pub fn is_file_title(heading: &str) -> bool {
    const TITLES: [&str; 6] = ["memory", "long-term memory", "記憶", "记忆", "長期記憶", "长期记忆"];
    heading.starts_with("MEMORY.md") || TITLES.iter().any(|title| heading.eq_ignore_ascii_case(title))
}

/// How the main file holds its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoreForm {
    /// Bullets under headings.
    Sections,
    /// One line for each topic file, which has front matter and holds the text.
    Index,
    /// Paragraphs with a line of `§` between them.
    Separated,
}

/// How one kind of agent keeps its memory. All paths are relative to the workspace's root. Where an agent has no place
/// of its own for something, such as an archive, the default answer gives it one.
pub trait Layout: std::fmt::Debug + Send + Sync {
    fn name(&self) -> LayoutName;

    /// Whether memsleep may only search it.
    fn is_read_only(&self) -> bool {
        false
    }

    // Which files there are.

    /// The path of the main memory file. A workspace may spell it in another case.
    fn core_name(&self) -> &'static str {
        usual::CORE
    }

    fn core_form(&self) -> CoreForm {
        CoreForm::Sections
    }

    /// How much the agent loads of a file that it reads into every conversation.
    fn load_limit(&self, _root: &Path, _path: &WorkspacePath) -> LoadLimit {
        LoadLimit::USUAL
    }

    /// The folders whose Markdown files are all memory.
    fn folders(&self) -> &'static [&'static str] {
        &["memory", "reference", "notes", "archive"]
    }

    fn notes_folder(&self) -> &'static str {
        "memory"
    }

    /// The folder of the pages that memsleep writes.
    fn pages_folder(&self) -> &'static str {
        "reference"
    }

    /// The paths that may be symlinks to somewhere outside without being configured.
    fn trusted_links(&self) -> &'static [&'static str] {
        &["MEMORY.md", "memory.md", "Memory.md", "memory"]
    }

    /// All its files and folders, if their names in the root do not tell.
    fn paths_in(&self, _root: &Path) -> Option<Vec<String>> {
        None
    }

    /// The folder of the code that the memory is about.
    fn project_of(&self, _root: &Path) -> Option<PathBuf> {
        None
    }

    /// Instructions that the agent keeps there, away from its memory: the names that they go by here, and where they are.
    fn instructions_in(&self, _project: &Path, _root: &Path) -> Vec<(WorkspacePath, PathBuf)> {
        Vec::new()
    }

    /// Whether the agent has the main file in every conversation in which it runs our hook.
    fn loads_core(&self) -> bool {
        false
    }

    /// Whether a Markdown file in the root is memory, though its name does not say so. `text_of` reads a file, and
    /// `core` is the main one.
    fn is_topic_in_root(&self, _root: &Path, _name: &str, _core: &WorkspacePath, _text_of: TextOf) -> bool {
        false
    }

    /// Whether another tool's dreaming wrote it, so that it is no evidence.
    fn is_dreamt(&self, path: &str) -> bool {
        usual::is_dreamt(path)
    }

    /// Whether a Markdown file in one of the folders is no memory after all.
    fn is_foreign(&self, _path: &WorkspacePath) -> bool {
        false
    }

    /// The file that the agent locks while it changes this one.
    fn lock_file(&self, _path: &WorkspacePath) -> Option<WorkspacePath> {
        None
    }

    /// What the agent's own dreaming leaves behind.
    fn signs_of_dreaming(&self) -> &'static [&'static str] {
        &[]
    }

    // What each file is.

    fn place(&self, path: &WorkspacePath) -> Place {
        usual::place(path)
    }

    /// The role that a file has by its path, unless the configuration gives it another.
    fn role(&self, path: &WorkspacePath) -> Role {
        usual::role(path, self.place(path))
    }

    /// Whether a file of instructions states facts too, so that it is compared and tidied as memory is.
    fn keeps_facts_in(&self, _instructions: &WorkspacePath) -> bool {
        false
    }

    // Where new text goes.

    /// What all the paths below start with: nothing, or a folder and a slash.
    fn own_folder(&self) -> &'static str {
        ""
    }

    fn reports_folder(&self) -> String {
        format!("{}suggestions", self.own_folder())
    }

    /// The notes that may take a new line on a day, best first.
    fn notes_of(&self, day: Date) -> Vec<WorkspacePath> {
        ["", "-memsleep"].map(|ending| format!("{}memory/{day}{ending}.md", self.own_folder()).into()).into()
    }

    /// Where a note with this file name goes when it expires.
    fn archived_note(&self, name: &str) -> WorkspacePath {
        format!("{}memory/archive/{name}", self.own_folder()).into()
    }

    /// Where expired entries go. The agent can still find them.
    fn expired_entries(&self, today: Date) -> WorkspacePath {
        format!("{}memory/archive/MEMORY-{}.md", self.own_folder(), today.strftime("%Y-%m")).into()
    }

    /// Where superseded and forgotten entries go. The agent does not search there.
    fn retired_entries(&self, today: Date) -> WorkspacePath {
        format!("{}archive/retired-{}.md", self.own_folder(), today.strftime("%Y-%m")).into()
    }

    /// Where a version of a file goes that another program wrote while memsleep replaced it.
    fn recovered_file(&self, id: &str) -> WorkspacePath {
        format!("{}archive/recovered-{id}.md", self.own_folder()).into()
    }

    /// Where the detail on one subject goes that is not for the main file.
    fn topic_page(&self, stem: &str) -> WorkspacePath {
        format!("reference/{stem}.md").into()
    }

    fn entity_page(&self, kind: EntityType, stem: &str) -> WorkspacePath {
        format!("{}reference/{}/{stem}.md", self.own_folder(), kind.plural()).into()
    }

    fn entity_index(&self) -> WorkspacePath {
        format!("{}{}", self.own_folder(), usual::ENTITY_INDEX).into()
    }

    /// The page on which the owner lists their priorities.
    fn priorities(&self) -> WorkspacePath {
        format!("{}reference/priorities.md", self.own_folder()).into()
    }
}

/// Reads a file of the workspace.
pub type TextOf<'a> = &'a dyn Fn(&str) -> Option<String>;
