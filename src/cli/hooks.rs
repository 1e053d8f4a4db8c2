//! `context` and `capture`. An agent runs them on every turn, and may drop the turn if one fails, so as hooks they don't.

use std::io::{IsTerminal, Read};

use anyhow::Result;
use clap::CommandFactory;

use super::args::{Cli, Global};
use super::hook_input::HookInput;
use super::output::{Output, lines};
use super::{environment, workspace_choice};
use crate::agents::{Agent, ClaudeCodeHome};
use crate::api::{capture, context};
use crate::app::App;
use crate::base::usage;
use crate::history::Channel;
use crate::recall::Searcher;

pub fn context(global: &Global, out: Output, message: Option<String>) -> Result<()> {
    run(global, out, message, true, |app, input| {
        let found = context::context(&app, &mut Searcher::default(), input.prompt(), input.conversation())?;
        out.show(&app, &found, || found.context.clone())
    })
}

pub fn capture(global: &Global, out: Output, message: Option<String>, is_dry_run: bool) -> Result<()> {
    run(global, out, message, false, |mut app, input| {
        app.is_preview |= is_dry_run;
        let captured = capture::capture(&app, &input.users_turn()?, is_dry_run)?;
        // An agent may add what its hook prints to the conversation.
        out.show(&app, &captured, || match captured.saved.as_slice() {
            _ if input.is_an_event() => String::new(),
            [] => "Nothing new and lasting was said.\n".into(),
            saved => lines(saved, ToString::to_string),
        })
    })
}

/// Whether a command line that cannot be parsed is a hook's.
pub fn is_called_as_one() -> bool {
    let words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let program = Cli::command();
    let command = words.iter().skip(1).find(|word| program.find_subcommand(word).is_some());
    command.is_some_and(|word| ["context", "capture"].contains(&word.as_str()))
        && !words.contains(&"--json".to_owned())
        && !std::io::stdin().is_terminal()
}

/// A hook has its message on standard input. A program that asks for JSON about plain text is none, and is told of errors
/// by the exit code.
fn run(
    global: &Global,
    out: Output,
    message: Option<String>,
    only_reads: bool,
    work: impl FnOnce(App, &HookInput) -> Result<()>,
) -> Result<()> {
    if let Some(message) = message.filter(|message| message != "-") {
        return work(environment::app_to_change(global, Channel::Cli)?, &HookInput::of_text(message));
    }
    if std::io::stdin().is_terminal() {
        return Err(usage("there is no message", "Give it in quotes, or on standard input."));
    }
    let mut bytes = Vec::new();
    let read = std::io::stdin().read_to_end(&mut bytes);
    let input = HookInput::of_bytes(&bytes);
    let global = Global { hook_folder: input.folder(), only_reads, ..global.clone() };
    if has_no_memory(&global) {
        return Ok(());
    }
    let app = read.map_err(Into::into).and_then(|_| environment::app_to_change(&global, Channel::Cli));
    match app.and_then(|app| work(app, &input)) {
        Err(error) if input.is_an_event() || !out.is_json => {
            out.fail(&error);
            Ok(())
        }
        result => result,
    }
}

/// A coding agent's memory is turned off, or it has none for this project.
pub fn has_no_memory(global: &Global) -> bool {
    let machine = environment::machine(global);
    let is_missing = || workspace_choice::by_flags(global, &machine).is_some_and(|choice| !choice.root.exists());
    match global.agent {
        Some(Agent::ClaudeCode) => ClaudeCodeHome::of(&machine).withholds_memory() || is_missing(),
        Some(Agent::Codex) => is_missing(),
        _ => false,
    }
}
