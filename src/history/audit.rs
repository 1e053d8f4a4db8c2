//! The audit chain: one row for each operation, each holding the hash of the row before.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::disk;
use crate::site::Channel;
use crate::store::Store;
use crate::text::{key_of, sha256};
use crate::workspace::WorkspacePath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The files as they were when the history began.
    Baseline,
    /// An edit by the agent or a person.
    Outside,
    Accept,
    Reject,
    Expire,
    Remember,
    Forget,
    Entity,
    Task,
    Init,
    Restore,
    Undo,
    Rollback,
    Purge,
}

crate::text::display_as_serialized!(Kind);

/// A file's hash before and after. No hash means no file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub path: WorkspacePath,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// The suggestions that the operation made accepted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reopened: Vec<String>,
    /// The rows that an undo reversed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undone: Vec<i64>,
    /// For each stored text that a purge destroyed, the hash of the one that stands in for it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub purged: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub seq: i64,
    pub id: String,
    pub at: Timestamp,
    pub kind: Kind,
    pub channel: Channel,
    pub summary: String,
    pub changes: Vec<Change>,
    #[serde(flatten)]
    pub detail: Detail,
    pub hash: String,
}

/// A row as it is stored and hashed.
pub(super) struct Row {
    pub seq: i64,
    pub at: i64,
    /// id, kind, channel, summary, changes and detail.
    pub fields: [String; 6],
    pub previous: String,
    pub hash: String,
}

pub(super) const COLUMNS: &str = "seq, at, id, kind, channel, summary, changes, detail, previous, hash";

impl Row {
    pub fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let fields = [row.get(2)?, row.get(3)?, row.get(4)?, row.get(5)?, row.get(6)?, row.get(7)?];
        Ok(Self { seq: row.get(0)?, at: row.get(1)?, fields, previous: row.get(8)?, hash: row.get(9)? })
    }

    pub fn digest(&self) -> String {
        sha256(serde_json::json!([self.seq, self.at, self.fields, self.previous]).to_string().as_bytes())
    }

    pub fn parse(self) -> Result<Record> {
        let [id, kind, channel, summary, changes, detail] = self.fields;
        Ok(Record {
            seq: self.seq,
            id,
            at: Timestamp::from_millisecond(self.at)?,
            kind: serde_json::from_value(kind.into())?,
            channel: serde_json::from_value(channel.into())?,
            summary,
            changes: serde_json::from_str(&changes)?,
            detail: serde_json::from_str(&detail)?,
            hash: self.hash,
        })
    }
}

/// The end of the chain. An empty chain has row 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub seq: i64,
    pub hash: String,
}

impl Head {
    pub fn of(store: &Store) -> Result<Self> {
        let rows: Vec<(i64, String)> =
            store.rows("SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1", [], |row| row.try_into())?;
        Ok(rows.into_iter().next().map(|(seq, hash)| Self { seq, hash }).unwrap_or_default())
    }

    /// The id that the next operation gets. It is known ahead, so that an archived entry can name it.
    pub fn next_id(&self) -> String {
        self.id_for("own")
    }

    fn id_for(&self, author: &str) -> String {
        format!("{:08x}", key_of([&self.hash, author]) & 0xFFFF_FFFF)
    }

    /// The head that a file beside the database names.
    pub(super) fn in_file(store: &Store, name: &str) -> Option<Self> {
        let text = std::fs::read_to_string(store.dir.join(name)).ok()?;
        let (seq, hash) = text.split_once(' ')?;
        Some(Self { seq: seq.parse().ok()?, hash: hash.trim().to_owned() })
    }

    pub(super) fn is_in_chain(&self, store: &Store) -> Result<bool> {
        let hashes: Vec<String> = store.rows("SELECT hash FROM audit WHERE seq = ?", [self.seq], |row| row.get(0))?;
        Ok(self.seq == 0 || hashes.contains(&self.hash))
    }
}

