//! Turns the flags and the environment into a configuration and a site.

use std::path::PathBuf;

use anyhow::Result;

use super::args::Global;
use super::progress;
use crate::config::Config;
use crate::problem::usage;
use crate::site::{Channel, Host, Site};
use crate::workspace::Workspace;

fn variable(name: &str) -> Option<String> {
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
    let here = || std::env::current_dir().ok().filter(|here| Workspace::looks_like_one(here));
    let openclaw = || Some(home()?.join(".openclaw/workspace")).filter(|folder| folder.exists());
    global.workspace.clone().or_else(|| config.workspace.clone()).or_else(here).or_else(openclaw)
}

pub fn site(global: &Global, channel: Channel) -> Result<Site> {
    site_with(global, config(global)?, channel)
}

pub fn site_with(global: &Global, config: Config, channel: Channel) -> Result<Site> {
    let root = find_workspace(global, &config).ok_or_else(|| {
        usage(
            "found no workspace: this folder has no MEMORY.md or memory/, and ~/.openclaw/workspace is missing",
            "Pass one with -w, or run `memsleep init`.",
        )
    })?;
    let host = Host {
        cache_dir: xdg("XDG_CACHE_HOME", ".cache").map(|cache| cache.join("memsleep")),
        api_key: config.llm.key_variable().and_then(variable),
        hub: variable("HF_ENDPOINT"),
        is_offline: variable("HF_HUB_OFFLINE")
            .is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str())),
        progress: progress::reporter(),
    };
    let mut site = Site::new(Workspace::open(&root, &config)?, config, host, channel);
    site.clock = global.now;
    // A little slack, for a time that a script rounded up.
    site.is_preview = global.now.is_some_and(|now| now.duration_since(jiff::Timestamp::now()).as_secs() > 5);
    Ok(site)
}
