//! When each entry and note was first seen, and which ones the user brought back.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Row, params};

use super::database::Store;
use crate::base::EntryKey;

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub at: Timestamp,
    /// Somebody wrote it at that time. Otherwise it was only found then.
    pub was_written: bool,
}

fn read_sighting(row: &Row) -> rusqlite::Result<Sighting> {
    let at = Timestamp::from_millisecond(row.get("at")?).unwrap_or_default();
    Ok(Sighting { at, was_written: row.get("was_written")? })
}

impl Store {
    pub fn sightings(&self) -> Result<HashMap<EntryKey, Sighting>> {
        self.rows("SELECT * FROM sightings", [], |row| Ok((row.get("key")?, read_sighting(row)?)))
    }

    pub fn sighting(&self, key: EntryKey) -> Result<Option<Sighting>> {
        self.first_row("SELECT * FROM sightings WHERE key = ?", [key], read_sighting)
    }

    /// Writing something anew replaces an earlier sighting. Finding it again does not.
    pub fn add_sighting(&self, key: EntryKey, sighting: Sighting) -> Result<()> {
        let sql = if sighting.was_written {
            "REPLACE INTO sightings VALUES (?, ?, 1)"
        } else {
            "INSERT OR IGNORE INTO sightings VALUES (?, ?, 0)"
        };
        self.run(sql, params![key, sighting.at.as_millisecond()])
    }

    pub fn returned(&self) -> Result<HashSet<EntryKey>> {
        self.rows("SELECT key FROM returned", [], |row| row.get(0))
    }

    pub fn add_returned(&self, key: EntryKey) -> Result<()> {
        self.run("REPLACE INTO returned VALUES (?)", [key])
    }
}
