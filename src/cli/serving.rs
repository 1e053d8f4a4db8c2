//! Opens the workspaces for the two commands that keep running: the daemon and `mcp`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::Global;
use super::environment;
use super::workspace_choice::{self, WorkspaceChoice};
use crate::agents::{Agent, ClaudeCodeHome};
use crate::app::App;
use crate::base::refused;
use crate::daemon::run_daemon;
use crate::history::Channel;
use crate::mcp::serve_mcp;

pub fn daemon(global: &Global) -> Result<()> {
    run_daemon(&|| apps_for_the_daemon(global))
}

/// All that the configuration names, unless a flag names one. A workspace that cannot be opened fails by itself.
fn apps_for_the_daemon(global: &Global) -> Result<Vec<Result<App>>> {
    let config = environment::config(global)?;
    if config.workspaces.is_empty() || global.names_a_workspace() {
        return Ok(vec![environment::app_with(global, config, Channel::Daemon)]);
    }
    let open =
        |root: &PathBuf| environment::app_at(&WorkspaceChoice::at(root), global, config.clone(), Channel::Daemon);
    Ok(config.all_workspaces().map(open).collect())
}

pub fn mcp(global: &Global) -> Result<()> {
    if global.agent == Some(Agent::Openclaw) {
        let hint = "Run `memsleep connect openclaw`, whose plugin serves the tools.";
        return Err(refused("an MCP server cannot tell OpenClaw's groups from its owner", hint));
    }
    let machine = environment::machine(global);
    if global.agent == Some(Agent::ClaudeCode) && ClaudeCodeHome::of(&machine).withholds_memory() {
        return Err(refused(
            "Claude Code's memory is turned off",
            "Turn it on, or run `memsleep connect claude-code --remove`.",
        ));
    }
    // An agent makes its memory folder too, but may start its servers first.
    if global.agent.is_some()
        && let Some(choice) = workspace_choice::by_flags(global, &machine)
    {
        std::fs::create_dir_all(choice.root)?;
    }
    serve_mcp(environment::app_to_change(global, Channel::Mcp)?)
}
