//! The history to look at: each operation with its diff, the size of the main file over time, and a rollback's preview.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;

use super::paging::Window;
use super::undo;
use crate::app::App;
use crate::base::{Fingerprint, OperationId, TextHash, refused};
use crate::history::{
    Change, Edit, FileHistory, Point, Record, audit, plan_rollback, standing_changes, texts, verify_chain,
};
use crate::review::edits::WordDiff;
use crate::store::OperationKind;
use crate::text::encoding;
use crate::workspace::Workspace;

const OPERATIONS: usize = 15;
const VERSIONS_MEASURED: usize = 40;

/// How much of an operation is shown.
#[derive(Clone, Copy)]
struct Extent {
    files: usize,
    lines: usize,
    /// Whether the archive's side of a change is shown too.
    has_the_archive: bool,
}

const IN_A_LIST: Extent = Extent { files: 2, lines: 6, has_the_archive: false };
const ALONE: Extent = Extent { files: 40, lines: 1000, has_the_archive: true };

pub struct Timeline {
    /// Newest first.
    pub events: Vec<Event>,
    pub window: Window,
    /// The characters of the main file, oldest first.
    pub sizes: Vec<(Timestamp, usize)>,
    /// What is wrong with the chain. The stored texts are left to `verify`.
    pub damage: Vec<String>,
}

pub struct Event {
    pub record: Record,
    /// Those of its first files.
    pub diffs: Vec<WordDiff>,
    pub can_be_undone: bool,
}

pub fn timeline(app: &App, from: usize) -> Result<Timeline> {
    app.record_outside_edits();
    let store = app.store()?;
    let window = Window::new(from, OPERATIONS, store.last_audit_seq()? as usize);
    let records = audit::page(store, window.from, window.size)?;
    let core = app.workspace.core_path();
    let size_of = |(at, bytes): (Timestamp, Vec<u8>)| Some((at, encoding::decode(&bytes).ok()?.text.chars().count()));
    let sizes = FileHistory::of(store, &core)?.versions(VERSIONS_MEASURED).into_iter().filter_map(size_of).collect();
    Ok(Timeline { events: events_of(app, records, IN_A_LIST)?, window, sizes, damage: verify_chain(store)?.problems })
}

pub fn event(app: &App, id: &OperationId) -> Result<Event> {
    let record = Point::Operation(id.clone()).record(app.store()?, &app.clock)?;
    Ok(events_of(app, vec![record], ALONE)?.remove(0))
}

fn events_of(app: &App, records: Vec<Record>, extent: Extent) -> Result<Vec<Event>> {
    let standing: HashSet<i64> = standing_changes(app.store()?)?.into_iter().map(|record| record.seq).collect();
    let event_of = |record: Record| {
        let mut changes: Vec<&Change> =
            record.changes.iter().filter(|_| record.kind != OperationKind::Baseline).collect();
        changes.retain(|change| extent.has_the_archive || !app.workspace.place_of(&change.path).is_in_archive());
        changes.sort_by_key(|change| app.workspace.place_of(&change.path).is_in_archive());
        let diff_of = |change: &Change| {
            diff_of_change(app, change, extent).inspect_err(|error| app.warnings.add(error.to_string()))
        };
        let diffs = changes.into_iter().take(extent.files).flat_map(diff_of).collect();
        Event { can_be_undone: standing.contains(&record.seq), diffs, record }
    };
    Ok(records.into_iter().map(event_of).collect())
}

fn diff_of_change(app: &App, change: &Change, extent: Extent) -> Result<WordDiff> {
    let text_of = |hash: &Option<TextHash>| texts::get_file(app.store()?, hash.as_ref());
    let edit = Edit::new(change.path.clone(), text_of(&change.before)?, text_of(&change.after)?);
    diff_of_edit(&app.workspace, &edit, extent.lines)
}

fn diff_of_edit(workspace: &Workspace, edit: &Edit, most_lines: usize) -> Result<WordDiff> {
    let old = workspace.decode(&edit.path, edit.before.as_deref())?;
    Ok(WordDiff::between(&old, &workspace.decode(&edit.path, edit.after.as_deref())?, most_lines))
}

pub struct RollbackPreview {
    pub point: Record,
    /// Those of the first files.
    pub diffs: Vec<WordDiff>,
    pub files: usize,
    pub fingerprint: Fingerprint,
}

pub fn preview_rollback(app: &App, when: &str, folder: &str) -> Result<RollbackPreview> {
    let (point, mut edits) = undo::rollback_edits(app, when, folder)?;
    let fingerprint = fingerprint_of(&edits);
    edits.sort_by_key(|edit| !app.workspace.is_loaded(&edit.path));
    let diffs = edits.iter().take(ALONE.files).flat_map(|edit| diff_of_edit(&app.workspace, edit, 60)).collect();
    Ok(RollbackPreview { point, diffs, files: edits.len(), fingerprint })
}

/// Rolls back, provided that this does just what was `seen` in the preview.
pub fn roll_back(app: &App, when: &str, folder: &str, seen: &Fingerprint) -> Result<Record> {
    let point = Point::parse(when, &app.clock).record(app.store()?, &app.clock)?;
    undo::go_back(app, |writer| {
        let operation = plan_rollback(writer, &point, &app.workspace.relative(folder))?;
        if operation.edits.is_empty() || fingerprint_of(&operation.edits) != *seen {
            return Err(refused("memory has changed since the preview", "Nothing was rolled back. Look at it again."));
        }
        Ok(operation)
    })
}

fn fingerprint_of(edits: &[Edit]) -> Fingerprint {
    let hash = |bytes: &Option<Vec<u8>>| bytes.as_deref().map(TextHash::of).unwrap_or_default().to_string();
    let parts: Vec<String> =
        edits.iter().flat_map(|edit| [edit.path.to_string(), hash(&edit.before), hash(&edit.after)]).collect();
    Fingerprint::of(parts.iter().map(String::as_str))
}
