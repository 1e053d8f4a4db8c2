//! Checks a set-up without changing it, and gives a remedy for each fault.

use std::path::Path;

use anyhow::Result;
use rustix::fs::{Access, access};
use serde::Serialize;

use super::schedule::Slot;
use crate::config::{Engine, Job};
use crate::models::{self, Chat, EMBEDDER, Fetch};
use crate::problem::{hint_of, refused};
use crate::site::Site;
use crate::store::{Lock, LockName};
use crate::text::count;
use crate::workspace::{Document, Place, Role, Shape, WorkspacePath, tags};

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

/// A check that passes with a remark, or fails at `level`.
fn check(name: &'static str, level: Level, result: Result<String>) -> Check {
    match result {
        Ok(detail) => Check { name, level: Level::Ok, detail, remedy: None },
        Err(error) => Check { name, level, detail: format!("{error:#}"), remedy: Some(hint_of(&error)) },
    }
}

#[derive(Serialize)]
pub struct File {
    pub path: WorkspacePath,
    pub role: Role,
}

/// Every memory file with its role.
pub fn files(site: &Site) -> Vec<File> {
    let roles = &site.workspace.roles;
    let with_role = |path: WorkspacePath| {
        let role = match roles.of_path(&path) {
            Role::Page => site.workspace.document(&path).map_or(Role::Page, |page| roles.of(&page)),
            role => role,
        };
        File { path, role }
    };
    site.workspace.list().files.into_iter().map(|file| with_role(file.path)).collect()
}

pub fn doctor(site: &Site) -> Vec<Check> {
    let listing = site.workspace.list();
    let mut warnings = listing.warnings.clone();
    let documents = site.workspace.documents(
        &listing,
        |path| !matches!(path.place(), Place::Archived(_) | Place::Retired),
        &mut warnings,
    );
    let mut checks = vec![check(
        "workspace",
        Level::Error,
        writable(&site.workspace.root).map(|root| format!("{root}, {}", count(listing.files.len(), "memory file"))),
    )];
    warnings.extend(listing.files.is_empty().then(|| "there is no MEMORY.md and no note".to_owned()));
    checks.extend(warnings.into_iter().map(|warning| {
        check("files", Level::Warning, Err(refused(warning, "Mend the file, or check the path given with -w.")))
    }));
    let loaded = documents.iter().filter(|document| site.workspace.roles.of(document).is_always_loaded());
    checks.extend(loaded.filter_map(Document::secrets_warning).map(|warning| {
        let remedy = "Keep it in a password manager or an environment variable, and remove it with `memsleep purge`.";
        check("secrets", Level::Warning, Err(refused(warning, remedy)))
    }));
    checks.push(check("store", Level::Error, store(site)));
    checks.push(check("store", Level::Warning, unsynced(&site.workspace.state_dir)));
    checks.extend(Job::ALL.map(|job| check("schedule", Level::Error, schedule(site, job))));
    let failed = Job::ALL
        .into_iter()
        .filter_map(|job| Some((job, crate::jobs::last_run(site, job).ok()?.filter(|last| !last.ok)?)));
    checks.extend(failed.map(|(job, last)| {
        check(
            "last run",
            Level::Warning,
            Err(refused(format!("{job} failed: {}", last.summary), format!("Then try `memsleep --run-once {job}`."))),
        )
    }));
    let is_running = Lock::is_held(&site.workspace.state_dir, LockName::Daemon).then(|| "running".to_owned());
    checks.push(check(
        "daemon",
        Level::Warning,
        is_running.ok_or_else(|| refused("not running, so no job runs by itself", "Run `memsleep service install`.")),
    ));
    match site.config.engine() {
        Engine::Rules => checks.push(check("models", Level::Ok, Ok("the rules engine needs none".into()))),
        Engine::Local => checks.push(check(
            "models",
            Level::Warning,
            models::ready(site, &EMBEDDER, Fetch::Never).map(|folder| folder.display().to_string()),
        )),
        Engine::Llm => checks.push(check(
            "endpoint",
            Level::Error,
            Chat::new(site, 0).and_then(|chat| chat.probe()).map(|()| "answers".into()),
        )),
    }
    let ambiguous: Vec<Check> =
        documents.iter().filter(|document| document.place() == Place::Core).flat_map(ambiguous_tags).collect();
    checks.extend(ambiguous.is_empty().then(|| check("tags", Level::Ok, Ok("none is ambiguous".into()))));
    checks.extend(ambiguous);
    checks
}

fn writable(folder: &Path) -> Result<String> {
    let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
    access(existing, Access::WRITE_OK).map_err(|error| {
        refused(format!("cannot write to {}: {error}", existing.display()), "Check its owner and its mode.")
    })?;
    Ok(folder.display().to_string())
}

fn store(site: &Site) -> Result<String> {
    let (folder, verdict) = (writable(&site.workspace.state_dir)?, crate::history::verify(site.store()?)?);
    match verdict.problems.first() {
        Some(problem) => {
            Err(refused(problem, "`memsleep verify` lists the damage; a backup of the state folder mends it."))
        }
        None => Ok(format!("{folder}, {} verified", count(verdict.rows, "operation"))),
    }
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

fn schedule(site: &Site, job: Job) -> Result<String> {
    let next = Slot::load(site, job)?.next(site, job);
    Ok(next.map_or_else(|| format!("{job} is off"), |next| format!("{job} is next due at {}", site.local(next))))
}

fn ambiguous_tags(core: &Document) -> Vec<Check> {
    let lines = core.fragments.iter().filter(|line| line.shape != Shape::Code).filter_map(|line| {
        let (fault, remedy) = match &line.tag {
            None if tags::looks_tagged(&line.text) && line.is_ticked.is_none() => {
                ("is not read as a retention tag, so the line never expires", "If it is one, start a bullet with it.")
            }
            Some(tag) if tag.priority != tags::Priority::P0 && tag.date.or(tag.expires).is_none() => {
                ("has no date, so expire only suggests", "Write it like [P1][2026-01-05].")
            }
            _ => return None,
        };
        Some(check(
            "tags",
            Level::Warning,
            Err(refused(format!("the tag at {}:{} {fault}", line.path, line.line()), remedy)),
        ))
    });
    lines.take(20).collect()
}
