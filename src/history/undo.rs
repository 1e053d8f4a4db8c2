//! Plans an undo: memsleep's own last changes are taken back, and later outside edits stay.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::operation::{Change, Edit, Operation, Record};
use super::{audit, patch, texts};
use crate::base::{WorkspacePath, refused};
use crate::store::{OperationKind, Store};
use crate::text::count;
use crate::workspace::Workspace;

/// Reverses our last `how_many` changes that have not been undone yet.
pub fn plan_undo(workspace: &Workspace, store: &Store, how_many: usize) -> Result<Operation> {
    let records = last_changes(store, how_many)?;
    let mut edits: BTreeMap<WorkspacePath, Edit> = BTreeMap::new();
    for record in &records {
        for change in &record.changes {
            let mut edit = match edits.remove(&change.path) {
                Some(edit) => edit,
                None => {
                    let bytes = workspace.read(&change.path)?;
                    Edit::new(change.path.clone(), bytes.clone(), bytes)
                }
            };
            edit.after = without_change(store, record, change, edit.after)?;
            edits.insert(change.path.clone(), edit);
        }
    }
    let names: Vec<String> = records.iter().map(|record| format!("{} {}", record.kind, record.id)).collect();
    let summary = format!("undid {}", names.join(", "));
    let mut operation = Operation::reversing(&records, OperationKind::Undo, summary, edits.into_values().collect());
    operation.detail.undone = records.iter().map(|record| record.seq).collect();
    Ok(operation)
}

/// Newest first.
fn last_changes(store: &Store, how_many: usize) -> Result<Vec<Record>> {
    let mut records = audit::records_of(store.undoable_audit_rows()?)?;
    let undone: HashSet<i64> = records.iter().flat_map(|record| record.detail.undone.iter().copied()).collect();
    records.retain(|record| record.kind != OperationKind::Undo && !undone.contains(&record.seq));
    if records.len() < how_many {
        let message = match records.len() {
            0 => "there is no change by memsleep to undo".to_owned(),
            left => format!("memsleep has only {} to undo", count(left, "change")),
        };
        return Err(refused(
            message,
            "`memsleep audit` lists the history, and `rollback` also takes back outside edits.",
        ));
    }
    records.truncate(how_many);
    Ok(records)
}

/// A file's present bytes with one change taken back. `None` means no file.
fn without_change(store: &Store, record: &Record, change: &Change, now: Option<Vec<u8>>) -> Result<Option<Vec<u8>>> {
    let before = texts::get_file(store, change.before.as_ref())?;
    let after = texts::get_file(store, change.after.as_ref())?;
    if now == after || now == before {
        return Ok(before);
    }
    let patched = after.zip(now).and_then(|(after, now)| patch::reverse(&before.unwrap_or_default(), &after, &now));
    if patched.is_none() {
        return Err(refused(
            format!("cannot undo {} ({}): a later edit of {} overlaps it", record.id, record.summary, change.path),
            "Nothing was changed. Edit the file by hand, or use `memsleep rollback`, which takes back that edit too.",
        ));
    }
    Ok(patched)
}
