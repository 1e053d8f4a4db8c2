//! `audit`, `undo` and `rollback`.

use anyhow::Result;
use serde::Serialize;

use crate::edits::diff_of;
use crate::history::{Edit, Operation, Point, Record, Writer, audit, plan_rollback, plan_undo};
use crate::layout::WorkspacePath;
use crate::review::follow_history;
use crate::site::Site;
use crate::workspace::Workspace;

/// The last operations, newest first, with outside edits up to now.
pub fn audit(site: &Site, how_many: u32) -> Result<Vec<Record>> {
    if !site.is_preview {
        site.writer()?;
    }
    audit::last(site.store()?, how_many)
}

pub fn undo(site: &Site, how_many: usize) -> Result<Record> {
    go_back(site, |_| plan_undo(&site.workspace, site.store()?, how_many))
}

pub fn rollback(site: &Site, to: &Record, folder: &str) -> Result<Record> {
    go_back(site, |writer| plan_rollback(writer, to, &site.workspace.relative(folder)))
}

/// Commits an operation that takes others back, together with what that means for their suggestions.
fn go_back(site: &Site, plan: impl Fn(&Writer) -> Result<Operation>) -> Result<Record> {
    let writer = site.writer()?;
    let record = writer.commit_with(|_| plan(&writer), |record| follow_history(writer.history, &record.detail))?;
    site.sync_reports_or_warn(&writer);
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

pub fn preview_rollback(site: &Site, when: &str, folder: &str) -> Result<RollbackPreview> {
    let writer = site.writer()?;
    let point = Point::parse(when, &site.clock).record(site.store()?, &site.clock)?;
    let folder = site.workspace.relative(folder);
    if !site.workspace.exists(&folder) {
        site.warnings.add(format!("{folder} does not exist now; check --path if you expected a change"));
    }
    let edits = plan_rollback(&writer, &point, &folder)?.edits;
    Ok(RollbackPreview { point, files: edits.into_iter().map(|edit| file_diff(&site.workspace, edit)).collect() })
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
