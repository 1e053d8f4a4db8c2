//! A code repository with instruction files or committed memory. What memsleep keeps there is in one folder that git ignores.

use std::path::{Path, PathBuf};

use super::claude_code::{ClaudeCode, has_topic_front_matter};
use super::contract::{CoreForm, Layout, is_markdown};
use super::instruction_files;
use super::limit::LoadLimit;
use super::place::Place;
use super::usual;
use crate::base::WorkspacePath;
use crate::config::{LayoutName, Role};
use crate::text::dates;

const OWN: &str = ".memsleep/";
const OWN_MEMORY: &str = ".memsleep/memory";
const OWN_PAGES: &str = ".memsleep/reference";
const OWN_ARCHIVE: &str = ".memsleep/archive";
const COMMITTED: [&str; 2] = [".claude/memory", "memory"];
/// Where detail goes that leaves an instruction file, if no memory is committed. The team needs it too.
const SHARED_PAGES: &str = ".agents/pages";

/// Files that a personal agent's workspace has, which is often a git repository too. Code may have the latter ones.
const OF_A_PERSONAL_AGENT: [&str; 3] = ["SOUL.md", "memory/history.jsonl", "memory/HISTORY.md"];
const MOSTLY_OF_ONE: [&str; 2] = ["IDENTITY.md", "USER.md"];
const MANIFESTS: [&str; 10] = [
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "go.mod",
    "Gemfile",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "CMakeLists.txt",
];

#[derive(Debug)]
pub struct Repository {
    /// The folder of its committed memory.
    committed: Option<&'static str>,
    core: &'static str,
    folders: &'static [&'static str],
}

const VARIANTS: &[Repository; 3] = &[
    Repository {
        committed: Some(COMMITTED[0]),
        core: ".claude/memory/MEMORY.md",
        folders: &[COMMITTED[0], SHARED_PAGES, OWN_MEMORY, OWN_PAGES, OWN_ARCHIVE],
    },
    Repository {
        committed: Some(COMMITTED[1]),
        core: "memory/MEMORY.md",
        folders: &[COMMITTED[1], SHARED_PAGES, OWN_MEMORY, OWN_PAGES, OWN_ARCHIVE],
    },
    Repository {
        committed: None,
        core: ".memsleep/memory/MEMORY.md",
        folders: &[SHARED_PAGES, OWN_MEMORY, OWN_PAGES, OWN_ARCHIVE],
    },
];

impl Repository {
    pub(super) fn at(root: &Path) -> &'static Self {
        let fits = |variant: &&Self| variant.committed.is_some_and(|folder| is_memory(&root.join(folder)));
        VARIANTS.iter().find(fits).unwrap_or(&VARIANTS[2])
    }

    /// The top of the git repository that a folder is in.
    pub fn top_of(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|folder| folder.join(".git").exists())
    }

    pub fn has_memory(root: &Path) -> bool {
        Self::at(root).committed.is_some()
    }

    pub fn is_used_in(root: &Path) -> bool {
        let has = |name: &&str| root.join(name).exists();
        if OF_A_PERSONAL_AGENT.iter().any(has) {
            return false;
        }
        let has_instructions = !instruction_files::at_the_top(root).is_empty();
        let has_code = MANIFESTS.iter().any(has);
        let has_memory = Self::has_memory(root);
        let personal_signs = [usual::has_core(root) || has_daily_notes(root), MOSTLY_OF_ONE.iter().any(has)];
        if personal_signs.contains(&true) {
            has_instructions && has_code && has(&".git") && personal_signs.contains(&false)
        } else if has(&".git") {
            has_instructions || has_memory || !instruction_files::all_in(root).is_empty()
        } else {
            has_instructions && (has_code || !usual::keeps_notes(root))
        }
    }

    fn is_committed_memory(path: &WorkspacePath) -> bool {
        COMMITTED.iter().chain([&SHARED_PAGES]).any(|folder| path.is_under(folder))
    }
}

impl Layout for Repository {
    fn name(&self) -> LayoutName {
        LayoutName::Repository
    }

    fn own_folder(&self) -> &'static str {
        OWN
    }

    fn core_name(&self) -> &'static str {
        self.core
    }

    fn core_form(&self) -> CoreForm {
        if self.committed.is_some() { CoreForm::Index } else { CoreForm::Sections }
    }

    fn load_limit(&self, root: &Path, path: &WorkspacePath) -> LoadLimit {
        match self.place(path) {
            Place::Instructions => instruction_files::load_limit(root, path),
            // It is where `autoMemoryDirectory` leads Claude Code. No agent loads the others by itself.
            _ if path.is_under(COMMITTED[0]) => ClaudeCode.load_limit(root, path),
            _ => LoadLimit { is_cut: false, ..LoadLimit::USUAL },
        }
    }

    fn folders(&self) -> &'static [&'static str] {
        self.folders
    }

    fn notes_folder(&self) -> &'static str {
        OWN_MEMORY
    }

    fn pages_folder(&self) -> &'static str {
        OWN_PAGES
    }

    fn trusted_links(&self) -> &'static [&'static str] {
        &[]
    }

    fn paths_in(&self, root: &Path) -> Option<Vec<String>> {
        let memory = COMMITTED.into_iter().filter(|folder| is_memory(&root.join(folder)));
        let folders = memory.chain([SHARED_PAGES, OWN_MEMORY, OWN_PAGES, OWN_ARCHIVE]).map(str::to_owned);
        Some(folders.chain(instruction_files::all_in(root)).collect())
    }

    fn project_of(&self, root: &Path) -> Option<PathBuf> {
        Some(Self::top_of(root).unwrap_or(root).to_owned())
    }

    fn keeps_facts_in(&self, instructions: &WorkspacePath) -> bool {
        instruction_files::is_one_by_name(instructions)
    }

    /// A committed note is never archived, as that would take it out of the repository.
    fn place(&self, path: &WorkspacePath) -> Place {
        match path.strip_prefix(OWN) {
            _ if path.eq_ignore_ascii_case(self.core) => Place::Core,
            Some(own) => usual::place(&own.into()),
            None if Self::is_committed_memory(path) && !instruction_files::is_one_by_name(path) => Place::Topic,
            None => Place::Instructions,
        }
    }

    fn role(&self, path: &WorkspacePath) -> Role {
        match (self.place(path), path.strip_prefix(OWN)) {
            (place, Some(own)) => usual::role(&own.into(), place),
            (Place::Topic, None) if dates::starts_like_a_date(path.name()) => Role::Note,
            (Place::Topic, None) => ClaudeCode.role(&path.name().into()),
            (place, None) => usual::role(path, place),
        }
    }

    fn topic_page(&self, stem: &str) -> WorkspacePath {
        format!("{}/{stem}.md", self.committed.unwrap_or(SHARED_PAGES)).into()
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}

/// A folder of this name may as well be a package of the code, with a README.
fn is_memory(folder: &Path) -> bool {
    let names: Vec<String> = names_in(folder).filter(|name| !name.starts_with('.')).collect();
    let is_text = |name: &&String| is_markdown(name) && !usual::is_beside_memory(name);
    let is_a_topic =
        |name: &String| usual::text_at(&folder.join(name)).is_some_and(|text| has_topic_front_matter(&text));
    let has_only_text = names.iter().all(|name| is_markdown(name) || folder.join(name).is_dir());
    names.iter().filter(is_text).any(|name| has_only_text || name == usual::CORE || is_a_topic(name))
}

fn has_daily_notes(root: &Path) -> bool {
    names_in(&root.join(COMMITTED[1])).any(|name| dates::starts_like_a_date(&name))
}
