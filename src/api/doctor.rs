//! Checks a set-up without changing it, and gives a remedy for each fault.

use std::path::Path;

use anyhow::Result;
use rustix::fs::{Access, access};
use serde::Serialize;

use super::model_options::{self, ModelOption};
use super::{openclaw_dreaming, status};
use crate::agents::{NO_OWNER, OpenClawHome};
use crate::app::App;
use crate::base::{Warnings, WorkspacePath, hint_of, refused};
use crate::config::{Answerer, Embedding, Job, Role};
use crate::history::trust::unloaded::{self, Unloaded};
use crate::history::verify;
use crate::llm::{StrongModel, estimate_tokens};
use crate::recall::embedder::Fetch;
use crate::store::{Lock, LockName, Timetable};
use crate::text::{Language, count};
use crate::workspace::layout::Place;
use crate::workspace::tags::{self, Priority};
use crate::workspace::{Document, Fragment, Shape, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    Warning,
    Error,
}

crate::text::display_as_serialized!(Level);

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub level: Level,
    pub detail: String,
    pub remedy: Option<String>,
}

impl Check {
    fn passed(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, level: Level::Ok, detail: detail.into(), remedy: None }
    }

    fn warning(name: &'static str, detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { name, level: Level::Warning, detail: detail.into(), remedy: Some(remedy.into()) }
    }

    /// It passes with a remark, or fails at `level`.
    fn of(name: &'static str, level: Level, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self::passed(name, detail),
            Err(error) => Self { name, level, detail: format!("{error:#}"), remedy: Some(hint_of(&error)) },
        }
    }
}

#[derive(Serialize)]
pub struct FileRole {
    pub path: WorkspacePath,
    pub role: Role,
}

#[derive(Serialize)]
pub struct Diagnosis {
    /// No check is an error.
    pub ok: bool,
    pub checks: Vec<Check>,
    pub files: Vec<FileRole>,
    pub ways: Vec<ModelOption>,
}

pub fn doctor(app: &App) -> Diagnosis {
    let checks = all_checks(app);
    let ok = checks.iter().all(|check| check.level != Level::Error);
    Diagnosis { ok, checks, files: roles_of_files(&app.workspace), ways: model_options::all(app) }
}

fn roles_of_files(workspace: &Workspace) -> Vec<FileRole> {
    let with_role = |path: WorkspacePath| {
        let role = match workspace.role_of_path(&path) {
            Role::Page => workspace.document(&path).map_or(Role::Page, |page| workspace.role_of(&page)),
            role => role,
        };
        FileRole { path, role }
    };
    workspace.list().files.into_iter().map(|file| with_role(file.path)).collect()
}

fn all_checks(app: &App) -> Vec<Check> {
    let workspace = &app.workspace;
    let listing = workspace.list();
    let faults = Warnings::default();
    faults.extend(&listing.warnings);
    let documents = workspace.documents(&listing, |file| !file.place.is_in_archive(), &faults);
    if listing.files.is_empty() {
        faults.add("there is no MEMORY.md and no note");
    }
    let layout = workspace.layout.name();
    let root = writable(&workspace.root)
        .map(|root| format!("{root}, {}, {layout} layout", count(listing.files.len(), "memory file")));

    let mut checks = vec![Check::of("workspace", Level::Error, root)];
    for fault in faults.take() {
        checks.push(Check::warning("files", fault, "Mend the file, or check the path given with -w."));
    }
    for root in status::missing_workspaces(app) {
        let remedy = "The daemon takes it on once it is there. If it is gone, take it out of the configuration.";
        checks.push(Check::warning("workspace", format!("{root} is missing"), remedy));
    }
    checks.extend(openclaws_trust(app));
    checks.extend(exposed_secrets(workspace, &documents));
    checks.push(Check::of("store", Level::Error, verified_store(app)));
    checks.push(Check::of("store", Level::Warning, unsynced(&workspace.state_dir)));
    checks.extend(app.jobs().map(|job| Check::of("schedule", Level::Error, next_run(app, job))));
    checks.extend(app.jobs().filter_map(|job| failed_run(app, job)));
    checks.push(running_daemon(&workspace.state_dir));
    checks.extend(other_dreaming(app));
    checks.extend(missing_owner(app));
    checks.extend(status::failed_digest(app).map(|why| Check::warning("digest", why, "Try the command by hand.")));
    checks.push(working_engine(app));
    checks.extend(model_options::advice(app).into_iter().map(|way| Check::passed("at hand", way)));
    checks.extend(room_for_core(app, &documents));
    checks.extend(unanswered_questions(app));
    checks.extend(tag_checks(&documents));
    checks
}

