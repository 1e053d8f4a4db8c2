//! The core files that OpenClaw no longer loads, or is about to stop loading.

use serde::Serialize;

use crate::base::WorkspacePath;
use crate::config::Role;
use crate::history::context::History;
use crate::text::{Language, phrase};

#[derive(Clone, Debug, Serialize)]
pub struct Unloaded {
    pub path: WorkspacePath,
    /// It is still loaded, but was edited behind OpenClaw's back, which it notices at the agent's next write.
    pub still_loaded: bool,
}

impl Unloaded {
    /// `path` is its own, as it is to be shown.
    pub fn state(&self, language: Language, path: &str) -> String {
        phrase(language, if self.still_loaded { "soon-unloaded" } else { "unloaded" }, &[&path])
    }

    /// OpenClaw drops its record only when its own tool deletes the file as that tool last wrote it.
    pub fn way_back(language: Language, path: &str) -> String {
        phrase(language, "way-back-to-trust", &[&path, &path])
    }
}

pub fn core_files(history: History) -> Vec<Unloaded> {
    let workspace = history.workspace;
    let records = history.records_or_warn();
    if records.is_empty() {
        return Vec::new();
    }
    let listing = workspace.list();
    let core = listing.files.iter().filter(|file| workspace.layout.role(&file.path) == Role::Core);
    let unloaded = |path: &WorkspacePath| {
        let bytes = workspace.read(path).ok()?;
        records.of(path).find(|record| !record.is_trusted || !record.is_of(bytes.as_deref()))?;
        Some(Unloaded { path: path.clone(), still_loaded: !records.is_untrusted(path) })
    };
    core.filter_map(|file| unloaded(&file.path)).collect()
}
