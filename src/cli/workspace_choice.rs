//! Which workspace a command is meant for.

use std::path::{Path, PathBuf};

use super::args::Global;
use crate::agents::{Agent, ClaudeCodeHome, FoundWorkspace, Machine, OpenClawHome, find_all};
use crate::config::{Config, LayoutName};
use crate::workspace::layout::is_a_workspace;

#[derive(Clone)]
pub struct WorkspaceChoice {
    pub root: PathBuf,
    /// `auto`, unless it is known whose memory it is.
    pub layout: LayoutName,
}

impl WorkspaceChoice {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), layout: LayoutName::Auto }
    }
}

impl From<FoundWorkspace> for WorkspaceChoice {
    fn from(found: FoundWorkspace) -> Self {
        Self { root: found.root, layout: found.layout }
    }
}

/// The first of: the flags, the one of `workspaces` that the current folder belongs to, the configured one, the current
/// folder, and the agents' own.
pub fn workspace(global: &Global, config: &Config, machine: &Machine) -> Option<WorkspaceChoice> {
    by_flags(global, machine)
        .or_else(|| listed_here(config, machine))
        .or_else(|| configured(config).map(|choice| of_this_project(choice, machine)))
        .or_else(|| here(machine))
        .or_else(|| of_an_agent(machine))
}

/// The first that exists. If none does, the first is named in the error.
pub fn configured(config: &Config) -> Option<WorkspaceChoice> {
    config.all_workspaces().find(|root| root.exists()).or(config.all_workspaces().next()).map(WorkspaceChoice::at)
}

/// In a project that has a Claude Code memory, that of another project is never what was meant.
fn of_this_project(choice: WorkspaceChoice, machine: &Machine) -> WorkspaceChoice {
    let claude = ClaudeCodeHome::of(machine);
    if !claude.keeps(&choice.root) {
        return choice;
    }
    let own = claude.memory_here();
    if own.is_dir() { WorkspaceChoice { root: own, layout: LayoutName::ClaudeCode } } else { choice }
}

pub fn by_flags(global: &Global, machine: &Machine) -> Option<WorkspaceChoice> {
    match (&global.workspace, global.agent) {
        (Some(root), _) => Some(WorkspaceChoice::at(root)),
        (None, Some(Agent::ClaudeCode)) => {
            Some(WorkspaceChoice { root: ClaudeCodeHome::of(machine).memory_here(), layout: LayoutName::ClaudeCode })
        }
        (None, Some(Agent::Openclaw)) => {
            Some(WorkspaceChoice { root: OpenClawHome::active(machine).main_workspace(), layout: LayoutName::Openclaw })
        }
        (None, None) => None,
    }
}

pub fn here(machine: &Machine) -> Option<WorkspaceChoice> {
    is_a_workspace(&machine.here).then(|| WorkspaceChoice::at(&machine.here))
}

pub fn listed_here(config: &Config, machine: &Machine) -> Option<WorkspaceChoice> {
    config.workspaces.first()?;
    let memory = ClaudeCodeHome::of(machine).memory_here();
    let mut candidates = machine.here.ancestors().chain([memory.as_path()]);
    candidates.find(|folder: &&Path| config.names_workspace(folder)).map(WorkspaceChoice::at)
}

/// Claude Code's memory of some other project is never what was meant.
fn of_an_agent(machine: &Machine) -> Option<WorkspaceChoice> {
    let memory = ClaudeCodeHome::of(machine).memory_here().canonicalize().ok();
    let is_meant =
        |found: &FoundWorkspace| found.layout != LayoutName::ClaudeCode || Some(&found.root) == memory.as_ref();
    find_all(machine).into_iter().find(is_meant).map(WorkspaceChoice::from)
}
