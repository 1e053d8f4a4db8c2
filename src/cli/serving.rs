//! Opens the workspaces for the commands that keep running: the daemon, `mcp` and `ui`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::args::Global;
use super::output::{self, Output};
use super::workspace_choice::{self, WorkspaceChoice};
use super::{environment, example};
use crate::agents::{Agent, ClaudeCodeHome};
use crate::app::App;
use crate::base::{explain, refused, tether};
use crate::daemon::run_daemon;
use crate::history::Channel;
use crate::mcp::serve_mcp;
use crate::web::{OpenApps, Server};

pub fn daemon(global: &Global, log: Option<&Path>) -> Result<()> {
    run_daemon(&|| apps_for_the_daemon(global), log)
}

/// launchd starts a job again after any exit code but 0, and that cannot mend a bad configuration.
pub fn daemon_under_launchd(global: &Global, log: &Path) -> Result<()> {
    daemon(global, Some(log)).or_else(|error| {
        if output::exit_code(&error) != output::BAD_USAGE {
            return Err(error);
        }
        tracing::error!("{} Then run `memsleep service install --start`.", explain(&error));
        Ok(())
    })
}

pub fn daemon_of_the_plugin(global: &Global) -> Result<()> {
    tether::end_with_parent();
    run_daemon(&|| Ok(environment::all_apps(global, Channel::Daemon)?.into_iter().map(Ok).collect()), None)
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

#[derive(Serialize)]
struct Serving {
    url: String,
}

pub fn ui(global: &Global, out: Output, port: u16, opens_a_browser: bool, is_example: bool) -> Result<()> {
    let global = global.clone();
    let scratch = is_example.then(tempfile::tempdir).transpose()?;
    let open_apps: OpenApps = match scratch.as_ref().map(|scratch| scratch.path().to_owned()) {
        Some(folder) => {
            example::lay_out(&folder)?;
            example::live_a_night(&example::apps_in(&folder, &global)?)?;
            Box::new(move || example::apps_in(&folder, &global))
        }
        None => Box::new(move || environment::all_apps(&global, Channel::Ui)),
    };
    let warnings = output::warnings_of(&open_apps()?);
    let server = Server::bind(port, open_apps)?;
    let url = server.url();
    out.show_with(warnings, Serving { url: url.clone() }, || format!("{url}\n"))?;
    if !out.is_json {
        output::remark("Whoever has this address can read and change memory. Ctrl-C stops the page.");
    }
    if opens_a_browser && open::that_detached(server.url_for_one_visit()?).is_err() {
        output::remark(
            "Found no browser. From another machine, use `ssh -L PORT:127.0.0.1:PORT` and the same address.",
        );
    }
    server.run()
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
