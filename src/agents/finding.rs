//! Finds the memory of every agent on the machine.

use std::path::PathBuf;

use serde::Serialize;

use super::claude_code::ClaudeCodeHome;
use super::machine::{Machine, entries_of};
use super::openclaw::OpenClawHome;
use super::settings::Settings;
use crate::config::LayoutName;
use crate::workspace::layout::ClaudeCode;

#[derive(Clone, Debug, Serialize)]
pub struct FoundWorkspace {
    /// Absolute, with no symlink in it.
    #[serde(rename = "workspace")]
    pub root: PathBuf,
    pub layout: LayoutName,
}

/// The likeliest to be meant comes first: OpenClaw's, then Claude Code's for the current project.
pub fn find_all(machine: &Machine) -> Vec<FoundWorkspace> {
    let claude = ClaudeCodeHome::of(machine);
    let of_other_projects = claude.memories().into_iter().filter(|memory| ClaudeCode::last_written(memory).is_some());
    let candidates = [
        (LayoutName::Openclaw, OpenClawHome::all(machine).iter().flat_map(OpenClawHome::workspaces).collect()),
        (LayoutName::ClaudeCode, [claude.memory_here()].into_iter().chain(of_other_projects).collect()),
        (LayoutName::Hermes, of_hermes(machine)),
        (LayoutName::Nanobot, of_nanobot(machine)),
    ];
    let mut found: Vec<FoundWorkspace> = Vec::new();
    for (layout, roots) in candidates {
        for root in roots.iter().filter_map(|root| root.canonicalize().ok()) {
            // The configuration is text, so it could not name any other.
            if root.is_dir() && root.to_str().is_some() && !found.iter().any(|earlier| earlier.root == root) {
                found.push(FoundWorkspace { root, layout });
            }
        }
    }
    found
}

fn of_hermes(machine: &Machine) -> Vec<PathBuf> {
    let home = machine.path_in("HERMES_HOME").unwrap_or_else(|| machine.home.join(".hermes"));
    let profiles = entries_of(&home.join("profiles"), "");
    [home].iter().chain(&profiles).map(|home| home.join("memories")).collect()
}

/// `--home` gives an instance a folder of its own, which is found if it is named like the usual one.
fn of_nanobot(machine: &Machine) -> Vec<PathBuf> {
    let workspace_of = |home: PathBuf| {
        let setting =
            Settings::read(&home.join("config.json")).map(|file| file.get(&["agents", "defaults", "workspace"]));
        setting.unwrap_or_default().as_str().map_or_else(|| home.join("workspace"), |path| machine.expanded(path))
    };
    machine.path_in("NANOBOT_HOME").into_iter().chain(entries_of(&machine.home, ".nanobot")).map(workspace_of).collect()
}
