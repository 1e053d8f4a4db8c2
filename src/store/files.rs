//! What the history keeps about whole files: their last versions, unfinished steps, replaced copies and wipes.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::params;
use serde::Serialize;

use super::columns::from_row;
use super::database::Store;
use crate::base::{OperationId, TextHash, WorkspacePath};

pub struct RecordedFile {
    pub hash: TextHash,
    /// Its `Listed::stamp` at that version, once that can be trusted.
    pub stamp: Option<i64>,
}

/// The last scan for outside edits.
pub struct LastScan {
    pub at: Timestamp,
    /// By the real clock, which file times follow.
    pub listed_at: Option<Timestamp>,
    pub skipped: BTreeSet<WorkspacePath>,
}

/// One file's part of an operation that has not been committed.
pub struct PendingStep {
    pub path: WorkspacePath,
    pub before: Option<TextHash>,
    pub after: Option<TextHash>,
    /// The file that trades places with it, relative to the state folder if it is in there.
    pub spare: String,
}

/// A replaced file, which another program may still append to.
pub struct DisplacedFile {
    pub spare: String,
    pub path: WorkspacePath,
    /// The part of it that needs no rescue.
    pub known: TextHash,
    /// When it was replaced or last written to, in milliseconds since 1970.
    pub at: i64,
}

/// An outside edit that took most of a core file away.
#[derive(Clone, Debug, Serialize)]
pub struct Wipe {
    pub path: WorkspacePath,
    pub at: Timestamp,
    /// How many entries the file had, and how many of those it lacks.
    pub entries: u32,
    pub removed: u32,
    /// The last operation after which it had them.
    pub operation: OperationId,
    /// The file at that time.
    pub hash: TextHash,
    /// The day on which a report told of it.
    pub reported: Option<Date>,
}

impl Store {
    pub fn recorded_files(&self) -> Result<HashMap<WorkspacePath, RecordedFile>> {
        self.rows("SELECT path, hash, stamp FROM files", [], |row| {
            Ok((row.get("path")?, from_row!(row => RecordedFile { hash, stamp })))
        })
    }

    pub fn recorded_hash(&self, path: &WorkspacePath) -> Result<Option<TextHash>> {
        self.first_row("SELECT hash FROM files WHERE path = ?", [path], |row| row.get(0))
    }

    /// No hash means that the file is gone.
    pub fn record_file(&self, path: &WorkspacePath, hash: Option<&TextHash>) -> Result<()> {
        match hash {
            Some(hash) => self.run("REPLACE INTO files VALUES (?, ?, NULL)", params![path, hash]),
            None => self.run("DELETE FROM files WHERE path = ?", [path]),
        }
    }

    pub fn record_stamp(&self, path: &WorkspacePath, stamp: Option<i64>) -> Result<()> {
        self.run("UPDATE files SET stamp = ? WHERE path = ?", params![stamp, path])
    }

    pub fn last_scan(&self) -> Result<LastScan> {
        let at: Option<Timestamp> = self.value("SELECT scanned_at FROM state", [])?;
        Ok(LastScan {
            at: at.unwrap_or_default(),
            listed_at: self.value("SELECT listed_at FROM state", [])?,
            skipped: self.rows("SELECT path FROM skipped", [], |row| row.get(0))?,
        })
    }

    pub fn save_scan(&self, scan: &LastScan) -> Result<()> {
        self.run("UPDATE state SET scanned_at = ?, listed_at = ?", params![scan.at, scan.listed_at])?;
        self.run("DELETE FROM skipped", [])?;
        scan.skipped.iter().try_for_each(|path| self.run("INSERT INTO skipped VALUES (?)", [path]))
    }

    pub fn pending_steps_last_first(&self) -> Result<Vec<PendingStep>> {
        self.rows("SELECT path, before, after, spare FROM pending ORDER BY step DESC", [], |row| {
            Ok(from_row!(row => PendingStep { path, before, after, spare }))
        })
    }

    pub fn add_pending_step(&self, step: &PendingStep) -> Result<()> {
        self.run(
            "INSERT INTO pending VALUES (NULL, ?, ?, ?, ?)",
            params![step.path, step.before, step.after, step.spare],
        )
    }

    pub fn remove_pending_step(&self, step: &PendingStep) -> Result<()> {
        self.run("DELETE FROM pending WHERE spare = ?", [&step.spare])
    }

    pub fn clear_pending_steps(&self) -> Result<()> {
        self.run("DELETE FROM pending", [])
    }

    /// Oldest first.
    pub fn displaced_files(&self) -> Result<Vec<DisplacedFile>> {
        self.rows("SELECT spare, path, known, at FROM displaced ORDER BY at", [], |row| {
            Ok(from_row!(row => DisplacedFile { spare, path, known, at }))
        })
    }

    pub fn save_displaced_file(&self, file: &DisplacedFile) -> Result<()> {
        self.run("REPLACE INTO displaced VALUES (?, ?, ?, ?)", params![file.spare, file.path, file.known, file.at])
    }

    pub fn remove_displaced_file(&self, file: &DisplacedFile) -> Result<()> {
        self.run("DELETE FROM displaced WHERE spare = ?", [&file.spare])
    }

    /// What was fetched back into a file at or after a time, in milliseconds since 1970.
    pub fn rescued_texts(&self, path: &WorkspacePath, since: i64) -> Result<Vec<TextHash>> {
        self.rows("SELECT text FROM rescued WHERE path = ? AND at >= ?", params![path, since], |row| row.get(0))
    }

    pub fn add_rescued_text(&self, path: &WorkspacePath, text: &TextHash, at: i64) -> Result<()> {
        self.run("REPLACE INTO rescued VALUES (?, ?, ?)", params![path, text, at])
    }

    pub fn remove_rescued_text(&self, path: &WorkspacePath, text: &TextHash) -> Result<()> {
        self.run("DELETE FROM rescued WHERE path = ? AND text = ?", params![path, text])
    }

    /// The latest of each file.
    pub fn wipes(&self) -> Result<Vec<Wipe>> {
        self.rows("SELECT * FROM wipes ORDER BY path", [], |row| {
            Ok(from_row!(row => Wipe { path, at, entries, removed, operation, hash, reported }))
        })
    }

    pub fn save_wipe(&self, wipe: &Wipe) -> Result<()> {
        let Wipe { path, at, entries, removed, operation, hash, reported } = wipe;
        self.run(
            "REPLACE INTO wipes VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![path, at, entries, removed, operation, hash, reported],
        )
    }
}
