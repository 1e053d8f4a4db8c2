//! `service`: installs, prints or removes a systemd user unit or a launchd agent.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;

use super::args::{Global, Manager, ServiceAction};
use super::launchctl::Domain;
use super::output::{self, Output, lines};
use super::service_file::Service;
use super::{environment, workspace_choice};
use crate::api::config_file;
use crate::app::App;
use crate::base::{programs, refused};
use crate::history::{Channel, disk};
use crate::recall::embedder::EMBEDDER_MB;
use crate::text::one_line;

const START_LIMIT: Duration = Duration::from_secs(30);

/// A service as one manager takes it.
struct Installation {
    file: PathBuf,
    text: String,
    /// The commands that the user runs.
    start: Vec<String>,
    stop: Vec<String>,
    /// launchd's, or `None` for systemd.
    domain: Option<Domain>,
    /// What `--start` tells the user afterwards.
    after_start: &'static str,
}

impl Installation {
    fn for_systemd(service: &Service) -> Self {
        let name = &service.name;
        let config_home = environment::xdg("XDG_CONFIG_HOME", ".config").unwrap_or_default();
        let reload = "systemctl --user daemon-reload".to_owned();
        let linger = "loginctl enable-linger   # on a server, so that it runs while you are logged out".to_owned();
        Self {
            file: config_home.join(format!("systemd/user/{name}.service")),
            text: service.systemd_unit(),
            start: vec![reload.clone(), format!("systemctl --user enable --now {name}"), linger],
            stop: vec![format!("systemctl --user stop {name}"), reload],
            domain: None,
            after_start: "On a server, `loginctl enable-linger` keeps it running while you are logged out.",
        }
    }

    fn for_launchd(service: &Service) -> Result<Self> {
        let name = &service.name;
        let home = environment::home().unwrap_or_default();
        let file = home.join(format!("Library/LaunchAgents/{name}.plist"));
        let domain = Domain::of_this_login();
        let stop = format!("launchctl bootout {}/{name}", domain.target());
        let start = format!("launchctl bootstrap {} ~/Library/LaunchAgents/{name}.plist", domain.target());
        Ok(Self {
            domain: Some(domain),
            after_start: "It starts again at every login.",
            file,
            text: service.launchd_agent(&home, domain)?,
            start: vec![format!("{stop} 2>/dev/null   # an earlier one"), start],
            stop: vec![stop],
        })
    }

    /// Returns what to tell the user.
    fn install(&self, service: &Service, root: &Path, starts: bool) -> Result<String> {
        config_file::write(&service.config, root)?;
        service.program.keep()?;
        let file = self.file.display();
        disk::write_whole(&self.file, self.text.as_bytes()).with_context(|| format!("cannot write {file}"))?;
        let reads = format!("It reads {}, and an API key from {}.", service.config.display(), service.environment_file);
        if !starts {
            return Ok(format!("Wrote {file}\n{reads}\nStart it with:\n{}", indented(&self.start)));
        }
        self.start_now(&service.name).map_err(|error| {
            refused(
                format!("wrote {file}, but could not start it: {}", one_line(&format!("{error:#}"))),
                "Run that again in a login session, or run `memsleep` itself under another supervisor.",
            )
        })?;
        Ok(format!("Wrote {file}\n{reads}\nStarted it. {}\n", self.after_start))
    }

    fn start_now(&self, name: &str) -> Result<()> {
        if let Some(domain) = self.domain {
            return domain.load(name, &self.file);
        }
        for words in [&["daemon-reload"][..], &["enable", name], &["restart", name]] {
            let mut command = Command::new("systemctl");
            command.arg("--user").args(words);
            let ended = programs::run(command, "", START_LIMIT)?;
            anyhow::ensure!(ended.status.success(), "systemctl: {}", ended.stderr);
        }
        Ok(())
    }

    fn uninstall(&self, service: &Service) -> Result<String> {
        if !self.file.exists() {
            return Ok("This workspace has no service.\n".to_owned());
        }
        disk::remove(&self.file.with_file_name(format!("default.target.wants/{}.service", service.name)))?;
        disk::remove(&self.file)?;
        let remark = "Your memory and its history are untouched. If it still runs, stop it with:";
        Ok(format!("Removed {}\n{remark}\n{}", self.file.display(), indented(&self.stop)))
    }
}

#[derive(Serialize)]
struct ServiceFile {
    name: String,
    path: String,
    config: String,
    text: String,
}

pub fn download_notice(app: &App) -> String {
    let notice = format!(
        "At its first start the daemon downloads an embedder of {EMBEDDER_MB} MB, to search by meaning. Nothing waits for that.\n\
        `memsleep index` does it now, with a progress bar, and `models: {{download: false}}` in the configuration does without.\n"
    );
    if app.will_download() { notice } else { String::new() }
}

fn indented(commands: &[String]) -> String {
    lines(commands, |command| format!("  {command}"))
}

/// A service is for the configured workspaces, in whichever folder the command is run.
fn app_of_service(global: &Global) -> Result<App> {
    let config = environment::config(global)?;
    let first = workspace_choice::configured(&config).filter(|_| !global.names_a_workspace());
    match first {
        Some(first) => environment::app_at(&first, global, config, Channel::Cli),
        None => environment::app_with(global, config, Channel::Cli),
    }
}

pub fn service(
    global: &Global,
    out: Output,
    action: ServiceAction,
    manager: Option<Manager>,
    starts: bool,
) -> Result<()> {
    let app = &app_of_service(global)?;
    let service = Service::of(app, global)?;
    let usual_manager = if cfg!(target_os = "macos") { Manager::Launchd } else { Manager::Systemd };
    let installation = match manager.unwrap_or(usual_manager) {
        Manager::Systemd => Installation::for_systemd(&service),
        Manager::Launchd => Installation::for_launchd(&service)?,
    };
    let message = match action {
        ServiceAction::Print => installation.text.clone(),
        ServiceAction::Install => {
            let notice = download_notice(app);
            if !notice.is_empty() {
                output::remark(notice.trim_end());
            }
            installation.install(&service, &app.workspace.root, starts)?
        }
        ServiceAction::Uninstall => installation.uninstall(&service)?,
    };
    let (path, config) = (installation.file.display().to_string(), service.config.display().to_string());
    let value = ServiceFile { name: service.name, path, config, text: installation.text };
    out.show(app, value, || message)
}
