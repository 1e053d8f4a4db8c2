//! The compressed versions of memory files, and what stands in for the purged ones.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::params;

use super::columns::from_row;
use super::database::Store;
use crate::base::TextHash;

pub struct StoredText {
    /// The text that `data` is a delta against.
    pub base: Option<TextHash>,
    /// How many deltas lead to it from a whole text.
    pub depth: u32,
    pub data: Vec<u8>,
}

impl Store {
    pub fn text(&self, hash: &TextHash) -> Result<Option<StoredText>> {
        self.first_row("SELECT base, depth, data FROM texts WHERE hash = ?", [hash], |row| {
            Ok(from_row!(row => StoredText { base, depth, data }))
        })
    }

    /// A text's depth, if it is stored.
    pub fn text_depth(&self, hash: &TextHash) -> Result<Option<u32>> {
        self.first_row("SELECT depth FROM texts WHERE hash = ?", [hash], |row| row.get(0))
    }

    pub fn put_text(&self, hash: &TextHash, text: &StoredText) -> Result<()> {
        self.run("REPLACE INTO texts VALUES (?, ?, ?, ?)", params![hash, text.base, text.depth, text.data])
    }

    /// The hash of every text, each after its base.
    pub fn text_hashes(&self) -> Result<Vec<TextHash>> {
        self.rows("SELECT hash FROM texts ORDER BY depth", [], |row| row.get(0))
    }

    /// The base of every text that has one.
    pub fn text_bases(&self) -> Result<BTreeMap<TextHash, TextHash>> {
        self.rows("SELECT hash, base FROM texts WHERE base IS NOT NULL", [], |row| row.try_into())
    }

    pub fn destroy_text(&self, hash: &TextHash, stand_in: &TextHash) -> Result<()> {
        self.run("DELETE FROM texts WHERE hash = ?", [hash])?;
        self.run("REPLACE INTO stand_ins VALUES (?, ?)", [hash, stand_in])
    }

    pub fn stand_in_for(&self, purged: &TextHash) -> Result<Option<TextHash>> {
        self.first_row("SELECT stand_in FROM stand_ins WHERE purged = ?", [purged], |row| row.get(0))
    }

    pub fn stand_ins(&self) -> Result<BTreeMap<TextHash, TextHash>> {
        self.rows("SELECT purged, stand_in FROM stand_ins", [], |row| row.try_into())
    }
}
