//! `audit`, `verify`, `undo` and `rollback`.

use std::num::NonZeroUsize;
use std::str::FromStr;

use anyhow::Result;
use serde::Serialize;

use super::results::{Done, Operations};
use super::review::settle;
use crate::app::App;
use crate::base::{WorkspacePath, refused};
use crate::history::{
    Edit, History, Operation, Point, Record, Reversal, Verification, Writer, audit, last_changes, plan_rollback,
    plan_undo, standing_changes, verify,
};
use crate::review::edits::diff_of;
use crate::review::{Suggestion, find_suggestion, follow_history, reversal_of};
use crate::store::{OperationKind, Status, Store};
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

/// What `undo` is to take back.
#[derive(Clone, Debug)]
pub enum Undoing {
    /// So many of memsleep's last changes.
    Last(NonZeroUsize),
    /// An operation, or a suggestion that was accepted or rejected.
    Id(String),
}

impl FromStr for Undoing {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        const SHORTEST_ID: usize = 6;
        if typed.len() >= SHORTEST_ID {
            return Ok(Self::Id(typed.trim().to_lowercase()));
        }
        typed.parse().map(Self::Last).map_err(|_| "give a number of 1 or more, or an id")
    }
}

pub fn undo(app: &App, wanted: &Undoing) -> Result<Done> {
    if let Undoing::Id(id) = wanted
        && let Some(item) = rejection_to_undo(app, id)
    {
        return settle(app, |settler| settler.reopen(item)).map(Done::from);
    }
    let plan = |writer: &Writer| {
        let history = writer.history;
        let reversals: Vec<Reversal> = match wanted {
            Undoing::Id(id) => vec![reversal_by_id(history, id)?],
            Undoing::Last(count) => {
                let records = last_changes(history.store, count.get())?;
                records.into_iter().map(|record| reversal_of(history, record, None)).collect::<Result<_>>()?
            }
        };
        plan_undo(&app.workspace, &reversals)
    };
    go_back(app, plan).map(Done::from)
}

/// Only the owner reopens what the owner may have refused. What the autopilot did, once undone, stays undone.
fn rejection_to_undo(app: &App, id: &str) -> Option<Suggestion> {
    let item = find_suggestion(app.store().ok()?, id).ok()?;
    (app.channel.is_the_owners() && item.status == Status::Rejected && item.by_autopilot().is_none()).then_some(item)
}

fn reversal_by_id(history: History, id: &str) -> Result<Reversal> {
    let item = find_suggestion(history.store, id).ok().filter(|item| item.status == Status::Accepted);
    let is_meant = |record: &Record| match &item {
        Some(item) => record.kind == OperationKind::Accept && record.detail.accepted.contains(&item.id),
        None => *record.id == *id,
    };
    // An earlier format did not note what it takes to part one suggestion from the others.
    let can_be_parted = |record: &Record| {
        item.as_ref().is_none_or(|item| item.acceptance.is_some() || record.detail.accepted.len() == 1)
    };
    let record =
        standing_changes(history.store)?.into_iter().find(is_meant).filter(can_be_parted).ok_or_else(|| {
            refused(
                format!("there is no change `{id}` to undo"),
                "It may be undone already. `memsleep audit` lists the operations.",
            )
        })?;
    reversal_of(history, record, item.as_ref().map(|item| &item.id))
}

/// Whether it is that of a suggestion or of an operation.
pub fn knows_id(store: &Store, id: &str) -> bool {
    find_suggestion(store, id).is_ok() || matches!(store.audit_row_with_id(&id.to_lowercase().into()), Ok(Some(_)))
}

/// Commits an operation that takes others back, together with what that means for their suggestions.
pub(super) fn go_back(app: &App, plan: impl Fn(&Writer) -> Result<Operation>) -> Result<Record> {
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
    let (point, edits) = rollback_edits(app, when, folder)?;
    let folder = app.workspace.relative(folder);
    let files: Vec<FileDiff> = edits.into_iter().map(|edit| file_diff(&app.workspace, edit)).collect();
    let goes_ahead = !files.is_empty() && confirm(&point, &files)?;
    let operation = goes_ahead.then(|| go_back(app, |writer| plan_rollback(writer, &point, &folder))).transpose()?;
    Ok(RolledBack { files, operation })
}

/// The record that a rollback would return to, and its edits.
pub(super) fn rollback_edits(app: &App, when: &str, folder: &str) -> Result<(Record, Vec<Edit>)> {
    let writer = app.writer()?;
    let point = Point::parse(when, &app.clock).record(app.store()?, &app.clock)?;
    let folder = app.workspace.relative(folder);
    if !app.workspace.exists(&folder) {
        app.warnings.add(format!("{folder} does not exist now; check --path if you expected a change"));
    }
    let edits = plan_rollback(&writer, &point, &folder)?.edits;
    Ok((point, edits))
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