fn exposed_secrets(workspace: &Workspace, documents: &[Document]) -> Vec<Check> {
    let remedy = "Keep it in a password manager or an environment variable, and remove it with `memsleep purge`.";
    let loaded = documents.iter().filter(|document| workspace.is_loaded(&document.path));
    let warnings =
        loaded.filter_map(|document| document.secrets_warning(workspace.role_of(document).is_always_loaded()));
    warnings.map(|warning| Check::warning("secrets", warning, remedy)).collect()
}

fn openclaws_trust(app: &App) -> Vec<Check> {
    let (history, records) = match (app.history(), app.openclaw.records(&app.workspace)) {
        (Ok(history), Ok(records)) => (history, records),
        (_, Err(error)) => return vec![Check::of("trust", Level::Error, Err(error))],
        _ => return Vec::new(),
    };
    let as_check = |file: Unloaded| {
        let way_back = Unloaded::way_back(Language::English, &file.path);
        Check::warning("trust", file.state(Language::English, &file.path), way_back)
    };
    let mut checks: Vec<Check> = unloaded::core_files(history).into_iter().map(as_check).collect();
    if records.profiles().any(|profile| app.openclaw.program(profile).is_none()) {
        let detail = "OpenClaw tracks files here and `openclaw` is not on PATH, so memsleep cannot change them";
        let remedy = "Put it on PATH, and run `memsleep service install --start` again.";
        checks.push(Check::warning("trust", detail, remedy));
    }
    checks
}

fn failed_run(app: &App, job: Job) -> Option<Check> {
    let last = app.store().ok()?.last_run(job).ok()?.filter(|last| !last.ok)?;
    let remedy = format!("Then try `memsleep --run-once {job}`.");
    Some(Check::warning("last run", format!("{job} failed: {}", last.summary), remedy))
}

fn running_daemon(state_dir: &Path) -> Check {
    if Lock::is_held(state_dir, LockName::Daemon) {
        Check::passed("daemon", "running")
    } else {
        Check::warning("daemon", "not running, so no job runs by itself", "Run `memsleep service install --start`.")
    }
}

fn other_dreaming(app: &App) -> Option<Check> {
    let detail = "OpenClaw's own dreaming is on, and rewrites MEMORY.md each night without asking";
    openclaw_dreaming::is_on(app)
        .then(|| Check { remedy: Some(openclaw_dreaming::choice(app)), ..Check::passed("dreaming", detail) })
}

fn missing_owner(app: &App) -> Option<Check> {
    let profile = OpenClawHome::active(&app.environment.machine);
    let is_lost = profile.is_connected() && !profile.has_an_owner() && app.config.digest.command.is_empty();
    is_lost.then(|| Check::warning("digest", "it reaches nobody", NO_OWNER))
}

fn working_engine(app: &App) -> Check {
    if app.config.answerer() == Some(Answerer::Llm) {
        let reached = StrongModel::of(app, 0).and_then(|model| model.probe());
        Check::of(if app.config.llm.uses_a_command() { "command" } else { "endpoint" }, Level::Error, reached)
    } else if app.config.embedding() == Embedding::Off {
        Check::passed("models", "the rules engine needs none")
    } else {
        let folder = app.model_supply().embedder_folder(Fetch::Never);
        Check::of("models", Level::Warning, folder.map(|folder| folder.display().to_string()))
    }
}

