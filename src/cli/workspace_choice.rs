//! Which workspace a command is meant for.

use std::path::{Path, PathBuf};

use super::args::Global;
use crate::agents::{Agent, ClaudeCodeHome, CodexHome, FoundWorkspace, Machine, OpenClawHome, find_all};
use crate::config::{Config, LayoutName};
use crate::workspace::layout::{Repository, STATE_FOLDER, is_a_workspace};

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

/// The first of: the flags, the repository that the current folder is in, the one of `workspaces` that the folder belongs
/// to, the configured one, the folder itself, and the agents' own.
pub fn workspace(global: &Global, config: &Config, machine: &Machine) -> Option<WorkspaceChoice> {
    by_flags(global, machine)
        .or_else(|| if global.is_about_code { repository_here(machine) } else { kept_repository_here(machine) })
        .or_else(|| listed_here(config, machine))
        .or_else(|| configured(config).map(|choice| of_this_project(choice, global, machine)))
        .or_else(|| here(machine).filter(|choice| !is_shadowed(choice, machine)))
        .or_else(|| of_an_agent(machine))
        .or_else(|| repository_here(machine))
        .or_else(|| any_repository_here(machine).filter(|_| global.is_about_code))
}

/// Even one that has no file for an agent yet.
fn any_repository_here(machine: &Machine) -> Option<WorkspaceChoice> {
    let top = top_here(machine).filter(|top| top.join(".git").exists() || Repository::is_used_in(top))?;
    Some(WorkspaceChoice { root: top.into(), layout: LayoutName::Repository })
}

/// The home folder may be a repository of dotfiles, and is no project for that.
fn top_here(machine: &Machine) -> Option<&Path> {
    Some(Repository::top_of(&machine.here).unwrap_or(&machine.here)).filter(|top| *top != machine.home)
}

pub fn repository_here(machine: &Machine) -> Option<WorkspaceChoice> {
    // A workspace of another kind may lie inside a repository.
    let top = top_here(machine)?;
    let is_another = |folder: &Path| {
        has_history(folder)
            || (is_a_workspace(folder)
                && !Repository::is_used_in(folder)
                && folder == machine.here
                && !folder.ends_with("memory"))
    };
    let is_inside_another = machine.here.ancestors().take_while(|folder| *folder != top).any(is_another);
    (!is_inside_another && Repository::is_used_in(top)).then(|| WorkspaceChoice::at(top))
}

/// The same, if memsleep has been at work in it.
fn kept_repository_here(machine: &Machine) -> Option<WorkspaceChoice> {
    top_here(machine).filter(|top| has_history(top)).and_then(|_| repository_here(machine))
}

fn has_history(root: &Path) -> bool {
    root.join(STATE_FOLDER).is_dir()
}

/// A repository that has not been taken on comes after the agents' own memory.
fn is_shadowed(choice: &WorkspaceChoice, machine: &Machine) -> bool {
    !has_history(&choice.root) && Repository::is_used_in(&choice.root) && of_an_agent(machine).is_some()
}

/// The first that exists. If none does, the first is named in the error.
pub fn configured(config: &Config) -> Option<WorkspaceChoice> {
    config.all_workspaces().find(|root| root.exists()).or(config.all_workspaces().next()).map(WorkspaceChoice::at)
}

/// In a project that has a memory, that of another project is never what was meant.
fn of_this_project(choice: WorkspaceChoice, global: &Global, machine: &Machine) -> WorkspaceChoice {
    let claude = ClaudeCodeHome::of(machine);
    let is_foreign = is_another_repository(&choice.root, machine);
    if !claude.keeps(&choice.root) && !is_foreign {
        return choice;
    }
    let own = Some(WorkspaceChoice { root: claude.memory_here(), layout: LayoutName::ClaudeCode })
        .filter(|own| own.root.is_dir());
    own.or_else(|| repository_here(machine).filter(|_| is_foreign))
        .or_else(|| any_repository_here(machine).filter(|_| global.is_about_code))
        .unwrap_or(choice)
}

/// Whether a workspace is a code repository, and the current folder is in a different one.
pub fn is_another_repository(root: &Path, machine: &Machine) -> bool {
    let is_different = |top: &Path| top.join(".git").exists() && top.canonicalize().ok() != root.canonicalize().ok();
    top_here(machine).is_some_and(is_different) && Repository::is_used_in(root)
}

pub fn by_flags(global: &Global, machine: &Machine) -> Option<WorkspaceChoice> {
    match (&global.workspace, global.agent) {
        (Some(root), _) => Some(WorkspaceChoice::at(root)),
        (None, Some(Agent::ClaudeCode)) => {
            let own =
                WorkspaceChoice { root: ClaudeCodeHome::of(machine).memory_here(), layout: LayoutName::ClaudeCode };
            kept_repository_here(machine).filter(|_| !own.root.exists()).or(Some(own))
        }
        (None, Some(Agent::Codex)) => {
            // A hook leaves no folder in a repository that has nothing to recall.
            let has_memory =
                |choice: &WorkspaceChoice| has_history(&choice.root) || Repository::has_memory(&choice.root);
            repository_here(machine)
                .or_else(|| any_repository_here(machine))
                .filter(|choice| !global.only_reads || has_memory(choice))
                .or(Some(of_codex(machine)))
        }
        (None, Some(Agent::Openclaw)) => {
            Some(WorkspaceChoice { root: OpenClawHome::active(machine).main_workspace(), layout: LayoutName::Openclaw })
        }
        (None, None) => None,
    }
}

fn of_codex(machine: &Machine) -> WorkspaceChoice {
    WorkspaceChoice { root: CodexHome::of(machine).memories(), layout: LayoutName::Codex }
}

/// A coding agent has a memory of its own, and the repository's beside it.
pub fn companion(global: &Global, machine: &Machine) -> Option<WorkspaceChoice> {
    match global.agent.filter(|_| global.workspace.is_none())? {
        Agent::ClaudeCode => kept_repository_here(machine),
        Agent::Codex => Some(of_codex(machine)).filter(|choice| choice.root.is_dir()),
        Agent::Openclaw => None,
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
