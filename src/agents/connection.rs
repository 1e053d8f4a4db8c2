//! What connecting an agent takes, as changes to its files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::history::disk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Agent {
    Openclaw,
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
}

crate::text::display_as_serialized!(Agent);

pub struct Connecting {
    /// The binary, and the flags that every call has.
    pub command: Vec<String>,
    /// The workspace that the user named, in place of the agent's own.
    pub workspace: Option<String>,
    pub captures: bool,
    pub lends_model: bool,
}

impl Connecting {
    /// How each hook and server of an agent begins.
    pub(super) fn command_for(&self, agent: Agent) -> Vec<String> {
        let workspace = self.workspace.iter().flat_map(|root| ["--workspace".into(), root.clone()]);
        self.command.iter().cloned().chain(["--agent".into(), agent.to_string()]).chain(workspace).collect()
    }
}

pub struct FileChange {
    pub path: PathBuf,
    /// `None` removes the file.
    pub text: Option<String>,
    /// A new file gets the mode of this one.
    pub like: Option<PathBuf>,
}

impl FileChange {
    pub(super) fn new(path: PathBuf, text: Option<String>) -> Self {
        Self { path, text, like: None }
    }

    pub fn is_needed(&self) -> bool {
        disk::read(&self.path).ok() != Some(self.text.clone().map(String::into_bytes))
            || disk::draft_of(&self.path).exists()
    }

    /// A folder goes with its last file, unless it is `home` itself.
    pub fn make(&self, home: &Path) -> Result<()> {
        let like = self.like.as_ref().and_then(|file| file.metadata().ok());
        let made = match &self.text {
            Some(text) => disk::write_whole_like(&self.path, text.as_bytes(), like.as_ref().map(disk::Access::of)),
            None => disk::remove(&disk::draft_of(&self.path)).and_then(|()| disk::remove(&self.path)),
        };
        made.with_context(|| format!("cannot change {}", self.path.display()))?;
        for folder in self.path.ancestors().skip(1).take_while(|folder| *folder != home && folder.starts_with(home)) {
            if self.text.is_some() || std::fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}