fn room_for_core(app: &App, documents: &[Document]) -> Option<Check> {
    let core = documents.iter().filter(|document| app.workspace.role_of(document) == Role::Core);
    let tokens: usize = core.map(|document| estimate_tokens(&document.text)).sum();
    let batch = app.config.llm.batch_tokens as usize;
    let is_short = app.config.answerer().is_some() && tokens * 2 > batch;
    let detail =
        format!("the core files take about {tokens} of a question's {batch} tokens, so the model may see only parts");
    let remedy = format!(
        "Shorten them, or raise `llm.batch_tokens` to {} if the model takes that.",
        (tokens * 2).next_multiple_of(1000)
    );
    is_short.then(|| Check::warning("questions", detail, remedy))
}

fn unanswered_questions(app: &App) -> Option<Check> {
    let overdue = status::overdue_questions(app).ok()?;
    Some(Check::warning("questions", status::overdue_sentence(&overdue)?, status::HOW_TO_ANSWER))
}

fn writable(folder: &Path) -> Result<String> {
    let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
    access(existing, Access::WRITE_OK).map_err(|error| {
        refused(format!("cannot write to {}: {error}", existing.display()), "Check its owner and its mode.")
    })?;
    Ok(folder.display().to_string())
}

fn verified_store(app: &App) -> Result<String> {
    let folder = writable(&app.workspace.state_dir)?;
    let verification = verify(app.store()?)?;
    if let Some(problem) = verification.problems.first() {
        return Err(refused(problem, "`memsleep verify` lists the damage; a backup of the state folder mends it."));
    }
    Ok(format!("{folder}, {} verified", count(verification.rows, "operation")))
}

fn unsynced(state_dir: &Path) -> Result<String> {
    const NAMES: [&str; 8] =
        ["dropbox", "onedrive", "google drive", "my drive", "nextcloud", "icloud", "mobile documents", "cloudstorage"];
    const MARKS: [&str; 4] = [".stfolder", ".dropbox.cache", ".nextcloudsync.log", ".sync"];
    let is_synced = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        NAMES.iter().any(|known| name.starts_with(known)) || MARKS.iter().any(|mark| folder.join(mark).exists())
    };
    match state_dir.ancestors().find(is_synced) {
        Some(folder) => Err(refused(
            format!("it is in the synced folder {}, and syncing can damage a database", folder.display()),
            "Move the state folder out of it, and set `state_dir` to its new place.",
        )),
        None => Ok("not in a synced folder".into()),
    }
}

fn next_run(app: &App, job: Job) -> Result<String> {
    let App { config, clock, .. } = app;
    let timetable = Timetable::load(app.store()?, job, &config.schedule, clock.now())?;
    Ok(match timetable.next_run(&config.schedule, clock) {
        Some(next) => format!("{job} is next due at {}", clock.local(next)),
        None => format!("{job} is off"),
    })
}

fn tag_checks(documents: &[Document]) -> Vec<Check> {
    let core = documents.iter().filter(|document| document.place == Place::Core);
    let lines = core.flat_map(|core| &core.fragments).filter(|line| line.shape != Shape::Code);
    let ambiguous: Vec<Check> = lines.filter_map(ambiguous_tag).take(20).collect();
    if ambiguous.is_empty() { vec![Check::passed("tags", "none is ambiguous")] } else { ambiguous }
}

fn ambiguous_tag(line: &Fragment) -> Option<Check> {
    let warn = |fault: &str, remedy: &str| {
        Some(Check::warning("tags", format!("the tag at {}:{} {fault}", line.path, line.line()), remedy))
    };
    match &line.tag {
        None if tags::looks_tagged(&line.text) && line.is_ticked.is_none() => {
            warn("is not read as a retention tag, so the line never expires", "If it is one, start a bullet with it.")
        }
        Some(tag) if tag.priority != Priority::P0 && tag.date.or(tag.expires).is_none() => {
            warn("has no date, so expire only suggests", "Write it like [P1][2026-01-05].")
        }
        _ => None,
    }
}
