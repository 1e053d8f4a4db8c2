//! `context` and `capture`. An agent runs them on every turn, and may drop the turn if one fails, so as hooks they don't.

use std::io::{IsTerminal, Read};

use anyhow::Result;
use clap::CommandFactory;

use super::args::{Cli, Global};
use super::hook_input::HookInput;
use super::output::{Output, lines};
use super::{choosing, environment};
use crate::actions::{capture, context};
use crate::agents::{Agent, ClaudeCodeHome};
use crate::history::Channel;
use crate::problem::usage;
use crate::recall::Searcher;
use crate::site::Site;

pub fn context(global: &Global, out: Output, message: Option<String>) -> Result<()> {
    run(global, out, message, |site, input| {
        let found = context::context(&site, &mut Searcher::default(), input.prompt(), input.conversation())?;
        out.show(&site, &found, || found.context.clone())
    })
}

pub fn capture(global: &Global, out: Output, message: Option<String>, is_dry_run: bool) -> Result<()> {
    run(global, out, message, |mut site, input| {
        site.is_preview |= is_dry_run;
        let captured = capture::capture(&site, &input.users_turn()?, is_dry_run)?;
        // An agent may add what its hook prints to the conversation.
        out.show(&site, &captured, || match captured.saved.as_slice() {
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
    work: impl FnOnce(Site, &HookInput) -> Result<()>,
) -> Result<()> {
    if let Some(message) = message.filter(|message| message != "-") {
        return work(environment::site_to_change(global, Channel::Cli)?, &HookInput::of_text(message));
    }
    if std::io::stdin().is_terminal() {
        return Err(usage("there is no message", "Give it in quotes, or on standard input."));
    }
    let mut bytes = Vec::new();
    let read = std::io::stdin().read_to_end(&mut bytes);
    let input = HookInput::of_bytes(&bytes);
    let global = Global { hook_folder: input.folder(), ..global.clone() };
    if has_no_memory(&global) {
        return Ok(());
    }
    let site = read.map_err(Into::into).and_then(|_| environment::site_to_change(&global, Channel::Cli));
    match site.and_then(|site| work(site, &input)) {
        Err(error) if input.is_an_event() || !out.is_json => {
            out.fail(&error);
            Ok(())
        }
        result => result,
    }
}

/// Claude Code's memory is turned off, or it has none for this project.
fn has_no_memory(global: &Global) -> bool {
    let machine = environment::machine(global);
    let is_missing = || choosing::by_flags(global, &machine).is_some_and(|choice| !choice.root.exists());
    global.agent == Some(Agent::ClaudeCode) && (ClaudeCodeHome::of(&machine).withholds_memory() || is_missing())
}
