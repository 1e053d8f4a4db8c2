//! `connect`: installs memsleep in an agent, or takes it out.

use anyhow::Result;
use serde::Serialize;

use crate::agents::{Agent, ClaudeCodeHome, Connecting, FileChange, Machine, OpenClawHome};

#[derive(Serialize)]
pub struct Connected {
    pub agent: Agent,
    pub connected: bool,
    pub capture: bool,
    pub dry_run: bool,
    pub changes: Vec<ChangedFile>,
}

#[derive(Serialize)]
pub struct ChangedFile {
    pub path: String,
    pub removed: bool,
}

/// Without a `request`, it disconnects.
pub fn connect(machine: &Machine, agent: Agent, request: Option<&Connecting>, dry_run: bool) -> Result<Connected> {
    let (openclaw, claude) = (OpenClawHome::active(machine), ClaudeCodeHome::of(machine));
    let (home, mut changes) = match (agent, request) {
        (Agent::Openclaw, Some(request)) => (&openclaw.folder, openclaw.connecting(request)?),
        (Agent::Openclaw, None) => (&openclaw.folder, openclaw.disconnecting()?),
        (Agent::ClaudeCode, Some(request)) => (&claude.folder, claude.connecting(request)?),
        (Agent::ClaudeCode, None) => (&claude.folder, claude.disconnecting()),
    };
    changes.retain(FileChange::is_needed);
    if !dry_run {
        changes.iter().try_for_each(|change| change.make(home))?;
    }
    let shown =
        |change: FileChange| ChangedFile { path: change.path.display().to_string(), removed: change.text.is_none() };
    Ok(Connected {
        agent,
        connected: request.is_some(),
        capture: request.is_some_and(|request| request.captures),
        dry_run,
        changes: changes.into_iter().map(shown).collect(),
    })
}
