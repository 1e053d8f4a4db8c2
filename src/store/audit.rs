//! The rows of the audit chain. They can only be added to.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Params, Row, params};
use serde::{Deserialize, Serialize};

use super::columns::from_row;
use super::database::Store;
use crate::base::OperationId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OperationKind {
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

crate::text::display_as_serialized!(OperationKind);

/// A row exactly as it is stored and hashed, so that a damaged one can still be checked.
pub struct AuditRow {
    pub seq: i64,
    /// In milliseconds since 1970.
    pub at: i64,
    pub id: OperationId,
    pub kind: String,
    pub channel: String,
    pub summary: String,
    /// This and the next are JSON.
    pub changes: String,
    pub detail: String,
    /// The hash of the row before.
    pub previous: String,
    pub hash: String,
}

const COLUMNS: &str = "seq, at, id, kind, channel, summary, changes, detail, previous, hash";

fn read_row(row: &Row) -> rusqlite::Result<AuditRow> {
    Ok(from_row!(row => AuditRow { seq, at, id, kind, channel, summary, changes, detail, previous, hash }))
}

/// Each list of rows is newest first.
impl Store {
    pub fn add_audit_row(&self, row: &AuditRow) -> Result<()> {
        let AuditRow { seq, at, id, kind, channel, summary, changes, detail, previous, hash } = row;
        self.run(
            &format!("INSERT INTO audit ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
            params![seq, at, id, kind, channel, summary, changes, detail, previous, hash],
        )
    }

    /// The number of the last row, or 0.
    pub fn last_audit_seq(&self) -> Result<i64> {
        self.value("SELECT coalesce(max(seq), 0) FROM audit", [])
    }

    pub fn audit_hash(&self, seq: i64) -> Result<Option<String>> {
        self.first_row("SELECT hash FROM audit WHERE seq = ?", [seq], |row| row.get(0))
    }

    /// Every row by its number. `None` is one that cannot be read.
    pub fn whole_audit(&self) -> Result<BTreeMap<i64, Option<AuditRow>>> {
        self.rows(&format!("SELECT {COLUMNS} FROM audit"), [], |row| Ok((row.get("seq")?, read_row(row).ok())))
    }

    pub fn first_audit_row(&self) -> Result<Option<AuditRow>> {
        Ok(self.audit_rows("seq = 1", [])?.pop())
    }

    pub fn audit_row_with_id(&self, id: &OperationId) -> Result<Option<AuditRow>> {
        Ok(self.audit_rows("id = ?", [id])?.pop())
    }

    /// The last row that is dated at or before a time.
    pub fn audit_row_by(&self, time: Timestamp) -> Result<Option<AuditRow>> {
        Ok(self.audit_rows("seq = (SELECT max(seq) FROM audit WHERE at <= ?)", [time.as_millisecond()])?.pop())
    }

    /// The first row after another that is dated later than a time.
    pub fn audit_row_dated_after(&self, seq: i64, time: Timestamp) -> Result<Option<AuditRow>> {
        Ok(self.audit_rows("seq > ? AND at > ?", [seq, time.as_millisecond()])?.pop())
    }

    pub fn audit_rows_after(&self, seq: i64) -> Result<Vec<AuditRow>> {
        self.audit_rows("seq > ?", [seq])
    }

    pub fn audit_rows_between(&self, first: i64, last: i64) -> Result<Vec<AuditRow>> {
        self.audit_rows("seq BETWEEN ? AND ?", [first, last])
    }

    /// Those that change a file.
    pub fn audit_rows_naming(&self, path: &str) -> Result<Vec<AuditRow>> {
        self.audit_rows("instr(changes, json_quote(?))", [path])
    }

    pub fn last_audit_rows(&self, count: u32) -> Result<Vec<AuditRow>> {
        self.rows(&format!("SELECT {COLUMNS} FROM audit ORDER BY seq DESC LIMIT ?"), [count], read_row)
    }

    pub fn audit_rows_of(&self, kind: OperationKind) -> Result<Vec<AuditRow>> {
        self.audit_rows("kind = ?", [kind.to_string()])
    }

    /// The changes to files that `undo` may take back, and the undos themselves.
    pub fn undoable_audit_rows(&self) -> Result<Vec<AuditRow>> {
        self.audit_rows("kind NOT IN ('outside', 'baseline', 'purge') AND changes != '[]' OR kind = 'undo'", [])
    }

    fn audit_rows(&self, condition: &str, params: impl Params) -> Result<Vec<AuditRow>> {
        self.rows(&format!("SELECT {COLUMNS} FROM audit WHERE {condition} ORDER BY seq DESC"), params, read_row)
    }
}
