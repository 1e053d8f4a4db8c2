//! Which files of a workspace OpenClaw has a record of, and how it regards them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::{TextHash, WorkspacePath, refused};
use crate::store::{Provenance, provenance_in};
use crate::workspace::Workspace;

/// Where OpenClaw may be on this machine.
#[derive(Clone, Debug, Default)]
pub struct OpenClawTrust {
    /// The folders of the profiles that may have records.
    pub profiles: Vec<PathBuf>,
    /// The folders in which its program is looked for.
    pub path: Vec<PathBuf>,
}

impl OpenClawTrust {
    /// As they are at this moment.
    pub fn records<'w>(&self, workspace: &'w Workspace) -> Result<TrustRecords<'w>> {
        let mut all = Vec::new();
        for profile in &self.profiles {
            all.extend(provenance_in(profile, &workspace.root).map_err(|error| {
                refused(
                    format!("cannot read which files OpenClaw trusts, in {}: {error}", profile.display()),
                    "Run memsleep as the user that OpenClaw runs as, and check that folder with `openclaw doctor`.",
                )
            })?);
        }
        Ok(TrustRecords { workspace, all })
    }
}

pub struct TrustRecords<'w> {
    workspace: &'w Workspace,
    all: Vec<Provenance>,
}

impl<'w> TrustRecords<'w> {
    pub fn none(workspace: &'w Workspace) -> Self {
        Self { workspace, all: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The path that OpenClaw knows a file by, if it keeps records of such a file. It follows symlinks.
    pub fn tracked_path(&self, path: &WorkspacePath) -> Option<WorkspacePath> {
        let place = self.workspace.resolve(path).ok()?;
        let real = WorkspacePath::from(place.strip_prefix(&self.workspace.root).ok()?.to_str()?);
        crate::workspace::layout::OpenClaw::tracks(&real).then_some(real)
    }

    /// One for each profile whose agent has written the file.
    pub fn of(&self, path: &WorkspacePath) -> impl Iterator<Item = &Provenance> {
        let real = if self.all.is_empty() { None } else { self.tracked_path(path) };
        self.all.iter().filter(move |record| Some(&record.path) == real.as_ref())
    }

    pub fn is_untrusted(&self, path: &WorkspacePath) -> bool {
        self.untrusted().next().is_some() && self.of(path).any(|record| !record.is_trusted)
    }

    /// The profile of each record.
    pub fn profiles(&self) -> impl Iterator<Item = &Path> {
        self.all.iter().map(|record| record.profile.as_path())
    }

    pub fn untrusted(&self) -> impl Iterator<Item = &WorkspacePath> {
        self.all.iter().filter(|record| !record.is_trusted).map(|record| &record.path)
    }
}

impl Provenance {
    /// OpenClaw hashes a file as text, and takes a missing one for empty.
    pub fn is_of(&self, bytes: Option<&[u8]>) -> bool {
        self.hash == TextHash::of(String::from_utf8_lossy(bytes.unwrap_or_default()).as_bytes())
    }
}
