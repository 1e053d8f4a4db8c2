//! Turns the flags and the environment into a configuration and an app.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::Global;
use super::progress;
use super::workspace_choice::{self, WorkspaceChoice};
use crate::agents::{Agent, ClaudeCodeHome, Machine, OpenClawHome};
use crate::api::undo::knows_id;
use crate::app::{App, Environment};
use crate::base::{refused, usage};
use crate::config::Config;
use crate::history::Channel;
use crate::recall::embedder::Host;
use crate::store::Store;
use crate::workspace::Workspace;

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir()
}

/// An XDG folder: the one that a variable names, else its default below the home folder.
pub fn xdg(name: &str, default: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(home()?.join(default)))
}

/// The configuration's path, whether or not it exists.
pub fn config_path(global: &Global) -> Option<PathBuf> {
    global.config.clone().or_else(|| Some(xdg("XDG_CONFIG_HOME", ".config")?.join("memsleep/config.yaml")))
}

pub fn config(global: &Global) -> Result<Config> {
    let file = config_path(global).filter(|file| global.config.is_some() || file.exists());
    let config = file.map(|file| Config::load(&file, home().as_deref())).transpose()?.unwrap_or_default();
    Ok(Config { engine: global.engine.or(config.engine), ..config })
}

pub fn machine(global: &Global) -> Machine {
    let set = Machine::VARIABLES.into_iter().filter_map(|name| Some((name, variable(name)?)));
    let here = global.hook_folder.clone().or_else(|| std::env::current_dir().ok());
    Machine { home: home().unwrap_or_default(), here: here.unwrap_or_default(), variables: set.collect() }
}

/// Where Hugging Face's own clients keep models.
fn hub_cache() -> Option<PathBuf> {
    let hub_home =
        variable("HF_HOME").map(PathBuf::from).or_else(|| Some(xdg("XDG_CACHE_HOME", ".cache")?.join("huggingface")));
    variable("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(hub_home?.join("hub")))
}

pub fn app(global: &Global, channel: Channel) -> Result<App> {
    app_with(global, config(global)?, channel)
}

pub fn app_with(global: &Global, config: Config, channel: Channel) -> Result<App> {
    let choice = workspace_choice::workspace(global, &config, &machine(global)).ok_or_else(|| {
        usage(
            "found no workspace: this folder is none, and no agent keeps one in its usual place",
            "Pass one with -w, or run `memsleep init`.",
        )
    })?;
    let mut app = app_at(&choice, global, config, channel)?;
    let second = workspace_choice::companion(global, &app.environment.machine);
    let second = second.and_then(|choice| app_at(&choice, global, app.config.clone(), channel).ok());
    app.companion = second.filter(|second| second.workspace.root != app.workspace.root).map(Box::new);
    if is_borrowed(global, &app) {
        app.warnings.add(format!("this project has no memory yet, so the command used {}", choice.root.display()));
    }
    Ok(app)
}

/// The same for a command that changes memory, which must not be another project's.
pub fn app_to_change(global: &Global, channel: Channel) -> Result<App> {
    let app = app(global, channel)?;
    if is_borrowed(global, &app) {
        let hint =
            "Add `-w` with the workspace that you mean. Claude Code makes this project's when it first remembers.";
        let other = app.workspace.root.display();
        return Err(refused(format!("this project has no memory yet, and {other} is another project's"), hint));
    }
    Ok(app)
}

fn is_borrowed(global: &Global, app: &App) -> bool {
    !global.names_a_workspace()
        && (ClaudeCodeHome::of(&app.environment.machine).is_for_another_project(&app.workspace.root)
            || workspace_choice::is_another_repository(&app.workspace.root, &app.environment.machine))
}

/// The other configured workspaces that are there, unless a flag names one.
pub fn apps_beside(global: &Global, app: &App) -> Vec<App> {
    let open = |root: &PathBuf| app_at(&WorkspaceChoice::at(root), global, app.config.clone(), app.channel).ok();
    let roots = app.config.all_workspaces().filter(|_| !global.names_a_workspace());
    roots.filter_map(open).filter(|other| other.workspace.root != app.workspace.root).collect()
}

/// All that the configuration names, or all of one agent's, unless `-w` names one.
pub fn all_apps(global: &Global, channel: Channel) -> Result<Vec<App>> {
    let first = app(global, channel)?;
    let mut others = apps_beside(global, &first);
    if global.agent == Some(Agent::Openclaw) && global.workspace.is_none() {
        let open = |root: &PathBuf| app_at(&WorkspaceChoice::at(root), global, first.config.clone(), channel).ok();
        others.extend(OpenClawHome::active(&first.environment.machine).workspaces().iter().skip(1).filter_map(open));
    }
    Ok([first].into_iter().chain(others).collect())
}

/// The configured workspace that has a suggestion or an operation. Where several have, the current folder must tell which is meant.
pub fn app_to_answer(global: &Global, id: Option<&String>) -> Result<App> {
    let Some(id) = id else { return app_to_change(global, Channel::Cli) };
    let first = app(global, Channel::Cli)?;
    let has_it = |app: &App| Store::open_unchanged(&app.workspace.state_dir).is_ok_and(|store| knows_id(&store, id));
    let mut others: Vec<App> = apps_beside(global, &first).into_iter().filter(has_it).collect();
    let is_here = workspace_choice::listed_here(&first.config, &first.environment.machine).is_some();
    match (has_it(&first), others.len()) {
        (_, 0) => Ok(first),
        (true, _) if is_here => Ok(first),
        (false, 1) => Ok(others.remove(0)),
        _ => Err(usage(format!("several workspaces have a suggestion `{id}`"), "Add `-w` with the one that you mean.")),
    }
}

pub fn app_at(choice: &WorkspaceChoice, global: &Global, config: Config, channel: Channel) -> Result<App> {
    let host = Host {
        cache_dir: xdg("XDG_CACHE_HOME", ".cache").map(|cache| cache.join("memsleep")),
        hub: variable("HF_ENDPOINT"),
        hub_cache: hub_cache(),
        is_offline: variable("HF_HUB_OFFLINE")
            .is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str())),
    };
    let api_key = config.llm.key_variable().and_then(variable);
    let path = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let environment =
        Environment { host, api_key, path, machine: machine(global), show_progress: progress::reporter() };
    let mut app = App::new(Workspace::open(&choice.root, choice.layout, &config)?, config, environment, channel);
    app.clock.fixed = global.now;
    // A little slack, for a time that a script rounded up.
    app.is_preview = global.now.is_some_and(|now| now.duration_since(jiff::Timestamp::now()).as_secs() > 5);
    Ok(app)
}

/// A path as a service's file or an agent's settings can hold it.
pub fn absolute_text(path: &Path) -> Result<String> {
    match std::path::absolute(path)?.to_str() {
        Some(text) if !text.contains(char::is_control) => Ok(text.to_owned()),
        _ => {
            let hint = "Rename it without control characters, in UTF-8.";
            Err(refused(format!("a file of settings cannot hold the path {path:?}"), hint))
        }
    }
}
