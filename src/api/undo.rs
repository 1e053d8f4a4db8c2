//! `audit`, `verify`, `undo` and `rollback`.

use anyhow::Result;
use serde::Serialize;

use super::results::{Done, Operations};
use crate::app::App;
use crate::base::WorkspacePath;
use crate::history::{Edit, Operation, Point, Record, Verification, Writer, audit, plan_rollback, plan_undo, verify};
use crate::review::edits::diff_of;
use crate::review::follow_history;
use crate::workspace::Workspace;

/// The last operations, newest first, with outside edits up to now.
pub fn audit(app: &App, how_many: u32) -> Result<Operations> {
    if !app.is_preview {
        app.writer()?;
    }
    Ok(Operations { operations: audit::last(app.store()?, how_many)? })
}

#[derive(Serialize)]
pub struct Verified {
    pub ok: bool,
    #[serde(flatten)]
    pub found: Verification,
}

pub fn verify_history(app: &App) -> Result<Verified> {
    verify(app.store()?).map(|found| Verified { ok: found.problems.is_empty(), found })
}

pub fn undo(app: &App, how_many: usize) -> Result<Done> {
    go_back(app, |_| plan_undo(&app.workspace, app.store()?, how_many)).map(Done::from)
}

/// Commits an operation that takes others back, together with what that means for their suggestions.
fn go_back(app: &App, plan: impl Fn(&Writer) -> Result<Operation>) -> Result<Record> {
    let writer = app.writer()?;
    let record = writer.commit_with(|_| plan(&writer), |record| follow_history(writer.history, &record.detail))?;
    app.sync_reports_or_warn(&writer);
    Ok(record)
}

#[derive(Serialize)]
pub struct RolledBack {
    pub files: Vec<FileDiff>,
    pub operation: Option<Record>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct FileDiff {
    pub path: WorkspacePath,
    /// `restored`, `removed` or `edited`.
    pub change: &'static str,
    /// Masked lines, each after its `-` or `+`.
    pub diff: Vec<String>,
}

/// `confirm` is shown the record that it would return to, and what would change, if anything.
pub fn rollback(
    app: &App,
    when: &str,
    folder: &str,
    confirm: impl FnOnce(&Record, &[FileDiff]) -> Result<bool>,
) -> Result<RolledBack> {
    let writer = app.writer()?;
    let point = Point::parse(when, &app.clock).record(app.store()?, &app.clock)?;
    let folder = app.workspace.relative(folder);
    if !app.workspace.exists(&folder) {
        app.warnings.add(format!("{folder} does not exist now; check --path if you expected a change"));
    }
    let edits = plan_rollback(&writer, &point, &folder)?.edits;
    drop(writer);
    let files: Vec<FileDiff> = edits.into_iter().map(|edit| file_diff(&app.workspace, edit)).collect();
    let goes_ahead = !files.is_empty() && confirm(&point, &files)?;
    let operation = goes_ahead.then(|| go_back(app, |writer| plan_rollback(writer, &point, &folder))).transpose()?;
    Ok(RolledBack { files, operation })
}

fn file_diff(workspace: &Workspace, edit: Edit) -> FileDiff {
    let change = match (&edit.before, &edit.after) {
        (None, _) => "restored",
        (_, None) => "removed",
        _ => "edited",
    };
    let old = workspace.decode(&edit.path, edit.before.as_deref()).ok();
    let new = workspace.decode(&edit.path, edit.after.as_deref()).ok();
    FileDiff { path: edit.path, change, diff: old.zip(new).map(|(old, new)| diff_of(&old, &new)).unwrap_or_default() }
}
