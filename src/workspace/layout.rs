//! Where things are in a workspace, and the place that a path gives a file.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Roles, dates};
use crate::config::Config;
use crate::problem::{refused, usage};

const INSTRUCTIONS: [&str; 5] = ["AGENTS.md", "TOOLS.md", "SOUL.md", "IDENTITY.md", "CLAUDE.md"];

/// A path below the workspace's root, with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct WorkspacePath(Arc<str>);

impl WorkspacePath {
    pub fn name(&self) -> &str {
        self.rsplit('/').next().unwrap_or_default()
    }

    /// The name without `.md`.
    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// A note's name without `.md`, with its whole date where its folders hold the year and the month.
    pub fn dated_stem(&self) -> String {
        let only_in_folders = dates::of_path(self).filter(|_| dates::of_path(self.name()).is_none());
        only_in_folders.map_or_else(|| self.stem().to_owned(), |day| day.to_string())
    }

    /// Whether this is `folder` itself or lies below it.
    pub fn is_under(&self, folder: &str) -> bool {
        let rest = self.strip_prefix(folder.trim_end_matches('/'));
        folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The path that a link in this file points at, unless it leaves the workspace.
    pub fn follow(&self, link: &str) -> Option<Self> {
        let mut parts: Vec<&str> = self.split('/').collect();
        parts.pop();
        for part in link.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(parts.join("/").into())
    }

    /// Whether it is the page of a person, a project or a concept, whatever that is called.
    pub fn is_entity_page(&self) -> bool {
        ["reference/people", "reference/projects", "reference/concepts"].iter().any(|folder| self.is_under(folder))
    }

    pub fn place(&self) -> Place {
        let date = || dates::of_path(self);
        let in_memory = self.strip_prefix("memory/");
        if self.eq_ignore_ascii_case("MEMORY.md") {
            Place::Core
        } else if INSTRUCTIONS.iter().any(|name| self.eq_ignore_ascii_case(name)) {
            Place::Instructions
        } else if self.starts_with("archive/retired-") {
            Place::Retired
        } else if self.starts_with("archive/") || in_memory.is_some_and(is_archive_folder) {
            Place::Archived(date())
        } else {
            in_memory.and_then(|_| date()).map_or(Place::Topic, Place::Daily)
        }
    }
}

fn is_archive_folder(below_memory: &str) -> bool {
    below_memory.split_once('/').is_some_and(|(folder, _)| folder == "archive" || folder.starts_with("archive-"))
}

impl From<String> for WorkspacePath {
    fn from(path: String) -> Self {
        Self(path.into())
    }
}

impl From<&str> for WorkspacePath {
    fn from(path: &str) -> Self {
        Self(path.into())
    }
}

impl From<WorkspacePath> for String {
    fn from(path: WorkspacePath) -> Self {
        path.to_string()
    }
}

impl std::ops::Deref for WorkspacePath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for WorkspacePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Where a file is, which decides how it expires and is restored. Its `Role` decides how it is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// MEMORY.md.
    Core,
    /// AGENTS.md and its like, in the root.
    Instructions,
    Topic,
    Daily(Date),
    /// An expired note, with its day, or a file of expired entries.
    Archived(Option<Date>),
    /// Superseded and forgotten entries.
    Retired,
}

impl Place {
    pub fn is_long_term(self) -> bool {
        matches!(self, Self::Core | Self::Topic)
    }

    /// The day of a note, archived or not.
    pub fn day(self) -> Option<Date> {
        match self {
            Self::Daily(day) | Self::Archived(Some(day)) => Some(day),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Workspace {
    /// Absolute, with no symlink in it.
    pub root: PathBuf,
    pub state_dir: PathBuf,
    pub roles: Roles,
    /// Paths that may be symlinks to somewhere outside the root.
    named_links: Vec<String>,
}

impl Workspace {
    pub fn open(root: &Path, config: &Config) -> Result<Self> {
        let hint = "Pass the folder that holds MEMORY.md with -w, or make one with `memsleep init`.";
        let root = root
            .canonicalize()
            .map_err(|error| usage(format!("cannot open the workspace {}: {error}", root.display()), hint))?;
        if !root.is_dir() {
            return Err(usage(format!("the workspace {} is not a folder", root.display()), hint));
        }
        let state_dir = config.state_dir.clone().unwrap_or_else(|| root.join(".memsleep"));
        let built_in = ["MEMORY.md", "memory.md", "Memory.md", "memory"].map(String::from);
        let named = config.follow_links.iter().map(|path| path.trim_end_matches('/').to_owned());
        let roles = Roles::new(&config.roles)?;
        Ok(Self { root, state_dir, roles, named_links: built_in.into_iter().chain(named).collect() })
    }

    pub fn looks_like_one(folder: &Path) -> bool {
        ["MEMORY.md", "memory.md", ".memsleep"].iter().any(|name| folder.join(name).exists())
            || folder.join("memory").is_dir()
    }

    /// MEMORY.md, spelled as this workspace spells it.
    pub fn core_path(&self) -> WorkspacePath {
        let names = std::fs::read_dir(&self.root).into_iter().flatten().flatten();
        let names = names.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.eq_ignore_ascii_case("MEMORY.md")).min().map_or("MEMORY.md".into(), Into::into)
    }

    /// The real places outside the root that named links lead to.
    pub fn linked_places(&self) -> Vec<PathBuf> {
        let places = self.named_links.iter().filter_map(|path| self.root.join(path).canonicalize().ok());
        places.filter(|place| !place.starts_with(&self.root)).collect()
    }

    pub(super) fn may_enter(&self, real: &Path) -> bool {
        real.starts_with(&self.root) || self.linked_places().iter().any(|place| real.starts_with(place))
    }

    /// Where a path really is, with symlinks followed. It need not exist, but it must stay inside the workspace.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        let outside = || {
            refused(
                format!("{path} leads outside the workspace"),
                "If that symlink is yours, list it under `follow_links` in the configuration.",
            )
        };
        let mut real = self.root.clone();
        for part in Path::new(path).components() {
            let Component::Normal(name) = part else { return Err(outside()) };
            real.push(name);
            if real.is_symlink() {
                real = real.canonicalize().map_err(|error| {
                    refused(format!("{path} is behind a broken symlink: {error}"), "Mend or remove the link.")
                })?;
            }
        }
        if self.may_enter(&real) { Ok(real) } else { Err(outside()) }
    }

    /// Refuses a file that its owner has made read-only.
    pub fn check_writable(&self, path: &str) -> Result<()> {
        if self.resolve(path)?.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(refused(format!("{path} is read-only"), "Make it writable if memsleep may change it."));
        }
        Ok(())
    }

    /// A path as a person typed it: absolute, or relative to the root.
    pub fn relative(&self, typed: &str) -> WorkspacePath {
        let inside = Path::new(typed).strip_prefix(&self.root).ok().and_then(Path::to_str).unwrap_or(typed);
        WorkspacePath::from("").follow(inside).unwrap_or_else(|| typed.into())
    }
}
