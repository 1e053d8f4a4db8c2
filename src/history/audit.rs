//! The audit chain: one row for each operation, each holding the hash of the row before.

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::json;

use super::disk;
use super::operation::{Change, Channel, Detail, Record};
use crate::base::{OperationId, WorkspacePath, refused};
use crate::store::{AuditRow, OperationKind, Store};
use crate::text::{key_of, sha256, short_id};

/// Beside the database: the chain's end, and an end that the chain has lost. They show a cut-off tail.
pub(super) const HEAD_FILE: &str = "head";
pub(super) const LOST_HEAD_FILE: &str = "head.lost";

/// The hash that a row should have.
pub(super) fn digest_of(row: &AuditRow) -> String {
    let fields = json!([row.id, row.kind, row.channel, row.summary, row.changes, row.detail]);
    sha256(json!([row.seq, row.at, fields, row.previous]).to_string().as_bytes())
}

pub(super) fn record_of(row: AuditRow) -> Result<Record> {
    let read = || -> Result<Record> {
        Ok(Record {
            seq: row.seq,
            id: row.id,
            at: Timestamp::from_millisecond(row.at)?,
            kind: serde_json::from_value(row.kind.into())?,
            channel: serde_json::from_value(row.channel.into())?,
            summary: row.summary,
            changes: serde_json::from_str(&row.changes)?,
            detail: serde_json::from_str(&row.detail)?,
            hash: row.hash,
        })
    };
    read().context("the history holds a damaged row, which `memsleep verify` names")
}

pub(super) fn records_of(rows: Vec<AuditRow>) -> Result<Vec<Record>> {
    rows.into_iter().map(record_of).collect()
}

/// The end of the chain. An empty chain has row 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub seq: i64,
    pub hash: String,
}

impl Head {
    pub fn of(store: &Store) -> Result<Self> {
        let seq = store.last_audit_seq()?;
        Ok(Self { seq, hash: store.audit_hash(seq)?.unwrap_or_default() })
    }

    /// The id that the next operation gets. It is known ahead, so that an archived entry can name it.
    pub(super) fn next_id(&self) -> OperationId {
        self.id_for("own")
    }

    fn id_for(&self, author: &str) -> OperationId {
        short_id(key_of([&self.hash, author]), 8).into()
    }

    /// The head that a file beside the database names.
    pub(super) fn in_file(store: &Store, name: &str) -> Option<Self> {
        let text = std::fs::read_to_string(store.dir.join(name)).ok()?;
        let (seq, hash) = text.split_once(' ')?;
        Some(Self { seq: seq.parse().ok()?, hash: hash.trim().to_owned() })
    }

    pub(super) fn is_in_chain(&self, store: &Store) -> Result<bool> {
        Ok(self.seq == 0 || store.audit_hash(self.seq)?.as_ref() == Some(&self.hash))
    }
}

/// Brings the head file up to date. A head that the chain has lost is kept, so that later writes cannot hide a cut.
pub(super) fn save_head(store: &Store) -> Result<()> {
    let head = Head::of(store)?;
    let file = store.dir.join(HEAD_FILE);
    let lost = store.dir.join(LOST_HEAD_FILE);
    match Head::in_file(store, HEAD_FILE) {
        Some(saved) if saved == head => return Ok(()),
        Some(saved) if !saved.is_in_chain(store)? && !lost.exists() => disk::move_new(&file, &lost)?,
        _ => {}
    }
    Ok(disk::write_whole(&file, format!("{} {}\n", head.seq, head.hash).as_bytes())?)
}

pub(super) struct NewRecord<'a> {
    /// The id that was promised to an operation of ours.
    pub id: Option<&'a OperationId>,
    pub at: Timestamp,
    pub kind: OperationKind,
    pub channel: Channel,
    pub summary: &'a str,
    pub changes: &'a [Change],
    pub detail: &'a Detail,
}

/// Adds a row, and records each file's new hash. Call it inside a transaction.
pub(super) fn append(store: &Store, new: &NewRecord) -> Result<Record> {
    let head = Head::of(store)?;
    let mut row = AuditRow {
        seq: head.seq + 1,
        // Not held to the order of the rows, or one wrong clock would misdate all that follow.
        at: new.at.as_millisecond(),
        id: new.id.cloned().unwrap_or_else(|| head.id_for("outside")),
        kind: new.kind.to_string(),
        channel: new.channel.to_string(),
        summary: new.summary.to_owned(),
        changes: serde_json::to_string(new.changes)?,
        detail: serde_json::to_string(new.detail)?,
        previous: head.hash,
        hash: String::new(),
    };
    row.hash = digest_of(&row);
    store.add_audit_row(&row)?;
    for change in new.changes {
        store.record_file(&change.path, change.after.as_ref())?;
    }
    record_of(row)
}

/// The records after one, newest first. It refuses a broken chain, as going back over a gap would give wrong bytes.
pub(super) fn checked_after(store: &Store, point: &Record) -> Result<Vec<Record>> {
    let rows = store.audit_rows_after(point.seq)?;
    let mut last = Head { seq: point.seq, hash: point.hash.clone() };
    for row in rows.iter().rev() {
        if row.previous != last.hash || digest_of(row) != row.hash {
            return Err(refused(
                format!("the history is damaged after row {}", last.seq),
                "No file was changed. `memsleep verify` lists the damage.",
            ));
        }
        last = Head { seq: row.seq, hash: row.hash.clone() };
    }
    records_of(rows)
}

pub fn first(store: &Store) -> Result<Option<Record>> {
    store.first_audit_row()?.map(record_of).transpose()
}

/// The operations after a head, newest first.
pub fn since(store: &Store, head: &Head) -> Result<Vec<Record>> {
    records_of(store.audit_rows_after(head.seq)?)
}

/// The last operations, newest first.
pub fn last(store: &Store, count: u32) -> Result<Vec<Record>> {
    records_of(store.last_audit_rows(count)?)
}

/// Some operations before the `skipped` last ones, newest first.
pub fn page(store: &Store, skipped: usize, count: usize) -> Result<Vec<Record>> {
    let last = store.last_audit_seq()? - skipped as i64;
    records_of(store.audit_rows_between(last - count as i64 + 1, last)?)
}

pub struct MovedNote {
    pub from: WorkspacePath,
    pub to: WorkspacePath,
}

/// The notes that expire has moved, newest first.
pub fn moved_notes(store: &Store) -> Result<Vec<MovedNote>> {
    let mut moved = Vec::new();
    for record in records_of(store.audit_rows_of(OperationKind::Expire)?)? {
        for gone in record.changes.iter().filter(|change| change.after.is_none()) {
            let stem = gone.path.dated_stem();
            // A note's links are adjusted as it moves, so its copy may differ.
            let copies = record.changes.iter().filter(|new| new.before.is_none() && new.path.stem().starts_with(&stem));
            let copy = copies.min_by_key(|new| (new.after != gone.before, new.path.len()));
            moved.extend(copy.map(|copy| MovedNote { from: gone.path.clone(), to: copy.path.clone() }));
        }
    }
    Ok(moved)
}
