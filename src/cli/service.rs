//! `service`: installs, prints or removes a systemd user unit or a launchd agent.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::args::{Global, Manager, ServiceAction};
use super::output::{Output, lines};
use super::service_file::Service;
use super::{environment, init};
use crate::history::disk;
use crate::site::Site;

/// A service as one manager takes it.
struct Installation {
    file: PathBuf,
    text: String,
    /// The commands that the user runs.
    start: Vec<String>,
    stop: Vec<String>,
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
        }
    }

    fn for_launchd(service: &Service) -> Result<Self> {
        let name = &service.name;
        let home = environment::home().unwrap_or_default();
        Ok(Self {
            file: home.join(format!("Library/LaunchAgents/{name}.plist")),
            text: service.launchd_agent(&home)?,
            start: vec![format!("launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/{name}.plist")],
            stop: vec![format!("launchctl bootout gui/$(id -u)/{name}")],
        })
    }

    /// Returns what to tell the user.
    fn install(&self, service: &Service, root: &Path) -> Result<String> {
        init::write_config(&service.config, root)?;
        let file = self.file.display();
        disk::write_whole(&self.file, self.text.as_bytes()).with_context(|| format!("cannot write {file}"))?;
        let reads = format!("It reads {}, and an API key from {}.", service.config.display(), service.environment_file);
        Ok(format!("Wrote {file}\n{reads}\nStart it with:\n{}", indented(&self.start)))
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

fn indented(commands: &[String]) -> String {
    lines(commands, |command| format!("  {command}"))
}

pub fn service(
    site: &Site,
    global: &Global,
    out: Output,
    action: ServiceAction,
    manager: Option<Manager>,
) -> Result<()> {
    let service = Service::of(site, global)?;
    let usual_manager = if cfg!(target_os = "macos") { Manager::Launchd } else { Manager::Systemd };
    let installation = match manager.unwrap_or(usual_manager) {
        Manager::Systemd => Installation::for_systemd(&service),
        Manager::Launchd => Installation::for_launchd(&service)?,
    };
    let message = match action {
        ServiceAction::Print => installation.text.clone(),
        ServiceAction::Install => installation.install(&service, &site.workspace.root)?,
        ServiceAction::Uninstall => installation.uninstall(&service)?,
    };
    let value = json!({
        "name": service.name, "path": installation.file.to_string_lossy(),
        "config": service.config.to_string_lossy(), "text": installation.text,
    });
    out.show(site, value, || message)
}
