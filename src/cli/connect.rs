//! `connect`.

use anyhow::Result;
use serde_json::json;

use super::args::{Connect, Global};
use super::environment::{self, absolute_text};
use super::output::{self, Output, lines};
use crate::agents::{Agent, ClaudeCodeHome, Connecting, FileChange, OpenClawHome};
use crate::base::usage;

pub fn connect(global: &Global, out: Output, args: &Connect) -> Result<()> {
    environment::home().ok_or_else(|| usage("there is no home folder", "Set HOME."))?;
    let machine = environment::machine(global);
    let (openclaw, claude) = (OpenClawHome::active(&machine), ClaudeCodeHome::of(&machine));
    let (home, mut changes) = match (args.agent, args.remove) {
        (Agent::Openclaw, false) => (&openclaw.folder, openclaw.connecting(&request(global, args)?)?),
        (Agent::Openclaw, true) => (&openclaw.folder, openclaw.disconnecting()?),
        (Agent::ClaudeCode, false) => (&claude.folder, claude.connecting(&request(global, args)?)?),
        (Agent::ClaudeCode, true) => (&claude.folder, claude.disconnecting()),
    };
    changes.retain(FileChange::is_needed);
    if !args.dry_run {
        changes.iter().try_for_each(|change| change.make(home))?;
    }
    if !out.is_json {
        return output::print(&account_of(&changes, args));
    }
    let as_json =
        |change: &FileChange| json!({"path": change.path.to_string_lossy(), "removed": change.text.is_none()});
    let value = json!({
        "agent": args.agent, "connected": !args.remove, "capture": args.capture, "dry_run": args.dry_run,
        "changes": changes.iter().map(as_json).collect::<Vec<_>>(), "warnings": [],
    });
    output::print(&format!("{value}\n"))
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

fn account_of(changes: &[FileChange], args: &Connect) -> String {
    let verb = |change: &FileChange| match (args.dry_run, change.text.is_some()) {
        (false, true) => "Wrote",
        (false, false) => "Removed",
        (true, true) => "Would write",
        (true, false) => "Would remove",
    };
    let files = lines(changes, |change| format!("{} {}", verb(change), change.path.display()));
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
