//! `audit`, `undo` and `rollback`.

use anyhow::Result;
use serde::Serialize;

use crate::app::App;
use crate::base::WorkspacePath;
use crate::history::{Edit, Operation, Point, Record, Writer, audit, plan_rollback, plan_undo};
use crate::review::edits::diff_of;
use crate::review::follow_history;
use crate::workspace::Workspace;

/// The last operations, newest first, with outside edits up to now.
pub fn audit(app: &App, how_many: u32) -> Result<Vec<Record>> {
    if !app.is_preview {
        app.writer()?;
    }
    audit::last(app.store()?, how_many)
}

pub fn undo(app: &App, how_many: usize) -> Result<Record> {
    go_back(app, |_| plan_undo(&app.workspace, app.store()?, how_many))
}

pub fn rollback(app: &App, to: &Record, folder: &str) -> Result<Record> {
    go_back(app, |writer| plan_rollback(writer, to, &app.workspace.relative(folder)))
}

/// Commits an operation that takes others back, together with what that means for their suggestions.
fn go_back(app: &App, plan: impl Fn(&Writer) -> Result<Operation>) -> Result<Record> {
    let writer = app.writer()?;
    let record = writer.commit_with(|_| plan(&writer), |record| follow_history(writer.history, &record.detail))?;
    app.sync_reports_or_warn(&writer);
    Ok(record)
}

pub struct RollbackPreview {
    /// The record that it would return to.
    pub point: Record,
    pub files: Vec<FileDiff>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct FileDiff {
    pub path: WorkspacePath,
    /// `restored`, `removed` or `edited`.
    pub change: &'static str,
    /// Masked lines, each after its `-` or `+`.
    pub diff: Vec<String>,
}

pub fn preview_rollback(app: &App, when: &str, folder: &str) -> Result<RollbackPreview> {
    let writer = app.writer()?;
    let point = Point::parse(when, &app.clock).record(app.store()?, &app.clock)?;
    let folder = app.workspace.relative(folder);
    if !app.workspace.exists(&folder) {
        app.warnings.add(format!("{folder} does not exist now; check --path if you expected a change"));
    }
    let edits = plan_rollback(&writer, &point, &folder)?.edits;
    Ok(RollbackPreview { point, files: edits.into_iter().map(|edit| file_diff(&app.workspace, edit)).collect() })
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
