//! What the daemon's service runs, as a systemd unit and as a launchd agent.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::Global;
use super::environment::{self, absolute_text};
use super::launchctl::Domain;
use super::output::lines;
use super::own_program::OwnProgram;
use crate::app::App;
use crate::base::usage;
use crate::workspace::short_name_of;

/// A service starts with next to no environment, so it gets these from the shell that installs it. None is a key.
const CARRIED_VARIABLES: &str = "PATH XDG_CACHE_HOME SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
    http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
    HF_HOME HF_HUB_CACHE HF_ENDPOINT HF_HUB_OFFLINE
    CLAUDE_CONFIG_DIR CODEX_HOME OPENCLAW_HOME OPENCLAW_PROFILE OPENCLAW_STATE_DIR OPENCLAW_CONFIG_PATH";

pub struct Service {
    pub name: String,
    pub program: OwnProgram,
    command: Vec<String>,
    pub config: PathBuf,
    pub environment_file: String,
    variables: BTreeMap<&'static str, String>,
}

fn no_home() -> anyhow::Error {
    usage("there is no home folder", "Set HOME.")
}

/// The usual configuration may belong to another workspace. The service then gets one of its own.
fn config_file_for(app: &App, global: &Global, name: &str) -> Result<PathBuf> {
    let usual = environment::config_path(global).ok_or_else(no_home)?;
    let own = usual.with_file_name(format!("{name}.yaml"));
    let is_for_another =
        app.config.all_workspaces().next().is_some() && !app.config.names_workspace(&app.workspace.root);
    Ok(if global.config.is_none() && (is_for_another || own.exists()) { own } else { usual })
}

/// Other users may read a service's file, so an address with a password in it stays out.
fn carried_variables(app: &App, environment_file: &str) -> BTreeMap<&'static str, String> {
    let mut carried = BTreeMap::new();
    for name in CARRIED_VARIABLES.split_whitespace() {
        let Some(value) = environment::variable(name) else { continue };
        let is_address = name.to_lowercase().ends_with("_proxy") || name == "HF_ENDPOINT";
        if (is_address && value.contains('@')) || value.contains(char::is_control) {
            app.warnings.add(format!("{name} is not fit for a service's file; put it in {environment_file}"));
        } else {
            carried.insert(name, value);
        }
    }
    carried
}

impl Service {
    pub fn of(app: &App, global: &Global) -> Result<Self> {
        let serves_several = !app.config.workspaces.is_empty() && !global.names_a_workspace();
        // It keeps its name though the first of several has gone.
        let first = app.config.all_workspaces().next().filter(|_| serves_several).unwrap_or(&app.workspace.root);
        let name = format!("memsleep-{}", short_name_of(&first.canonicalize().unwrap_or_else(|_| first.clone())));
        let config = config_file_for(app, global, &name)?;
        let program = OwnProgram::find()?;
        let mut command = vec![program.path()?];
        if !serves_several {
            command.extend(["--workspace".into(), absolute_text(&app.workspace.root)?]);
        }
        command.extend(["--config".into(), absolute_text(&config)?]);
        if let Some(engine) = global.engine {
            command.extend(["--engine".into(), engine.to_string()]);
        }
        let environment_file = absolute_text(&config.with_file_name("env"))?;
        Ok(Self {
            name,
            program,
            command,
            config,
            variables: carried_variables(app, &environment_file),
            environment_file,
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
            Some("EnvironmentFile") => {
                let setting = |(name, value)| format!("Environment={}", quote(&format!("{name}={value}")));
                lines(&self.variables, setting)
                    + &format!("EnvironmentFile=-{}", self.environment_file.replace('%', "%%"))
            }
            _ => line.to_owned(),
        })
    }

    pub fn launchd_agent(&self, home: &Path, domain: Domain) -> Result<String> {
        let string = |text: &String| {
            format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
        };
        let log = absolute_text(&home.join(format!("Library/Logs/{}.log", self.name)))?;
        let template = include_str!("../../launchd/memsleep.plist").lines().filter(|line| !line.starts_with("<!--"));
        Ok(lines(template, |line| match line.trim().trim_start_matches("<string>").trim_end_matches("</string>") {
            "memsleep" => format!("  {}", string(&self.name)),
            "/Users/you/.config/memsleep/env" => format!("    {}", string(&self.environment_file)),
            "/Users/you/.cargo/bin/memsleep" => {
                lines(&self.command, |word| format!("    {}", string(word))).trim_end().to_owned()
            }
            "<key>PATH</key><string>/usr/local/bin:/usr/bin:/bin" => {
                let setting = |(name, value)| format!("    <key>{name}</key>{}", string(value));
                lines(&self.variables, setting).trim_end().to_owned()
            }
            "/Users/you/Library/Logs/memsleep.log" => line.replace(line.trim(), &string(&log)),
            "Aqua" => line.replace("Aqua", domain.session_type()),
            _ => line.to_owned(),
        }))
    }
}