/// Brings the head file up to date. A head that the chain has lost is kept, so that later writes cannot hide a cut.
pub(super) fn save_head(store: &Store) -> Result<()> {
    let (head, saved) = (Head::of(store)?, Head::in_file(store, "head"));
    if saved.as_ref() == Some(&head) {
        return Ok(());
    }
    let (file, lost) = (store.dir.join("head"), store.dir.join("head.lost"));
    if !saved.map_or(Ok(true), |saved| saved.is_in_chain(store))? && !lost.exists() {
        disk::move_new(&file, &lost)?;
    }
    Ok(disk::write_whole(&file, format!("{} {}\n", head.seq, head.hash).as_bytes())?)
}

pub(super) struct Entry<'a> {
    /// The id that was promised to an operation of ours.
    pub id: Option<&'a str>,
    pub at: Timestamp,
    pub kind: Kind,
    pub channel: Channel,
    pub summary: &'a str,
    pub changes: &'a [Change],
    pub detail: &'a Detail,
}

/// Adds a row, and records each file's new hash. Call it inside a transaction.
pub(super) fn append(store: &Store, entry: &Entry) -> Result<Record> {
    let head = Head::of(store)?;
    let (changes, detail) = (serde_json::to_string(entry.changes)?, serde_json::to_string(entry.detail)?);
    let mut row = Row {
        seq: head.seq + 1,
        // Not held to the order of the rows, or one wrong clock would misdate all that follow.
        at: entry.at.as_millisecond(),
        fields: [
            entry.id.map_or_else(|| head.id_for("outside"), str::to_owned),
            entry.kind.to_string(),
            entry.channel.to_string(),
            entry.summary.into(),
            changes,
            detail,
        ],
        previous: head.hash,
        hash: String::new(),
    };
    row.hash = row.digest();
    let [id, kind, channel, summary, changes, detail] = &row.fields;
    store.run(
        &format!("INSERT INTO audit ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
        params![row.seq, row.at, id, kind, channel, summary, changes, detail, row.previous, row.hash],
    )?;
    for change in entry.changes {
        match &change.after {
            Some(hash) => store.run("REPLACE INTO files VALUES (?, ?, NULL)", [&*change.path, hash])?,
            None => store.run("DELETE FROM files WHERE path = ?", [&*change.path])?,
        }
    }
    row.parse()
}

/// The records that meet an SQL condition, newest first.
pub(super) fn select(store: &Store, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Record>> {
    let rows: Vec<Row> = store.rows(&format!("SELECT {COLUMNS} FROM audit WHERE {condition}"), params, Row::read)?;
    let records = rows.into_iter().map(Row::parse).collect::<Result<Vec<_>>>();
    let mut records = records.context("the history holds a damaged row, which `memsleep verify` names")?;
    records.sort_by_key(|record| -record.seq);
    Ok(records)
}

/// Refuses unless the chain is whole from a row to its end. Going back over a gap would give the wrong bytes.
pub(super) fn check_from(store: &Store, seq: i64) -> Result<()> {
    let rows: Vec<Row> =
        store.rows(&format!("SELECT {COLUMNS} FROM audit WHERE seq >= ? ORDER BY seq"), [seq], Row::read)?;
    match rows.windows(2).find(|pair| pair[1].previous != pair[0].hash || pair[1].digest() != pair[1].hash) {
        Some(pair) => Err(crate::problem::refused(
            format!("the history is damaged after row {}", pair[0].seq),
            "No file was changed. `memsleep verify` lists the damage.",
        )),
        None => Ok(()),
    }
}

pub fn first(store: &Store) -> Result<Option<Record>> {
    Ok(select(store, "seq = 1", [])?.pop())
}

/// The operations after a head, newest first.
pub fn since(store: &Store, head: &Head) -> Result<Vec<Record>> {
    select(store, "seq > ?", [head.seq])
}

/// The last operations, newest first.
pub fn last(store: &Store, count: u32) -> Result<Vec<Record>> {
    select(store, "true ORDER BY seq DESC LIMIT ?", [count])
}
