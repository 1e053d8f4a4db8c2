//! purge: the one command that destroys. It takes a secret out of memory and out of all that memsleep has kept.
//!
//! Each step leaves a store that verifies, and a second run does what the first did not get to.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use walkdir::WalkDir;

use crate::app::App;
use crate::base::{WorkspacePath, usage};
use crate::history::purge::{self, Traces};
use crate::history::{Edit, Operation, PURGED, Record, Secret, disk};
use crate::store::{LockName, OperationKind};
use crate::text::{count, encoding};

use crate::workspace::markdown::split_lines;
use crate::workspace::{MAX_FILE_BYTES, Workspace};

/// Fewer characters stand in too many harmless places.
const SHORTEST: usize = 4;

pub fn secret(typed: &str) -> Result<Secret> {
    let text = typed.trim();
    if text.chars().count() < SHORTEST || text.contains('\n') || PURGED.contains(text) {
        return Err(usage(
            format!("the secret must be one line of {SHORTEST} or more characters, and no part of `{PURGED}`"),
            "Run `memsleep purge` and type it, or pipe it in. Purge a key of several lines one line at a time.",
        ));
    }
    Secret::new(text).map_err(|_| usage("that is too long for one secret", "Purge it one part at a time."))
}

/// A memory file that has the secret.
#[derive(Serialize)]
pub struct Holder {
    pub path: WorkspacePath,
    pub lines: Vec<usize>,
}

/// Where a secret is.
#[derive(Serialize)]
pub struct Places {
    pub files: Vec<Holder>,
    /// Reports, and other tools' dreams.
    pub derived: Vec<WorkspacePath>,
    pub stored_texts: usize,
    pub suggestions: usize,
    /// Files of the workspace that are not memsleep's to change.
    pub left: Vec<WorkspacePath>,
}

#[derive(Serialize)]
pub struct Purged {
    #[serde(flatten)]
    pub places: Places,
    pub operations: Vec<Record>,
}

impl Places {
    pub fn has_none_of_ours(&self) -> bool {
        self.files.is_empty() && self.derived.is_empty() && self.stored_texts + self.suggestions == 0
    }
}

pub fn preview(app: &App, secret: &Secret) -> Result<Places> {
    let workspace = &app.workspace;
    let _writer = app.writer()?;
    let traces = Traces::find(app.store()?, secret)?;
    let holder = |edit: Edit| {
        let text = encoding::decode(&edit.before.unwrap_or_default()).map(|file| file.text).unwrap_or_default();
        let line_at = |start: usize| split_lines(&text[..text.ceil_char_boundary(start + 1)]).count();
        let mut lines: Vec<usize> = secret.places(&text).iter().map(|place| line_at(place.start)).collect();
        lines.dedup();
        Holder { path: edit.path, lines }
    };
    let files: Vec<Holder> = edits(workspace, secret)?.into_iter().map(holder).collect();
    for place in files.iter().filter_map(|file| workspace.place_of_guest(&file.path)) {
        app.warnings.add(format!("that includes the project's own {}", place.display()));
    }
    if workspace.list().files.iter().any(|file| secret.is_in_name(&file.path)) {
        app.warnings
            .add("a file has it in its name, which stays; rename the file, though the history keeps the old name");
    }
    let others = files_with(workspace, secret, |path| files.iter().all(|file| file.path != *path));
    let (derived, left) = others.into_iter().partition(|path| is_derived(workspace, path));
    Ok(Places { files, derived, stored_texts: traces.texts.len(), suggestions: traces.suggestions.len(), left })
}

pub fn purge(app: &App, secret: &Secret) -> Result<Vec<Record>> {
    let workspace = &app.workspace;
    // A running job has read the secret, and could write it down again.
    let _job = app.lock(LockName::Job)?;
    let writer = app.writer()?;
    let mut records = Vec::new();
    if !edits(workspace, secret)?.is_empty() {
        records.push(writer.commit(|_| {
            let edits = edits(workspace, secret)?;
            let summary = format!("purged a secret from {}", count(edits.len(), "file"));
            Ok(Operation::new(OperationKind::Purge, summary, edits))
        })?);
    }
    app.delete_index()?;
    app.served().delete();
    records.extend(purge::from_store(&writer, secret)?);
    for path in files_with(workspace, secret, |path| is_derived(workspace, path)) {
        let place = workspace.resolve(&path)?;
        if let Some(clean) = disk::read(&place)?.and_then(|bytes| secret.taken_from(&bytes)) {
            disk::write_whole(&place, &clean)?;
        }
    }
    app.sync_reports_or_warn(&writer);
    if workspace.exists(".git") {
        app.warnings.add("the workspace is a git repository, whose commits were not searched");
    }
    Ok(records)
}

fn edits(workspace: &Workspace, secret: &Secret) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for file in workspace.list().files {
        let before = workspace.read(&file.path)?;
        if let Some(after) = before.as_deref().and_then(|bytes| secret.taken_from(bytes)) {
            edits.push(Edit::new(file.path, before, Some(after)));
        }
    }
    Ok(edits)
}

fn is_derived(workspace: &Workspace, path: &WorkspacePath) -> bool {
    path.is_under(&workspace.layout.reports_folder()) || workspace.layout.is_dreamt(path)
}

/// The wanted files under the workspace that have the secret, apart from the state folder and git's.
fn files_with(
    workspace: &Workspace,
    secret: &Secret,
    is_wanted: impl Fn(&WorkspacePath) -> bool,
) -> Vec<WorkspacePath> {
    let root = &workspace.root;
    // In a repository the reports are inside the state folder.
    let reports = root.join(workspace.layout.reports_folder());
    let is_state = |place: &Path| {
        place.starts_with(&workspace.state_dir) && !place.starts_with(&reports) && !reports.starts_with(place)
    };
    let is_searched = |place: &Path| !is_state(place) && !place.ends_with(".git");
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| is_searched(entry.path()));
    let is_readable =
        |entry: &walkdir::DirEntry| entry.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES);
    let has_it = |place: &Path| std::fs::read(place).is_ok_and(|bytes| secret.taken_from(&bytes).is_some());
    let as_holder = |entry: walkdir::DirEntry| {
        let path: WorkspacePath = entry.path().strip_prefix(root).ok()?.to_str()?.into();
        (is_wanted(&path) && has_it(entry.path())).then_some(path)
    };
    entries.flatten().filter(is_readable).filter_map(as_holder).collect()
}
