//! Turns the flags and the environment into a configuration and a site.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::Global;
use super::progress;
use crate::config::Config;
use crate::history::Channel;
use crate::layout::{Layout, OpenClaw};
use crate::models::Host;
use crate::problem::usage;
use crate::site::{Environment, Site};
use crate::workspace::Workspace;

/// The layout of every workspace.
pub const LAYOUT: &dyn Layout = &OpenClaw;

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
pub fn config_file(global: &Global) -> Option<PathBuf> {
    global.config.clone().or_else(|| Some(xdg("XDG_CONFIG_HOME", ".config")?.join("memsleep/config.yaml")))
}

pub fn config(global: &Global) -> Result<Config> {
    let file = config_file(global).filter(|file| global.config.is_some() || file.exists());
    let config = file.map(|file| Config::load(&file, home().as_deref())).transpose()?.unwrap_or_default();
    Ok(Config { engine: global.engine.or(config.engine), ..config })
}

/// The workspace that the flags, the configuration or the usual places give.
pub fn find_workspace(global: &Global, config: &Config) -> Option<PathBuf> {
    let usual = || Some(LAYOUT.usual_root(&home()?)).filter(|folder| folder.exists());
    global.workspace.clone().or_else(|| config.workspace.clone()).or_else(workspace_here).or_else(usual)
}

/// The current folder, if it is a workspace.
pub fn workspace_here() -> Option<PathBuf> {
    std::env::current_dir().ok().filter(|here| LAYOUT.is_used_in(here))
}

/// Where Hugging Face's own clients keep models.
fn hub_cache() -> Option<PathBuf> {
    let hub_home =
        variable("HF_HOME").map(PathBuf::from).or_else(|| Some(xdg("XDG_CACHE_HOME", ".cache")?.join("huggingface")));
    variable("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(hub_home?.join("hub")))
}

pub fn site(global: &Global, channel: Channel) -> Result<Site> {
    site_with(global, config(global)?, channel)
}

pub fn site_with(global: &Global, config: Config, channel: Channel) -> Result<Site> {
    let root = find_workspace(global, &config).ok_or_else(|| {
        let core = LAYOUT.core_name();
        let notes = LAYOUT.notes_folder();
        let usual = LAYOUT.usual_root("~".as_ref());
        usage(
            format!("found no workspace: this folder has no {core} or {notes}/, and {} is missing", usual.display()),
            "Pass one with -w, or run `memsleep init`.",
        )
    })?;
    let host = Host {
        cache_dir: xdg("XDG_CACHE_HOME", ".cache").map(|cache| cache.join("memsleep")),
        hub: variable("HF_ENDPOINT"),
        hub_cache: hub_cache(),
        is_offline: variable("HF_HUB_OFFLINE")
            .is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str())),
    };
    let api_key = config.llm.key_variable().and_then(variable);
    let path = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let environment = Environment { host, api_key, path, show_progress: progress::reporter() };
    let mut site = Site::new(Workspace::open(&root, LAYOUT, &config)?, config, environment, channel);
    site.clock.fixed = global.now;
    // A little slack, for a time that a script rounded up.
    site.is_preview = global.now.is_some_and(|now| now.duration_since(jiff::Timestamp::now()).as_secs() > 5);
    Ok(site)
}

/// Whether a configuration names this workspace.
pub fn names_workspace(config: &Config, root: &Path) -> bool {
    config.workspace.as_ref().is_some_and(|named| named.canonicalize().is_ok_and(|named| named == root))
}
