//! Reads the arguments, and hands each command to its function.

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use super::args::{Cli, Command, EntityCommand, Global, Jobs, Which};
use super::output::{self, Output};
use super::read::read;
use super::{
    claude_hooks, connect, digest, environment, history, hooks, init, knowledge, memory, progress, purge, questions,
    review, run, service, serving, stats, status,
};
use crate::api::questions::QuestionFilter;
use crate::api::restore::restore;
use crate::api::review::Decision;
use crate::api::undo::{Undoing, undo};
use crate::app::App;
use crate::base::usage;
use crate::daemon::{WorkOrder, perform};
use crate::history::Channel;
use crate::mcp::list_tools;

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && hooks::is_called_as_one() => {
            error.print().ok();
            return ExitCode::SUCCESS;
        }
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

fn dispatch(Cli { command, run, mut global }: Cli, out: Output) -> Result<()> {
    global.is_about_code =
        matches!(command, Some(Command::Check { .. } | Command::Init { .. })) || run.run_once == Some(Jobs::Drift);
    match (command, run.run_once) {
        (Some(_), Some(_)) => Err(usage("--run-once cannot go with a command", "Give one of the two.")),
        (Some(command), None) => run_command(command, &global, out),
        (None, Some(jobs)) => run::once(&environment::app_to_change(&global, Channel::Cli)?, out, jobs, &run),
        (None, None) if global.now.is_some() => {
            Err(usage("the daemon runs on the real clock", "Leave --now out, or add --run-once."))
        }
        (None, None) => match &run.launchd_log {
            Some(log) => serving::daemon_under_launchd(&global, log),
            None => serving::daemon(&global, None),
        },
    }
}

fn run_command(command: Command, global: &Global, out: Output) -> Result<()> {
    let app = || environment::app(global, Channel::Cli);
    let app_to_inspect = || -> Result<App> {
        let mut app = app()?;
        app.is_preview = true;
        Ok(app)
    };
    let app_to_change = || environment::app_to_change(global, Channel::Cli);
    let app_to_answer = |which: &Which| environment::app_to_answer(global, which.ids.first());
    let all_apps = || environment::all_apps(global, Channel::Cli);
    let app_up_to_date = || app().inspect(App::record_outside_edits);
    match command {
        Command::Review { kind, limit, all: false } => review::review(&app()?, out, kind, limit),
        Command::Review { kind, limit, all: true } => review::review_all(&all_apps()?, out, kind, limit),
        Command::Digest { dry_run, deliver } => digest::tell(global, out, dry_run, deliver),
        Command::Chat => digest::chat(global, out),
        Command::Welcome => digest::welcome(global, out),
        Command::PluginDaemon => serving::daemon_of_the_plugin(global),
        Command::Hook => claude_hooks::run(global, out),
        Command::Accept { which, text } => {
            review::answer_chosen(&app_to_answer(&which)?, out, &which, Decision::Accept(text.as_deref()))
        }
        Command::Reject { which } => review::answer_chosen(&app_to_answer(&which)?, out, &which, Decision::Reject),
        Command::Questions { id, limit, page } => {
            questions::questions(&app_to_inspect()?, out, QuestionFilter { id: id.as_deref(), limit, page })
        }
        Command::Answer { id, failed: false } => questions::answer(&app()?, out, &id),
        Command::Answer { id, failed: true } => questions::failed(&app()?, out, &id),
        Command::Read(args) if args.dry_run => read(&app_to_inspect()?, out, args),
        Command::Read(args) => read(&app_to_change()?, out, args),
        Command::Audit { count } => history::audit(&app()?, out, count),
        Command::Verify => history::verify_history(&app_to_inspect()?, out),
        Command::Undo { what } => {
            let id = if let Undoing::Id(id) = &what { Some(id) } else { None };
            environment::app_to_answer(global, id).and_then(|app| out.operation(&app, &undo(&app, &what)?))
        }
        Command::Rollback { when, path, yes } => {
            history::rollback(&app_to_change()?, out, &when.join(" "), &path.unwrap_or_default(), yes)
        }
        Command::Restore { target } => app_to_change().and_then(|app| out.operation(&app, &restore(&app, &target)?)),
        Command::Remember(args) => memory::remember(&app_to_change()?, out, args),
        Command::Recall(args) => memory::recall(&app()?, out, &args),
        Command::Context { message } => hooks::context(global, out, message),
        Command::Capture { message, dry_run } => hooks::capture(global, out, message, dry_run),
        Command::Forget { query, similar, yes } => {
            memory::forget(&app_to_change().inspect(App::record_outside_edits)?, out, &query, similar, yes)
        }
        Command::Purge { yes } => purge::purge(global, &app_to_change()?, out, yes),
        Command::Index => memory::index(&app_up_to_date()?, out),
        Command::Entity(command @ EntityCommand::Add { .. }) => knowledge::entity(&app_to_change()?, out, command),
        Command::Entity(command) => knowledge::entity(&app()?, out, command),
        Command::Tags => stats::tags(&app_up_to_date()?, out),
        Command::Edges { name } => knowledge::edges(&app()?, out, &name),
        Command::Graph { format } => knowledge::graph(&app()?, Output { is_json: out.is_json || format == "json" }),
        Command::Stats => stats::stats(&app_up_to_date()?, out),
        Command::Tasks { correction } => knowledge::tasks(&app()?, out, correction),
        Command::Status { all: false } => status::status(&app()?, out),
        Command::Status { all: true } => status::status_of_all(&all_apps()?, out),
        Command::Check { format } => status::check(&app_to_inspect()?, out, format),
        Command::Ui { port, no_open, example } => serving::ui(global, out, port, !no_open, example),
        Command::Doctor => status::doctor(&app_to_inspect()?, out),
        Command::Service { action, manager, start } => service::service(global, out, action, manager, start),
        Command::Init { dir, all } => init::init(global, out, dir, all),
        Command::Connect(args) => connect::connect(global, out, &args),
        Command::Mcp { list: false } => serving::mcp(global),
        Command::Mcp { list: true } => {
            output::print(&serde_json::to_string(&list_tools(&environment::config(global)?))?)
        }
        Command::Completions { shell } => print_completions(shell),
        Command::DaemonStep => work_for_the_daemon(global),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "memsleep", &mut script);
    output::print(&String::from_utf8_lossy(&script))
}

fn work_for_the_daemon(global: &Global) -> Result<()> {
    let WorkOrder { work, config, roots } = serde_json::from_reader(std::io::stdin())?;
    let app = environment::app_with(global, config, Channel::Daemon)?;
    output::print(&serde_json::to_string(&perform(&app, work, &roots))?)
}
