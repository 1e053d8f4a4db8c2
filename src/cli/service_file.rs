//! What the daemon's service for one workspace runs, as a systemd unit and as a launchd agent.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::Global;
use super::environment;
use super::output::lines;
use crate::config::{Config, Models};
use crate::problem::{refused, usage};
use crate::site::Site;
use crate::text::{key_of, short_id};
use crate::workspace::Workspace;

pub struct Service {
    pub name: String,
    command: Vec<String>,
    pub config: PathBuf,
    pub environment_file: String,
    /// What the daemon may write to.
    pub writable: Vec<String>,
    cache_home: String,
}

fn no_home() -> anyhow::Error {
    usage("there is no home folder", "Set HOME.")
}

fn text_of(path: &Path) -> Result<String> {
    match std::path::absolute(path)?.to_str() {
        Some(text) if !text.contains(char::is_control) => Ok(text.to_owned()),
        _ => {
            let hint = "Rename it without control characters, in UTF-8.";
            Err(refused(format!("a service file cannot hold the path {path:?}"), hint))
        }
    }
}

/// A name that differs for each workspace, and that a person can tell from the others.
fn name_for(root: &str) -> String {
    let folder = root.rsplit('/').next().unwrap_or_default();
    let readable: String = folder.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    ["memsleep", &readable, &short_id(key_of([root]), 6)].join("-").replace("--", "-")
}

/// The usual configuration may belong to another workspace. The service then gets one of its own.
fn config_file_for(site: &Site, global: &Global, name: &str) -> Result<PathBuf> {
    let usual = environment::config_file(global).ok_or_else(no_home)?;
    let own = usual.with_file_name(format!("{name}.yaml"));
    let is_for_another =
        site.config.workspace.is_some() && !environment::names_workspace(&site.config, &site.workspace.root);
    Ok(if global.config.is_none() && (is_for_another || own.exists()) { own } else { usual })
}

fn writable_places(workspace: &Workspace, models: &Models, cache: &Path) -> Vec<PathBuf> {
    let mut places = vec![workspace.state_dir.clone(), cache.to_owned()];
    places.extend(models.dir.clone().filter(|_| models.download));
    for linked in workspace.linked_places() {
        // Replacing a linked file takes its folder.
        places.push(linked.parent().filter(|_| linked.is_file()).unwrap_or(&linked).to_owned());
    }
    places.retain(|place| !place.starts_with(&workspace.root));
    places.insert(0, workspace.root.clone());
    places
}

impl Service {
    pub fn of(site: &Site, global: &Global) -> Result<Self> {
        let root = text_of(&site.workspace.root)?;
        let name = name_for(&root);
        let config = config_file_for(site, global, &name)?;
        let settings =
            if config.exists() { Config::load(&config, environment::home().as_deref())? } else { Config::default() };
        let workspace = Workspace::open(&site.workspace.root, site.workspace.layout, &settings)?;
        let program = text_of(&std::env::current_exe()?)?;
        let mut command = vec![program, "--workspace".into(), root, "--config".into(), text_of(&config)?];
        if let Some(engine) = global.engine {
            command.extend(["--engine".into(), engine.to_string()]);
        }
        let cache = site.environment.host.cache_dir.as_deref().ok_or_else(no_home)?;
        let writable = writable_places(&workspace, &settings.models, cache);
        Ok(Self {
            name,
            command,
            environment_file: text_of(&config.with_file_name("env"))?,
            config,
            writable: writable.iter().map(|place| text_of(place)).collect::<Result<_>>()?,
            cache_home: text_of(cache.parent().unwrap_or(cache))?,
        })
    }

    pub fn systemd_unit(&self) -> String {
        let quote =
            |word: &String| format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"));
        let words = |words: &[String]| words.iter().map(quote).collect::<Vec<_>>().join(" ");
        let template = include_str!("../../systemd/memsleep.service").lines().skip(1);
        lines(template, |line| match line.split_once('=').map(|(key, _)| key) {
            Some("ExecStart") => {
                format!("ExecStart={} {}", words(&self.command[..1]), words(&self.command[1..]).replace('$', "$$"))
            }
            Some("ReadWritePaths") => format!("ReadWritePaths={}", words(&self.writable)),
            Some("EnvironmentFile") => {
                let cache = quote(&format!("XDG_CACHE_HOME={}", self.cache_home));
                format!("EnvironmentFile=-{}\nEnvironment={cache}", self.environment_file.replace('%', "%%"))
            }
            _ => line.to_owned(),
        })
    }

    pub fn launchd_agent(&self, home: &Path) -> Result<String> {
        let string = |text: &String| {
            format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
        };
        let log = text_of(&home.join(format!("Library/Logs/{}.log", self.name)))?;
        let template = include_str!("../../launchd/memsleep.plist").lines().filter(|line| !line.starts_with("<!--"));
        Ok(lines(template, |line| match line.trim().trim_start_matches("<string>").trim_end_matches("</string>") {
            "memsleep" => format!("  {}", string(&self.name)),
            "/Users/you/.config/memsleep/env" => format!("    {}", string(&self.environment_file)),
            "/Users/you/.cargo/bin/memsleep" => {
                lines(&self.command, |word| format!("    {}", string(word))).trim_end().to_owned()
            }
            "/Users/you/Library/Logs/memsleep.log" => format!("  {}", string(&log)),
            _ => line.to_owned(),
        }))
    }
}
