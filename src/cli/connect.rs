//! `connect`.

use anyhow::Result;

use super::args::{Connect, Global};
use super::environment::{self, absolute_text};
use super::output::{Output, lines};
use crate::agents::{Agent, Connecting};
use crate::api::connect::ChangedFile;
use crate::base::usage;

pub fn connect(global: &Global, out: Output, args: &Connect) -> Result<()> {
    environment::home().ok_or_else(|| usage("there is no home folder", "Set HOME."))?;
    let request = (!args.remove).then(|| request(global, args)).transpose()?;
    let done = crate::api::connect::connect(&environment::machine(global), args.agent, request.as_ref(), args.dry_run)?;
    out.show_with(Vec::new(), &done, || account_of(&done.changes, args))
}

/// An agent that runs as a service has neither our PATH nor our XDG variables, so every path is spelled out.
fn request(global: &Global, args: &Connect) -> Result<Connecting> {
    environment::config(global)?;
    let mut command = vec![absolute_text(&std::env::current_exe()?)?];
    if let Some(file) = environment::config_file(global).filter(|file| file.exists()) {
        command.extend(["--config".into(), absolute_text(&file)?]);
    }
    if let Some(missing) = global.workspace.as_ref().filter(|root| !root.is_dir()) {
        return Err(usage(
            format!("there is no workspace {}", missing.display()),
            "Leave -w out to use the agent's own.",
        ));
    }
    let workspace = global.workspace.as_deref().map(absolute_text).transpose()?;
    Ok(Connecting { command, workspace, captures: args.capture })
}

fn account_of(changes: &[ChangedFile], args: &Connect) -> String {
    let verb = |change: &ChangedFile| match (args.dry_run, !change.removed) {
        (false, true) => "Wrote",
        (false, false) => "Removed",
        (true, true) => "Would write",
        (true, false) => "Would remove",
    };
    let files = lines(changes, |change| format!("{} {}", verb(change), change.path));
    let (name, next) = match args.agent {
        Agent::Openclaw => ("OpenClaw", "If its gateway is running, `openclaw gateway restart` makes sure of it."),
        Agent::ClaudeCode => ("Claude Code", "That counts from its next session on."),
    };
    let outcome = match (changes.is_empty(), args.remove) {
        (true, true) => format!("{name} is not connected.\n"),
        (true, false) => format!("{name} is connected already.\n"),
        _ if args.dry_run => String::new(),
        (false, true) => format!("{name} is no longer connected. {next}\n"),
        (false, false) => {
            let capture = if args.capture { "on" } else { "off; `--capture` turns it on" };
            let review = "To review from the chat, ask it what memsleep found.";
            format!("{name} is connected. {next}\nAuto-save is {capture}. {review}\n")
        }
    };
    files + &outcome
}
