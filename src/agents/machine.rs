//! What the command line knows of the machine, for finding agents on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub home: PathBuf,
    /// The current folder.
    pub here: PathBuf,
    /// Those of `VARIABLES` that are set.
    pub variables: BTreeMap<&'static str, String>,
}

impl Machine {
    /// The variables by which agents move their folders, or turn their memory off.
    pub const VARIABLES: [&str; 12] = [
        "OPENCLAW_HOME",
        "OPENCLAW_PROFILE",
        "OPENCLAW_STATE_DIR",
        "OPENCLAW_CONFIG_PATH",
        "OPENCLAW_WORKSPACE_DIR",
        "CLAUDE_CONFIG_DIR",
        "CLAUDE_PROJECT_DIR",
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
        "CLAUDE_CODE_PROJECT_DIR_NAME",
        "CODEX_HOME",
        "HERMES_HOME",
        "NANOBOT_HOME",
    ];

    pub(super) fn path_in(&self, variable: &str) -> Option<PathBuf> {
        self.variables.get(variable).map(|path| self.expanded(path))
    }

    /// A path as a setting has it, which may start with `~`.
    pub(super) fn expanded(&self, path: &str) -> PathBuf {
        Path::new(path).strip_prefix("~").map_or_else(|_| self.here.join(path), |rest| self.home.join(rest))
    }
}

/// The entries of a folder whose names start with a prefix, in the order of their names.
pub(super) fn entries_of(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    let mut paths: Vec<PathBuf> = named.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
