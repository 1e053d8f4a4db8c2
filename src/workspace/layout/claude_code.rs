//! Claude Code's memory of one project: topic files with front matter, and MEMORY.md as their index.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::contract::{CoreForm, Layout, TextOf, is_markdown};
use super::limit::LoadLimit;
use super::place::Place;
use super::{instruction_files, usual};
use crate::base::WorkspacePath;
use crate::config::{LayoutName, Role};
use crate::text::dates;
use crate::workspace::markdown::split_lines;

/// Claude Code cuts a project's name at this length.
const MAX_NAME: usize = 200;

#[derive(Debug)]
pub struct ClaudeCode;

impl ClaudeCode {
    /// Where Claude Code keeps a project's memory, among the folders of all projects.
    pub fn memory_of(project: &Path, projects: &Path) -> PathBuf {
        Self::memory_in(&projects.join(name_of_project(&project.to_string_lossy())))
    }

    /// The same in the folder that it has for one project.
    pub fn memory_in(folder: &Path) -> PathBuf {
        folder.join("memory")
    }

    pub fn last_written(memory: &Path) -> Option<SystemTime> {
        memory.join(usual::CORE).metadata().and_then(|index| index.modified()).ok()
    }

    /// Whether a topic file's name says that it holds the user's wishes, or what the user is like.
    pub fn is_standing(topic: &WorkspacePath) -> bool {
        ["feedback", "user"].iter().any(|kind| topic.name().to_lowercase().starts_with(kind))
    }

    /// By its place, or by a topic file. Beside a folder of notes, that file must be in the index.
    pub(super) fn is_used_in(root: &Path) -> bool {
        if usual::houses_an_agent(root) {
            return false;
        }
        let index = usual::text_at(&root.join(usual::CORE)).unwrap_or_default();
        let files = root.read_dir().into_iter().flatten().flatten();
        let mut names = files.filter_map(|file| file.file_name().into_string().ok()).filter(|name| is_markdown(name));
        let is_a_topic = |name: String| {
            (!usual::keeps_notes(root) || index.contains(&format!("]({name})")))
                && usual::text_at(&root.join(name)).is_some_and(|text| has_topic_front_matter(&text))
        };
        project_name_in(root).is_some() || names.any(is_a_topic)
    }
}

impl Layout for ClaudeCode {
    fn name(&self) -> LayoutName {
        LayoutName::ClaudeCode
    }

    fn core_form(&self) -> CoreForm {
        CoreForm::Index
    }

    /// Claude Code calls it 25 KB, but counts a Chinese character as one.
    fn load_limit(&self, _: &Path, _: &WorkspacePath) -> LoadLimit {
        LoadLimit { cuts_lines: true, skips_comments: true, ..LoadLimit::of_characters(25_000) }
    }

    fn project_of(&self, root: &Path) -> Option<PathBuf> {
        folder_named(Path::new("/"), project_name_in(root)?)?.canonicalize().ok()
    }

    /// Those at the top of the project, unless the memory folder has one of the same name.
    fn instructions_in(&self, project: &Path, root: &Path) -> Vec<(WorkspacePath, PathBuf)> {
        let names = instruction_files::at_the_top(project).into_iter().filter(|name| !root.join(name).exists());
        let mut files: Vec<(WorkspacePath, PathBuf)> = Vec::new();
        for (real, name) in names.filter_map(|name| Some((project.join(&name).canonicalize().ok()?, name))) {
            // A repository is somebody else's text, and its symlink must not bring in a file from outside it.
            if real.starts_with(project) && files.iter().all(|(_, known)| *known != real) {
                files.push((name.into(), real));
            }
        }
        files
    }

    fn loads_core(&self) -> bool {
        true
    }

    fn place(&self, path: &WorkspacePath) -> Place {
        if instruction_files::is_one_by_name(path) { Place::Instructions } else { usual::place(path) }
    }

    fn is_topic_in_root(&self, _: &Path, name: &str, _: &WorkspacePath, _: TextOf) -> bool {
        !usual::is_beside_memory(name)
    }

    /// Only the index is loaded, and a topic file is no record for a word such as "review" in its name.
    fn role(&self, path: &WorkspacePath) -> Role {
        match self.place(path) {
            Place::Topic if Self::is_standing(path) || dates::of_path(path).is_none() => Role::Page,
            place => usual::role(path, place),
        }
    }

    fn topic_page(&self, stem: &str) -> WorkspacePath {
        format!("{stem}.md").into()
    }
}

pub(super) fn has_topic_front_matter(text: &str) -> bool {
    let keys = split_lines(text).skip(1).take_while(|line| line.trim() != "---").map(str::trim_start);
    let has = |key: &str| keys.clone().any(|line| line.starts_with(key));
    text.starts_with("---") && has("type:") && has("name:")
}

/// Claude Code writes a dash for each UTF-16 unit of a path that is no ASCII letter or digit.
fn name_of_project(path: &str) -> String {
    let kept = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let name: String = path.encode_utf16().map(kept).collect();
    if name.len() <= MAX_NAME { name } else { format!("{}-{}", &name[..MAX_NAME], hash_of(path)) }
}

/// What Claude Code puts after a name that it has cut: Java's hash of a string, without its sign, in base 36.
fn hash_of(path: &str) -> String {
    let hash = path.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let rests = std::iter::successors(Some(hash.unsigned_abs()), |rest| Some(rest / 36).filter(|rest| *rest > 0));
    let digits: Vec<char> = rests.filter_map(|rest| char::from_digit(rest % 36, 36)).collect();
    digits.into_iter().rev().collect()
}

/// The middle of `projects/NAME/memory`.
fn project_name_in(root: &Path) -> Option<&str> {
    let project = root.parent().filter(|_| root.ends_with("memory"))?;
    let name = project.file_name()?.to_str()?;
    (project.parent()?.ends_with("projects") && name.starts_with('-')).then_some(name)
}

/// The folder below `parent` that the rest of a project's name stands for. The dashes hide where its parts end, so each
/// folder that fits is tried.
fn folder_named(parent: &Path, rest: &str) -> Option<PathBuf> {
    if rest.is_empty() {
        return Some(parent.to_owned());
    }
    let rest = rest.strip_prefix('-')?;
    parent.read_dir().ok()?.flatten().find_map(|entry| {
        let below = rest.strip_prefix(&name_of_project(&entry.file_name().to_string_lossy()))?;
        folder_named(&entry.path(), below)
    })
}
