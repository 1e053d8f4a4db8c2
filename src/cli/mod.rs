//! The command line. Only this layer prints, reads the environment and picks exit codes.

mod args;
mod environment;
mod history;
mod init;
mod knowledge;
mod memory;
mod output;
mod progress;
mod purge;
mod review;
mod run;
mod service;
mod stats;
mod status;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::daemon::step::{self, Order};
use crate::history::Writer;
use crate::problem::usage;
use crate::site::Channel;
use args::{Cli, Command};
use output::Output;

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") => {
            let text = error.to_string();
            let message = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            return Output { is_json: true }.fail(&usage(message, "`memsleep --help` shows the usage."));
        }
        Err(error) => error.exit(),
    };
    progress::start_logging();
    let out = Output { is_json: cli.global.json };
    dispatch(cli, out).map_or_else(|error| out.fail(&error), |()| ExitCode::SUCCESS)
}

fn dispatch(Cli { command, run, global }: Cli, out: Output) -> Result<()> {
    let command = match (command, run.run_once) {
        (Some(_), Some(_)) => return Err(usage("--run-once cannot go with a command", "Give one of the two.")),
        (None, Some(jobs)) => return run::once(environment::site(&global, Channel::Cli)?, out, jobs, &run),
        (None, None) if global.now.is_some() => {
            return Err(usage("the daemon runs on the real clock", "Leave --now out, or add --run-once."));
        }
        (None, None) => {
            return crate::daemon::run(environment::site(&global, Channel::Daemon)?, || environment::config(&global));
        }
        (Some(Command::Init { dir }), _) => return init::init(&global, out, dir),
        (Some(Command::Mcp), _) => return crate::mcp::serve(environment::site(&global, Channel::Mcp)?),
        (Some(Command::Completions { shell }), _) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "memsleep", &mut script);
            return output::print(&String::from_utf8_lossy(&script));
        }
        (Some(Command::DaemonStep), _) => {
            let order: Order = serde_json::from_reader(std::io::stdin())?;
            let site = environment::site_with(&global, order.config, Channel::Daemon)?;
            return output::print(&serde_json::to_string(&step::perform(&site, order.step))?);
        }
        (Some(command), _) => command,
    };
    let mut site = environment::site(&global, Channel::Cli)?;
    site.is_preview |= matches!(command, Command::Doctor | Command::Verify);
    let site = &site;
    if matches!(command, Command::Index | Command::Tags | Command::Stats | Command::Forget { .. }) {
        Writer::glance(site);
    }
    match command {
        Command::Review { kind, limit } => review::review(site, out, kind, limit),
        Command::Accept { which, text } => {
            review::answer(site, out, &which, crate::actions::review::Answer::Accept(text.as_deref()))
        }
        Command::Reject { which } => review::answer(site, out, &which, crate::actions::review::Answer::Reject),
        Command::Audit { count } => history::audit(site, out, count),
        Command::Verify => history::verify(site, out),
        Command::Undo { count } => out.operation(site, &crate::actions::back::undo(site, count.get())?),
        Command::Rollback { when, path, yes } => {
            history::rollback(site, out, &when.join(" "), &path.unwrap_or_default(), yes)
        }
        Command::Restore { target } => out.operation(site, &crate::actions::restore::restore(site, &target)?),
        Command::Remember(args) => memory::remember(site, out, args),
        Command::Recall(args) => memory::recall(site, out, &args),
        Command::Context { message } => memory::context(site, out, message),
        Command::Forget { query, yes } => memory::forget(site, out, &query, yes),
        Command::Purge { yes } => purge::purge(site, out, yes),
        Command::Index => memory::index(site, out),
        Command::Entity(command) => knowledge::entity(site, out, command),
        Command::Tags => stats::tags(site, out),
        Command::Edges { name } => knowledge::edges(site, out, &name),
        Command::Graph { format } => knowledge::graph(site, Output { is_json: out.is_json || format == "json" }),
        Command::Stats => stats::stats(site, out),
        Command::Tasks { correction } => knowledge::tasks(site, out, correction),
        Command::Status => status::status(site, out),
        Command::Doctor => status::doctor(site, out),
        Command::Service { action, manager } => service::service(site, &global, out, action, manager),
        Command::Init { .. } | Command::Mcp | Command::Completions { .. } | Command::DaemonStep => {
            unreachable!("handled above")
        }
    }
}
