//! `init`: finds or makes a workspace, and writes a configuration.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::Global;
use super::output::{Output, lines};
use super::service::download_notice;
use super::workspace_choice::{self, WorkspaceChoice};
use super::{environment, run};
use crate::agents::{ClaudeCodeHome, FoundWorkspace, Machine, find_all};
use crate::api::init::{FirstLook, Initialized, first_look, first_report, start_history};
use crate::api::run::{SENDING_CODE, start_sending_code};
use crate::api::{config_file, model_options};
use crate::app::App;
use crate::base::{explain, usage};
use crate::config::{Config, LayoutName};
use crate::history::Channel;
use crate::jobs::Plan;
use crate::jobs::tidy::Overview;
use crate::text::{count, one_line};
use crate::workspace::layout::is_a_workspace;

pub fn init(global: &Global, out: Output, dir: Option<PathBuf>, takes_all: bool) -> Result<()> {
    let no_home = || usage("there is no home folder", "Set HOME, or pass -w and -c.");
    let file = environment::config_path(global).ok_or_else(no_home)?;
    let config = if file.exists() {
        environment::config(global)?
    } else {
        Config { engine: global.engine, ..Config::default() }
    };
    let machine = environment::machine(global);
    let found = find_all(&machine);
    let choice =
        dir.map(WorkspaceChoice::at).or_else(|| choose(global, &config, &machine, &found)).ok_or_else(no_home)?;
    let is_new = !is_a_workspace(&choice.root);
    std::fs::create_dir_all(&choice.root).map_err(|error| {
        let message = format!("cannot make the folder {}: {error}", choice.root.display());
        usage(message, "Give a folder that you may write to.")
    })?;
    let mut app = environment::app_at(&choice, global, config, Channel::Cli)?;
    let root = app.workspace.root.clone();
    let has_written = config_file::write(&file, &root)?;
    if takes_all {
        // Its history must be tied to it before others are listed.
        app.store()?;
        app = take_all(global, &file, choice, &found, &app)?;
    }
    start_history(&app, is_new)?;
    let is_a_repository = app.workspace.layout.name() == LayoutName::Repository;
    if is_a_repository && !out.is_json {
        start_sending_code(&app)?;
    }
    if is_a_repository && global.workspace.is_none() {
        add_project(global, &file, &app)?;
    } else if !has_written && !app.config.names_workspace(&root) {
        let remedy = "pass -w, or run `memsleep init --all` to add it";
        app.warnings.add(format!("{} does not name this workspace; {remedy}", file.display()));
    }
    let done = Initialized {
        workspace: root.display().to_string(),
        layout: app.workspace.layout.name(),
        created: is_new,
        found,
        config: file.display().to_string(),
        config_written: has_written,
        first_look: first_look(&app)?,
        ways: model_options::all(&app),
    };
    out.show(&app, &done, || account_of(&done, &app))
}

/// Whoever runs `init` in a repository wants the daemon to look after it, and after Claude Code's memory of it.
fn add_project(global: &Global, file: &Path, app: &App) -> Result<()> {
    let (root, machine, config) = (&app.workspace.root, &app.environment.machine, environment::config(global)?);
    let memory = ClaudeCodeHome::of(machine).memory_here().canonicalize().ok();
    let mut roots: Vec<PathBuf> =
        [root.clone()].into_iter().chain(memory.filter(|_| machine.here.starts_with(root))).collect();
    roots.retain(|root| !config.names_workspace(root));
    if !roots.is_empty() {
        config_file::add_workspaces(file, &roots)?;
    }
    app.warnings
        .extend(roots.iter().map(|root| format!("added {} to `workspaces` in {}", root.display(), file.display())));
    Ok(())
}

fn account_of(done: &Initialized, app: &App) -> String {
    let Initialized {
        workspace, layout, config, found, first_look: FirstLook { reflect, drift, tidy, expire }, ..
    } = done;
    let on_workspace = if done.created { "Made a workspace" } else { "Found a workspace" };
    let on_config =
        if done.config_written { "Wrote its configuration" } else { "Kept the configuration that was there" };
    let mut text = format!("{on_workspace}: {workspace} ({layout})\n{on_config}: {config}\n");
    text += &others_found(app, found);
    text += &lines(reflect.iter().chain(drift), |outcome| format!("\n{}", run::summary(app, outcome).trim_end()));
    text += "\n";
    if let Plan::Tidy { files } = &tidy.plan {
        text += &lines(files.iter().filter(|file| file.before != file.after), what_tidy_would_do);
    }
    text += &format!("What the first expire would move:\n{}\n", run::summary(app, expire));
    text + &next_steps(app, found) + &download_notice(app)
}

