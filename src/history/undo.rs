//! Plans an undo: memsleep's own last changes are taken back, and later outside edits stay.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::operation::{Change, Edit, Operation, Record};
use super::{audit, patch, texts};
use crate::base::{TextHash, WorkspacePath, refused};
use crate::store::{OperationKind, Store};
use crate::text::count;
use crate::workspace::Workspace;
use crate::workspace::layout::Place;

/// A change of ours, or a part of one, that is to be taken back.
pub struct Reversal {
    /// Its `accepted` has only the suggestions of that part.
    pub record: Record,
    /// The files without the change, and with it.
    pub edits: Vec<Edit>,
    /// Nothing of the operation is left after it.
    pub is_whole: bool,
}

impl Reversal {
    pub fn of(store: &Store, record: Record) -> Result<Self> {
        let bytes = |hash: &Option<TextHash>| texts::get_file(store, hash.as_ref());
        let edit_of =
            |change: &Change| Ok(Edit::new(change.path.clone(), bytes(&change.before)?, bytes(&change.after)?));
        Ok(Self { edits: record.changes.iter().map(edit_of).collect::<Result<_>>()?, record, is_whole: true })
    }

    fn name(&self) -> String {
        let Record { kind, id, detail, .. } = &self.record;
        if self.is_whole {
            return format!("{kind} {id}");
        }
        format!("{} of {kind} {id}", detail.accepted.iter().map(|id| &**id).collect::<Vec<&str>>().join(", "))
    }
}

/// Takes back some changes, which are newest first.
pub fn plan_undo(workspace: &Workspace, reversals: &[Reversal]) -> Result<Operation> {
    let mut edits: BTreeMap<WorkspacePath, Edit> = BTreeMap::new();
    for Reversal { record, edits: changes, .. } in reversals {
        for change in changes {
            let mut edit = match edits.remove(&change.path) {
                Some(edit) => edit,
                None => {
                    let bytes = workspace.read(&change.path)?;
                    Edit::new(change.path.clone(), bytes.clone(), bytes)
                }
            };
            edit.after = match without_change(record, change, edit.after.clone()) {
                // Nothing reads the retired lines, so a spare copy there does no harm.
                Err(_)
                    if record.kind == OperationKind::Accept && workspace.place_of(&change.path) == Place::Retired =>
                {
                    edit.after
                }
                taken_back => taken_back?,
            };
            edits.insert(change.path.clone(), edit);
        }
    }
    let summary = format!("undid {}", reversals.iter().map(Reversal::name).collect::<Vec<String>>().join(", "));
    let records = reversals.iter().map(|reversal| &reversal.record);
    let mut operation = Operation::reversing(records, OperationKind::Undo, summary, edits.into_values().collect());
    let whole = reversals.iter().filter(|reversal| reversal.is_whole);
    operation.detail.undone = whole.map(|reversal| reversal.record.seq).collect();
    Ok(operation)
}

/// Our changes that have not been undone, newest first.
pub fn standing_changes(store: &Store) -> Result<Vec<Record>> {
    let mut records = audit::records_of(store.undoable_audit_rows()?)?;
    let undone: HashSet<i64> = records.iter().flat_map(|record| record.detail.undone.iter().copied()).collect();
    records.retain(|record| record.kind != OperationKind::Undo && !undone.contains(&record.seq));
    Ok(records)
}

/// The last few of those.
pub fn last_changes(store: &Store, how_many: usize) -> Result<Vec<Record>> {
    let mut records = standing_changes(store)?;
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
fn without_change(record: &Record, change: &Edit, now: Option<Vec<u8>>) -> Result<Option<Vec<u8>>> {
    let Edit { before, after, .. } = change.clone();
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
