//! `connect`.

use std::path::Path;

use anyhow::Result;

use super::args::{Connect, Global};
use super::environment::{self, absolute_text};
use super::output::{self, Output, lines};
use super::own_program::OwnProgram;
use crate::agents::{Agent, Connecting, Machine, NO_OWNER, OpenClawHome};
use crate::api::connect::{ChangedFile, Connected, OwnConfig, tokens_of_a_night};
use crate::api::run::{SENDING_CODE, start_sending_code};
use crate::app::App;
use crate::base::usage;
use crate::config::{Answerer, Config};
use crate::history::Channel;
use crate::store::reload;
use crate::text::one_line;

pub fn connect(global: &Global, out: Output, args: &Connect) -> Result<()> {
    let no_home = || usage("there is no home folder", "Set HOME.");
    let file = environment::home().and(environment::config_path(global)).ok_or_else(no_home)?;
    let machine = environment::machine(global);
    let app = environment::app(&Global { agent: Some(args.agent), ..global.clone() }, Channel::Cli).ok();
    let mut own =
        OwnConfig { file: &file, workspace: app.as_ref().map(|app| app.workspace.root.as_path()), autopilot: None };
    let program = OwnProgram::find()?;
    let request = (!args.remove).then(|| request(global, args, &program, &file)).transpose()?;
    if request.is_some() {
        let config = environment::config(global)?;
        out.print_unless_json(&what_is_sent(args, &config, &machine, app.as_ref()))?;
        if let Some(app) = app.as_ref().filter(|app| app.workspace.project.is_some() && !args.no_model && !out.is_json)
        {
            output::print(SENDING_CODE)?;
            if !args.dry_run {
                app.with_companion().try_for_each(start_sending_code)?;
            }
        }
        own.autopilot = answer_on_the_autopilot(args, &config, out)?;
        if !args.dry_run {
            program.keep()?;
        }
    }
    let done = crate::api::connect::connect(&machine, args.agent, request.as_ref(), &own, args.dry_run)?;
    if !args.dry_run && !done.changes.is_empty() {
        for app in app.into_iter().chain(environment::all_apps(global, Channel::Cli).unwrap_or_default()) {
            reload::ask(&app.workspace.state_dir)?;
        }
    }
    out.show_with(Vec::new(), &done, || account_of(&done, &machine))
}

fn what_is_sent(args: &Connect, config: &Config, machine: &Machine, app: Option<&App>) -> String {
    if config.answerer() == Some(Answerer::Llm) {
        return "The nights keep using the model that `llm` names in the configuration.\n".to_owned();
    }
    if args.no_model {
        return "Its model is not borrowed. Without a model, the nights find next to nothing.\n".to_owned();
    }
    if args.agent == Agent::Codex && config.answerer() == Some(Answerer::Agent) {
        return "The questions keep waiting for your other agent, as the configuration has `engine: agent`.\n"
            .to_owned();
    }
    let (when, receiver) = match args.agent {
        Agent::Openclaw => {
            let name = OpenClawHome::active(machine).default_model().map(|name| format!(" ({})", one_line(&name)));
            ("Each night", format!("the provider of each agent's own model{}", name.unwrap_or_default()))
        }
        Agent::Codex => ("Each night", "Codex's model, by `codex exec`".to_owned()),
        Agent::ClaudeCode => ("When you run /memsleep:answer", "Claude Code's model at Anthropic".to_owned()),
    };
    let typed = if args.capture { "what you typed to the agent, " } else { "" };
    format!(
        "{when}, {typed}new notes and long-term memory go to {receiver}, with secrets masked.\n\
        That takes about {} tokens a night from its allowance. `--no-model` declines.\n",
        tokens_of_a_night(app)
    )
}

fn answer_on_the_autopilot(args: &Connect, config: &Config, out: Output) -> Result<Option<bool>> {
    if args.autopilot || args.no_autopilot {
        return Ok(Some(args.autopilot));
    }
    let question = "The autopilot applies low-risk findings once a second look on a later night agrees, which takes about half as\n\
        many tokens again. A digest tells you of each change, and you can undo it. Turn it on?";
    let is_open = out.can_ask() && !args.dry_run && !args.no_model && !config.review.autopilot;
    is_open.then(|| out.goes_ahead(false, question)).transpose()
}

/// An agent that runs as a service has neither our PATH nor our XDG variables, so every path is spelled out.
fn request(global: &Global, args: &Connect, program: &OwnProgram, config_file: &Path) -> Result<Connecting> {
    let command = vec![program.path()?, "--config".into(), absolute_text(config_file)?];
    if let Some(missing) = global.workspace.as_ref().filter(|root| !root.is_dir()) {
        return Err(usage(
            format!("there is no workspace {}", missing.display()),
            "Leave -w out to use the agent's own.",
        ));
    }
    let workspace = global.workspace.as_deref().map(absolute_text).transpose()?;
    Ok(Connecting { command, workspace, captures: args.capture, lends_model: !args.no_model })
}

fn account_of(done: &Connected, machine: &Machine) -> String {
    let verb = |change: &ChangedFile| match (done.dry_run, !change.removed) {
        (false, true) => "Wrote",
        (false, false) => "Removed",
        (true, true) => "Would write",
        (true, false) => "Would remove",
    };
    let files = lines(&done.changes, |change| format!("{} {}", verb(change), change.path));
    let (name, next) = match done.agent {
        Agent::Openclaw if !done.connected && OpenClawHome::active(machine).package_folder().is_some() => {
            ("OpenClaw", "Its plugin runs the nights until `openclaw plugins uninstall memsleep`.")
        }
        Agent::Openclaw => ("OpenClaw", "If its gateway is running, `openclaw gateway restart` makes sure of it."),
        Agent::Codex if done.connected => {
            ("Codex", "It runs the hooks once you have trusted them: start it, and type /hooks.")
        }
        Agent::Codex => ("Codex", "That counts from its next session on."),
        Agent::ClaudeCode => ("Claude Code", "That counts from its next session on."),
    };
    let outcome = match (done.changes.is_empty(), done.connected) {
        (true, false) => format!("{name} is not connected.\n"),
        (true, true) => format!("{name} is connected already.\n"),
        _ if done.dry_run => String::new(),
        (false, false) => format!("{name} is no longer connected. {next}\n"),
        (false, true) => format!("{name} is connected. {next}\n{}", what_to_expect(done, machine)),
    };
    files + &outcome
}

fn what_to_expect(done: &Connected, machine: &Machine) -> String {
    let state = |is_on: bool, flag: &str| if is_on { "on".to_owned() } else { format!("off (`{flag}` turns it on)") };
    let digest = match done.agent {
        Agent::Codex => "A conversation starts with the digest, and `memsleep review` lists what needs you.",
        Agent::ClaudeCode => "A conversation starts with the digest, and /memsleep:review lists what needs you.",
        Agent::Openclaw if OpenClawHome::active(machine).has_an_owner() => {
            "The digest comes to your private chat, with the lines that changed, and /memsleep lists what needs you."
        }
        Agent::Openclaw => NO_OWNER,
    };
    format!(
        "The autopilot is {}. Auto-save is {}.\n{digest}\n",
        state(done.autopilot, "--autopilot"),
        state(done.capture, "--capture")
    )
}
