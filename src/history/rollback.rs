//! Every file as it was at some record, whoever has changed it since.

use std::collections::BTreeMap;

use anyhow::Result;

use super::context::History;
use super::operation::{Change, Edit, Operation, Record};
use super::writer::Writer;
use super::{audit, texts};
use crate::base::{TextHash, WorkspacePath};
use crate::store::{OperationKind, Store};
use crate::workspace::layout::Place;

/// The hash of each file, or `None` for no file.
type Hashes = BTreeMap<WorkspacePath, Option<TextHash>>;

/// The files that some records, newest first, changed, as they were before all of them.
fn hashes_before(records: &[Record]) -> Hashes {
    let mut then = Hashes::new();
    for change in records.iter().flat_map(|record| &record.changes) {
        then.insert(change.path.clone(), change.before.clone());
    }
    then
}

/// Two spellings of one file would have it restored under the first, and removed under the second.
fn by_recorded_names(history: History, hashes: Hashes) -> Result<Hashes> {
    let mut merged = Hashes::new();
    for (path, hash) in hashes {
        let known = merged.entry(history.recorded_name(path)?).or_default();
        *known = known.take().or(hash);
    }
    Ok(merged)
}

/// The hash of every memory file as it was at a record.
pub fn versions_at(store: &Store, point: &Record) -> Result<BTreeMap<WorkspacePath, TextHash>> {
    let mut files: Hashes = store.recorded_files()?.into_iter().map(|(path, file)| (path, Some(file.hash))).collect();
    files.extend(hashes_before(&audit::checked_after(store, point)?));
    Ok(files.into_iter().filter_map(|(path, hash)| Some((path, hash?))).collect())
}

/// Returns the files under `folder` to their bytes at a record. Instructions are never made or removed.
pub fn plan_rollback(writer: &Writer, point: &Record, folder: &str) -> Result<Operation> {
    let History { workspace, store, warnings, .. } = writer.history;
    let later = audit::checked_after(store, point)?;
    let mut edits = Vec::new();
    let hashes = by_recorded_names(writer.history, hashes_before(&later))?;
    for (path, hash) in hashes.into_iter().filter(|(path, _)| path.is_under(folder)) {
        if writer.is_skipped(&path) {
            warnings.add(format!("left {path} alone, because it cannot be read"));
            continue;
        }
        let now = workspace.read(&path)?;
        let then = texts::get_file(store, hash.as_ref())?;
        let must_stay = workspace.place_of(&path) == Place::Instructions && (now.is_none() || then.is_none());
        // A project's own instructions follow its branches, so they go back only where they are named.
        let is_unnamed_guest = folder.is_empty() && workspace.place_of_guest(&path).is_some();
        if now != then && is_unnamed_guest {
            warnings.add(format!("left the project's {path} alone; `--path {path}` takes it back too"));
        } else if now != then && !must_stay {
            edits.push(Edit::new(path, now, then));
        }
    }
    // An accept is taken back if the entry that it edited is.
    let holds_entries = |place: Place| place.is_long_term() || place == Place::Instructions;
    let is_taken_back =
        |change: &Change| change.path.is_under(folder) && holds_entries(workspace.place_of(&change.path));
    let reversed = later.iter().filter(|record| folder.is_empty() || record.changes.iter().any(is_taken_back));
    Ok(Operation::reversing(reversed, OperationKind::Rollback, format!("rolled back to {}", point.id), edits))
}