/// Unlike for other commands, the current folder comes before the configured one. The last choice is a new folder.
fn choose(global: &Global, config: &Config, machine: &Machine, found: &[FoundWorkspace]) -> Option<WorkspaceChoice> {
    let new_folder = || Some(environment::xdg("XDG_DATA_HOME", ".local/share")?.join("memsleep/workspace"));
    workspace_choice::by_flags(global, machine)
        .or_else(|| workspace_choice::repository_here(machine))
        .or_else(|| workspace_choice::here(machine))
        .or_else(|| workspace_choice::workspace(global, config, machine))
        .or_else(|| found.first().cloned().map(WorkspaceChoice::from))
        .or_else(|| new_folder().map(WorkspaceChoice::at))
}

/// Adds the chosen workspace and all that were found to the configuration, and opens the chosen one anew.
fn take_all(global: &Global, file: &Path, choice: WorkspaceChoice, found: &[FoundWorkspace], app: &App) -> Result<App> {
    let config = environment::config(global)?;
    let mut roots = vec![app.workspace.root.clone()];
    roots.extend(found.iter().map(|other| other.root.clone()).filter(|root| *root != app.workspace.root));
    roots.retain(|root| !config.names_workspace(root));
    if !roots.is_empty() {
        config_file::add_workspaces(file, &roots)?;
    }
    let config = environment::config(global)?;
    let chosen = environment::app_at(&choice, global, config.clone(), Channel::Cli)?;
    for other in found.iter().filter(|other| other.root != chosen.workspace.root) {
        let app = environment::app_at(&other.clone().into(), global, config.clone(), Channel::Cli);
        if let Err(error) = app.and_then(|app| start_history(&app, false).and_then(|()| first_report(&app))) {
            chosen.warnings.add(format!("{}: {}", other.root.display(), explain(&error)));
        }
    }
    Ok(chosen)
}

fn others_found(app: &App, found: &[FoundWorkspace]) -> String {
    let others: Vec<&FoundWorkspace> = found.iter().filter(|other| other.root != app.workspace.root).collect();
    if others.is_empty() {
        return String::new();
    }
    let listed = lines(&others, |other| format!("  {} ({})", one_line(&other.root.to_string_lossy()), other.layout));
    let advice = if others.iter().all(|other| app.config.names_workspace(&other.root)) {
        "Each has its own reports, and `memsleep -w DIR review` lists its suggestions. One service looks after all."
    } else {
        "`memsleep init --all` has one daemon look after all of them."
    };
    format!("Also found {}:\n{listed}{advice}\n", count(others.len(), "other workspace"))
}

fn what_tidy_would_do(Overview { path, before, after, unseen_lines, .. }: &Overview) -> String {
    let state = match unseen_lines {
        0 => format!("{path} has {} lines, and all of them go into every conversation.", before.lines),
        _ => format!("Your agent may never see the last {unseen_lines} of the {} lines of {path}.", before.lines),
    };
    let offer = if after.lines < before.lines {
        format!("to {} lines", after.lines)
    } else {
        format!("from {} characters to {}", before.chars, after.chars)
    };
    format!("{state}\n`memsleep --run-once tidy` offers to bring it {offer}, and loses none.\n")
}

fn on_strong_models(app: &App) -> String {
    let advice = model_options::advice(app);
    if advice.is_empty() {
        return String::new();
    }
    let offer = "No note leaves this machine now. A strong model finds far more, for about 12,000 tokens a night.\n\
                 To use one without an API key, add to the configuration:";
    format!("{offer}\n{}\n", lines(&advice, |way| format!("  {way}")))
}

fn next_steps(app: &App, found: &[FoundWorkspace]) -> String {
    let owner = found.iter().find(|own| own.root == app.workspace.root).map(|own| own.layout);
    let service = "`memsleep service install --start` runs the jobs every night.";
    match owner {
        _ if app.workspace.layout.name() == LayoutName::Repository => {
            let lend = "`memsleep connect claude-code` or `memsleep connect codex` borrows that agent's model, which finds far more.\nThen ";
            format!("{SENDING_CODE}Next: {}{service}\n", if app.config.answerer().is_none() { lend } else { "" })
        }
        Some(agent @ (LayoutName::Openclaw | LayoutName::ClaudeCode)) => {
            format!("Next: `memsleep connect {agent}` borrows its model, which finds far more. Then {service}\n")
        }
        _ => format!("{}Next: {service}\n", on_strong_models(app)),
    }
}
