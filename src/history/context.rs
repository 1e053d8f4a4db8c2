//! What the history works on.

use std::os::unix::fs::MetadataExt;

use anyhow::Result;

use super::trust::{OpenClawTrust, TrustRecords};
use crate::base::{Clock, Warnings, WorkspacePath, explain};
use crate::store::Store;
use crate::workspace::Workspace;

/// A workspace's files, the store that records them, and the clock that dates the records.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store,
    pub clock: &'a Clock,
    pub warnings: &'a Warnings,
    pub openclaw: &'a OpenClawTrust,
}

impl<'a> History<'a> {
    /// The name under which a file is recorded. Where case does not count, as on a Mac, other spellings open it too.
    pub fn recorded_name(&self, path: WorkspacePath) -> Result<WorkspacePath> {
        if self.store.recorded_hash(&path)?.is_some() {
            return Ok(path);
        }
        let inode_of = |path: &str| Some(self.workspace.resolve(path).ok()?.metadata().ok()?.ino());
        let Some(inode) = inode_of(&path) else { return Ok(path) };
        let lower = path.to_lowercase();
        let is_the_same = |other: &WorkspacePath| other.to_lowercase() == lower && inode_of(other) == Some(inode);
        Ok(self.store.recorded_files()?.into_keys().find(is_the_same).unwrap_or(path))
    }

    /// OpenClaw's records, for work that can go on without them.
    pub fn records_or_warn(&self) -> TrustRecords<'a> {
        self.openclaw.records(self.workspace).unwrap_or_else(|error| {
            self.warnings.add(explain(&error));
            TrustRecords::none(self.workspace)
        })
    }
}
