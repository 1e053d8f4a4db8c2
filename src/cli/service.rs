//! `service`: a systemd user unit or a launchd agent for one workspace.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::args::{Global, Manager, ServiceAction};
use super::output::{Output, lines};
use super::{environment, init};
use crate::config::{Config, Engine};
use crate::history::disk;
use crate::problem::{refused, usage};
use crate::site::Site;
use crate::text::{key_of, short_id};

struct Service {
    name: String,
    command: Vec<String>,
    config: PathBuf,
    environment_file: String,
    /// What the daemon may write to.
    writable: Vec<String>,
    cache_home: String,
}

fn text_of(path: &Path) -> Result<String> {
    let text = std::path::absolute(path)?.to_str().filter(|text| !text.contains(char::is_control)).map(str::to_owned);
    text.ok_or_else(|| {
        refused(
            format!("a service file cannot hold the path {path:?}"),
            "Rename it without control characters, in UTF-8.",
        )
    })
}

impl Service {
    fn of(site: &Site, global: &Global) -> Result<Self> {
        let (root, no_home) = (text_of(&site.workspace.root)?, || usage("there is no home folder", "Set HOME."));
        let readable: String =
            root.rsplit('/').next().unwrap_or_default().chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        let name = ["memsleep", &readable, &short_id(key_of([root.as_str()]))].join("-").replace("--", "-");
        let usual = environment::config_file(global).ok_or_else(no_home)?;
        // The usual file may belong to another workspace.
        let is_for_another = site
            .config
            .workspace
            .as_ref()
            .is_some_and(|named| named.canonicalize().ok().as_ref() != Some(&site.workspace.root));
        let own = usual.with_file_name(format!("{name}.yaml"));
        let config = if global.config.is_none() && (is_for_another || own.exists()) { own } else { usual };
        let settings =
            if config.exists() { Config::load(&config, environment::home().as_deref())? } else { Config::default() };
        let workspace = crate::workspace::Workspace::open(&site.workspace.root, &settings)?;
        let mut command =
            vec![text_of(&std::env::current_exe()?)?, "--workspace".into(), root, "--config".into(), text_of(&config)?];
        command.extend(global.engine.iter().flat_map(|engine: &Engine| ["--engine".to_owned(), engine.to_string()]));
        let cache = site.host.cache_dir.clone().ok_or_else(no_home)?;
        let outside = [workspace.state_dir.clone(), cache.clone()]
            .into_iter()
            .chain(settings.models.dir.filter(|_| settings.models.download));
        // Replacing a linked file takes its folder.
        let linked = workspace
            .linked_places()
            .into_iter()
            .map(|place| place.parent().filter(|_| place.is_file()).map_or(place.clone(), Path::to_owned));
        let writable = [workspace.root.clone()]
            .into_iter()
            .chain(outside.chain(linked).filter(|place| !place.starts_with(&workspace.root)));
        Ok(Self {
            name,
            command,
            environment_file: text_of(&config.with_file_name("env"))?,
            config,
            writable: writable.map(|place| text_of(&place)).collect::<Result<_>>()?,
            cache_home: text_of(cache.parent().unwrap_or(&cache))?,
        })
    }

    fn unit(&self) -> String {
        let quote =
            |word: &String| format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"));
        let words = |words: &[String]| words.iter().map(quote).collect::<Vec<_>>().join(" ");
        let template = include_str!("../../systemd/memsleep.service").lines().skip(1);
        lines(template, |line| match line.split_once('=').map(|setting| setting.0) {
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

    fn agent(&self, home: &Path) -> Result<String> {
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

pub fn service(
    site: &Site,
    global: &Global,
    out: Output,
    action: ServiceAction,
    manager: Option<Manager>,
) -> Result<()> {
    let (service, home) = (Service::of(site, global)?, environment::home().unwrap_or_default());
    let name = &service.name;
    let (file, text, start, stop) = match manager.unwrap_or(if cfg!(target_os = "macos") {
        Manager::Launchd
    } else {
        Manager::Systemd
    }) {
        Manager::Systemd => (
            environment::xdg("XDG_CONFIG_HOME", ".config")
                .unwrap_or_default()
                .join(format!("systemd/user/{name}.service")),
            service.unit(),
            format!(
                "systemctl --user daemon-reload\n  systemctl --user enable --now {name}\n  loginctl enable-linger   # on a server, so that it runs while you are logged out"
            ),
            format!("systemctl --user stop {name}\n  systemctl --user daemon-reload"),
        ),
        Manager::Launchd => (
            home.join(format!("Library/LaunchAgents/{name}.plist")),
            service.agent(&home)?,
            format!("launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/{name}.plist"),
            format!("launchctl bootout gui/$(id -u)/{name}"),
        ),
    };
    let value =
        json!({"name": name, "path": file.to_string_lossy(), "config": service.config.to_string_lossy(), "text": text});
    let said = match action {
        ServiceAction::Print => text,
        ServiceAction::Install => {
            // systemd refuses to start a unit whose writable paths are missing.
            service
                .writable
                .iter()
                .filter(|place| !Path::new(place).exists())
                .try_for_each(|place| crate::store::make_dir(Path::new(place)))?;
            init::write_config(&service.config, &site.workspace.root)?;
            disk::write_whole(&file, text.as_bytes()).with_context(|| format!("cannot write {}", file.display()))?;
            format!(
                "Wrote {}\nIt reads {}, and an API key from {}.\nStart it with:\n  {start}\n",
                file.display(),
                service.config.display(),
                service.environment_file
            )
        }
        ServiceAction::Uninstall if !file.exists() => "This workspace has no service.\n".to_owned(),
        ServiceAction::Uninstall => {
            disk::remove(&file.with_file_name(format!("default.target.wants/{name}.service")))?;
            disk::remove(&file)?;
            format!(
                "Removed {}\nYour memory and its history are untouched. If it still runs, stop it with:\n  {stop}\n",
                file.display()
            )
        }
    };
    out.show(site, value, || said)
}
