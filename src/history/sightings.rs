//! What the history knows about single entries and notes: when they appeared, and whether the user brought them back.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use crate::site::Site;
use crate::store::Store;
use crate::workspace::{Document, Fragment, Place, WorkspacePath, dates};

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub at: Timestamp,
    /// Somebody wrote it at that time. Otherwise it was only found then.
    pub was_written: bool,
}

/// The key of a whole note. An entry's is `Fragment::text_key`.
pub fn note_key(path: &str) -> i64 {
    crate::text::key_of([path])
}

/// The keys of the entries, or of the note, that a new version of a file has and the old one lacks.
fn new_keys(path: &WorkspacePath, before: Option<&[u8]>, after: &[u8]) -> Vec<i64> {
    let keys = |bytes: Option<&[u8]>| -> HashSet<i64> {
        let fragments = Document::decode(path, bytes).map(|document| document.fragments).unwrap_or_default();
        fragments.iter().map(Fragment::text_key).collect()
    };
    match path.place() {
        Place::Core | Place::Topic | Place::Instructions => {
            keys(Some(after)).difference(&keys(before)).copied().collect()
        }
        Place::Daily(_) if before.is_none() => vec![note_key(path)],
        _ => Vec::new(),
    }
}

pub(super) fn note(
    store: &Store,
    path: &WorkspacePath,
    before: Option<&[u8]>,
    after: &[u8],
    at: Timestamp,
    was_written: bool,
) -> Result<()> {
    let sql = if was_written {
        "REPLACE INTO sightings VALUES (?, ?, 1)"
    } else {
        "INSERT OR IGNORE INTO sightings VALUES (?, ?, 0)"
    };
    new_keys(path, before, after).into_iter().try_for_each(|key| store.run(sql, params![key, at.as_millisecond()]))
}

pub(super) fn note_return(store: &Store, path: &WorkspacePath, before: Option<&[u8]>, after: &[u8]) -> Result<()> {
    new_keys(path, before, after).into_iter().try_for_each(|key| store.run("REPLACE INTO returned VALUES (?)", [key]))
}

pub fn all(store: &Store) -> Result<HashMap<i64, Sighting>> {
    store.rows("SELECT key, at, was_written FROM sightings", [], |row| {
        let at = Timestamp::from_millisecond(row.get(1)?).unwrap_or_default();
        Ok((row.get(0)?, Sighting { at, was_written: row.get(2)? }))
    })
}

/// Whether a note appeared within the last `expire.grace_days`, whatever its name says.
pub fn is_newly_seen(site: &Site, sightings: &HashMap<i64, Sighting>, path: &str) -> bool {
    let seen = sightings.get(&note_key(path)).filter(|seen| seen.was_written);
    seen.is_some_and(|seen| dates::days(site.day_of(seen.at), site.today()) <= site.config.expire.grace_days.into())
}

pub fn returned(store: &Store) -> Result<HashSet<i64>> {
    store.rows("SELECT key FROM returned", [], |row| row.get(0))
}
