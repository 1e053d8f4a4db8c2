//! Plans the ways back: undo of our own operations, and every file as it was at some point.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;

use super::audit::{self, Detail, Kind, Record};
use super::{Edit, Operation, Writer, patch, texts};
use crate::problem::{nearest_hint, refused};
use crate::site::Site;
use crate::workspace::{Place, WorkspacePath};

/// How far a clock may be set back without having been wrong.
const CLOCK_SLACK_MS: i64 = 5 * 60_000;

/// What becomes of suggestions when these records, newest first, are reversed.
fn reversed_detail<'a>(records: impl IntoIterator<Item = &'a Record>) -> Detail {
    let mut is_accepted: BTreeMap<&String, bool> = BTreeMap::new();
    for record in records {
        is_accepted.extend(record.detail.accepted.iter().map(|id| (id, false)));
        is_accepted.extend(record.detail.reopened.iter().map(|id| (id, true)));
    }
    let ids =
        |wanted: bool| is_accepted.iter().filter(|pair| *pair.1 == wanted).map(|pair| (*pair.0).clone()).collect();
    Detail { accepted: ids(true), reopened: ids(false), ..Detail::default() }
}

/// Reverses our last `count` changes that have not been undone yet.
pub fn undo(site: &Site, count: usize) -> Result<Operation> {
    let store = site.store()?;
    let ours =
        audit::select(store, "kind NOT IN ('outside', 'baseline', 'purge') AND changes != '[]' OR kind = 'undo'", [])?;
    let undone: HashSet<i64> = ours.iter().flat_map(|record| record.detail.undone.iter().copied()).collect();
    let left = ours.iter().filter(|record| record.kind != Kind::Undo && !undone.contains(&record.seq));
    let records: Vec<&Record> = left.take(count).collect();
    if records.len() < count {
        let message = match records.len() {
            0 => "there is no change by memsleep to undo".to_owned(),
            left => format!("memsleep has only {} to undo", crate::text::count(left, "change")),
        };
        return Err(refused(
            message,
            "`memsleep audit` lists the history, and `rollback` also takes back outside edits.",
        ));
    }
    let mut edits: BTreeMap<WorkspacePath, Edit> = BTreeMap::new();
    for record in &records {
        for change in &record.changes {
            let now = match edits.remove(&change.path) {
                Some(edit) => edit,
                None => {
                    let bytes = site.workspace.read(&change.path)?;
                    Edit { path: change.path.clone(), before: bytes.clone(), after: bytes, like: None }
                }
            };
            let (before, after) =
                (texts::get_file(store, change.before.as_deref())?, texts::get_file(store, change.after.as_deref())?);
            let reversed = match (&after, &now.after) {
                _ if after == now.after || before == now.after => Some(before),
                (Some(after), Some(now)) => patch::reverse(&before.unwrap_or_default(), after, now).map(Some),
                _ => None,
            };
            let after = reversed.ok_or_else(|| {
                refused(
                    format!("cannot undo {} ({}): a later edit of {} overlaps it", record.id, record.summary, change.path),
                    "Nothing was changed. Edit the file by hand, or use `memsleep rollback`, which takes back that edit too.",
                )
            })?;
            edits.insert(change.path.clone(), Edit { after, ..now });
        }
    }
    let names: Vec<String> = records.iter().map(|record| format!("{} {}", record.kind, record.id)).collect();
    let mut operation =
        Operation::new(Kind::Undo, format!("undid {}", names.join(", ")), with_modes(edits.into_values().collect()));
    operation.detail = Detail { undone: records.iter().map(|record| record.seq).collect(), ..reversed_detail(records) };
    Ok(operation)
}

/// Lets a file that moves back take the mode of the copy that it leaves behind.
fn with_modes(mut edits: Vec<Edit>) -> Vec<Edit> {
    let removed: BTreeMap<Vec<u8>, WorkspacePath> = edits
        .iter()
        .filter(|edit| edit.after.is_none())
        .filter_map(|edit| Some((edit.before.clone()?, edit.path.clone())))
        .collect();
    for edit in &mut edits {
        edit.like = edit.after.as_ref().and_then(|after| removed.get(after)).cloned();
    }
    edits
}

/// A moment in the history.
#[derive(Clone, Debug)]
pub enum Point {
    Time(Timestamp),
    Operation(String),
}

