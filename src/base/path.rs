//! A path inside a workspace.

use std::sync::Arc;

use derive_more::{Deref, Display, From};
use serde::{Deserialize, Serialize};

use crate::text::dates;

/// A path below the workspace's root, with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Deref, Display, From)]
#[serde(from = "String", into = "String")]
#[deref(forward)]
#[from(String, &str)]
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
        let mut parts = self.folders();
        for part in link.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(parts.join("/").into())
    }

    /// The way from this file's folder to another's, as a link writes it: empty, or ending in `/`.
    pub fn way_to_folder_of(&self, other: &Self) -> String {
        let own = self.folders();
        let others = other.folders();
        let shared = own.iter().zip(&others).take_while(|(a, b)| a == b).count();
        let down: String = others[shared..].iter().map(|folder| format!("{folder}/")).collect();
        "../".repeat(own.len() - shared) + &down
    }

    fn folders(&self) -> Vec<&str> {
        let mut parts: Vec<&str> = self.split('/').collect();
        parts.pop();
        parts
    }
}

impl From<WorkspacePath> for String {
    fn from(path: WorkspacePath) -> Self {
        path.to_string()
    }
}
