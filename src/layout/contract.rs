//! What a layout has to answer, and the names that are memsleep's own in every layout.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::path::WorkspacePath;
use super::place::{EntityType, Place};
use super::role::Role;

pub const STATE_FOLDER: &str = ".memsleep";
pub const REPORTS_FOLDER: &str = "suggestions";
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

/// How one kind of agent keeps its memory. All paths are relative to the workspace's root.
pub trait Layout: std::fmt::Debug + Send + Sync {
    // Finding a workspace.

    /// Whether a folder looks like a workspace of this kind.
    fn is_used_in(&self, folder: &Path) -> bool;

    /// Where the agent keeps its workspace unless it is told otherwise.
    fn usual_root(&self, home: &Path) -> PathBuf;

    // Which files there are.

    /// The name of the main memory file. A workspace may spell it in another case.
    fn core_name(&self) -> &'static str;

    /// The folders whose Markdown files are all memory.
    fn folders(&self) -> &'static [&'static str];

    fn notes_folder(&self) -> &'static str;

    /// The folder of the pages that memsleep writes.
    fn pages_folder(&self) -> &'static str;

    /// The paths that may be symlinks to somewhere outside without being configured.
    fn trusted_links(&self) -> &'static [&'static str];

    /// Whether a Markdown file in the root is memory by its content, though its name does not say so. `text_of`
    /// reads a file, and `core` is the main one.
    fn is_topic_in_root(
        &self,
        root: &Path,
        name: &str,
        core: &WorkspacePath,
        text_of: &dyn Fn(&str) -> Option<String>,
    ) -> bool;

    /// Whether another tool's dreaming wrote it, so that it is no evidence.
    fn is_dreamt(&self, path: &str) -> bool;

    // What each file is.

    fn place(&self, path: &WorkspacePath) -> Place;

    /// The role that a file has by its path, unless the configuration gives it another.
    fn role(&self, path: &WorkspacePath) -> Role;

    // Where new text goes.

    /// The notes that may take a new line on a day, best first.
    fn notes_of(&self, day: Date) -> Vec<WorkspacePath>;

    /// Where a note with this file name goes when it expires.
    fn archived_note(&self, name: &str) -> WorkspacePath;

    /// Where expired entries go. The agent can still find them.
    fn expired_entries(&self, today: Date) -> WorkspacePath;

    /// Where superseded and forgotten entries go. The agent does not search there.
    fn retired_entries(&self, today: Date) -> WorkspacePath;

    /// Where a version of a file goes that another program wrote while memsleep replaced it.
    fn recovered_file(&self, id: &str) -> WorkspacePath;

    /// Where the detail on one subject goes that does not fit in the main file.
    fn topic_page(&self, stem: &str) -> WorkspacePath;

    fn entity_page(&self, kind: EntityType, stem: &str) -> WorkspacePath;

    fn entity_index(&self) -> WorkspacePath;

    /// The page on which the owner lists their priorities.
    fn priorities(&self) -> WorkspacePath;
}