impl Point {
    /// The last record at or before this point.
    pub fn record(&self, site: &Site) -> Result<Record> {
        let store = site.store()?;
        match self {
            Self::Operation(id) => audit::select(store, "id = ?", [id])?.pop().ok_or_else(|| {
                let recent = audit::last(store, 1000).unwrap_or_default();
                let step =
                    "Give a time such as `1h`, `2 hours ago` or 2026-03-09T21:00, or an id from `memsleep audit`.";
                let known = recent
                    .iter()
                    .map(|record| record.id.as_str())
                    .filter(|_| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
                crate::problem::usage(
                    format!("`{id}` is neither a time nor an operation"),
                    nearest_hint(id, known, step),
                )
            }),
            Self::Time(time) => last_record_by(site, *time),
        }
    }
}

fn last_record_by(site: &Site, time: Timestamp) -> Result<Record> {
    let store = site.store()?;
    let Some(record) = audit::select(store, "at <= ? ORDER BY seq DESC LIMIT 1", [time.as_millisecond()])?.pop() else {
        let start = site.local(audit::first(store)?.map_or_else(|| site.now(), |first| first.at));
        return Err(refused(
            format!("{} is before the first record", site.local(time)),
            format!("The history starts at {start}."),
        ));
    };
    // A record from the future was made under a wrong clock, so it may well be older than `time`.
    let future = site.now().max(Timestamp::now()).as_millisecond() + CLOCK_SLACK_MS;
    match audit::select(store, "seq > ? AND at > ? ORDER BY seq LIMIT 1", [record.seq, future])?.pop() {
        None => Ok(record),
        Some(odd) => Err(refused(
            format!("operation {} is dated {}, so the clock was wrong then", odd.id, site.local(odd.at)),
            "Name the point by an operation's id. `memsleep audit` lists them.",
        )),
    }
}

/// The hash of each file, or `None` for no file.
type Hashes = BTreeMap<WorkspacePath, Option<String>>;

/// For each path that changed after a record: its hash then. Also those later records.
fn changed_since(site: &Site, point: &Record) -> Result<(Hashes, Vec<Record>)> {
    audit::check_from(site.store()?, point.seq)?;
    let later = audit::select(site.store()?, "seq > ?", [point.seq])?;
    let changes = later.iter().flat_map(|record| &record.changes);
    let mut then = BTreeMap::new();
    changes.for_each(|change| drop(then.insert(change.path.clone(), change.before.clone())));
    Ok((then, later))
}

/// Calls `visit` with every memory file as it was at a record.
pub fn files_at(site: &Site, point: &Record, mut visit: impl FnMut(&WorkspacePath, &[u8]) -> Result<()>) -> Result<()> {
    let store = site.store()?;
    let mut files: Hashes =
        store.rows("SELECT path, hash FROM files", [], |row| Ok((row.get::<_, String>(0)?.into(), row.get(1)?)))?;
    files.extend(changed_since(site, point)?.0);
    files
        .iter()
        .try_for_each(|(path, hash)| hash.as_ref().map_or(Ok(()), |hash| visit(path, &texts::get(store, hash)?)))
}

/// Returns the files under `folder` to their bytes at a record. Instructions are never made or removed.
pub fn rollback(writer: &Writer, point: &Record, folder: &str) -> Result<Operation> {
    let site = writer.site;
    let (then, later) = changed_since(site, point)?;
    let mut edits = Vec::new();
    for (path, hash) in then.into_iter().filter(|(path, _)| path.is_under(folder)) {
        if writer.is_skipped(&path) {
            site.warn(format!("left {path} alone, because it cannot be read"));
            continue;
        }
        let (before, after) = (site.workspace.read(&path)?, texts::get_file(site.store()?, hash.as_deref())?);
        if path.place() == Place::Instructions && (before.is_none() || after.is_none()) {
            continue;
        }
        edits.extend((before != after).then_some(Edit { path, before, after, like: None }));
    }
    let is_edited_by_accepts =
        |path: &WorkspacePath| path.place().is_long_term() || path.place() == Place::Instructions;
    let is_reversed = |record: &&Record| {
        record.changes.iter().any(|change| change.path.is_under(folder) && is_edited_by_accepts(&change.path))
            || folder.is_empty()
    };
    let mut operation = Operation::new(Kind::Rollback, format!("rolled back to {}", point.id), with_modes(edits));
    operation.detail = reversed_detail(later.iter().filter(is_reversed));
    Ok(operation)
}

/// The notes that expire has moved, newest first: from where, and to where.
pub fn moved_notes(site: &Site) -> Result<Vec<[WorkspacePath; 2]>> {
    let mut moves = Vec::new();
    for record in audit::select(site.store()?, "kind = 'expire'", [])? {
        for gone in record.changes.iter().filter(|change| change.after.is_none()) {
            let copy = record
                .changes
                .iter()
                .find(|new| new.after == gone.before && new.path.stem().starts_with(&gone.path.dated_stem()));
            moves.extend(copy.map(|copy| [gone.path.clone(), copy.path.clone()]));
        }
    }
    Ok(moves)
}
