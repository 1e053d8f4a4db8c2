//! The operations that have changed one file: which of them wrote an entry, and how large the file was after each.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::operation::{Change, Record};
use super::{audit, sightings, texts};
use crate::base::WorkspacePath;
use crate::store::Store;
use crate::workspace::Fragment;

/// An entry's sighting is noted at most so long before or after its operation.
const SIGHTING_SLACK: SignedDuration = SignedDuration::from_secs(10);

pub struct FileHistory<'a> {
    store: &'a Store,
    /// Oldest first. Each has the change to this file alone.
    records: Vec<Record>,
}

impl<'a> FileHistory<'a> {
    pub fn of(store: &'a Store, path: &WorkspacePath) -> Result<Self> {
        let mut records = audit::records_of(store.audit_rows_naming(path)?)?;
        records.iter_mut().for_each(|record| record.changes.retain(|change| change.path == *path));
        records.retain(|record| !record.changes.is_empty());
        records.reverse();
        Ok(Self { store, records })
    }

    /// The operation that brought an entry into the file.
    pub fn origin_of(&self, entry: &Fragment) -> Result<Option<&Record>> {
        let Some(seen) = self.store.sighting(entry.key())? else { return Ok(None) };
        let is_near = |record: &&Record| record.at.duration_since(seen.at).abs() <= SIGHTING_SLACK;
        let near: Vec<&Record> = self.records.iter().filter(is_near).collect();
        if let [only] = near[..] {
            return Ok(Some(only));
        }
        Ok(near.into_iter().find(|record| self.adds(&record.changes[0], entry).unwrap_or_default()))
    }

    fn adds(&self, change: &Change, entry: &Fragment) -> Result<bool> {
        let before = texts::get_file(self.store, change.before.as_ref())?;
        let after = texts::get_file(self.store, change.after.as_ref())?.unwrap_or_default();
        Ok(sightings::new_keys(&entry.path, entry.place, before.as_deref(), &after).contains(&entry.key()))
    }

    /// At most so many versions, evenly spread from the first to the last. One that is damaged is left out.
    pub fn versions(&self, most: usize) -> Vec<(Timestamp, Vec<u8>)> {
        let count = self.records.len().min(most);
        let version = |step: usize| {
            let record = &self.records[step * (self.records.len() - 1) / (count - 1).max(1)];
            Some((record.at, texts::get_file(self.store, record.changes[0].after.as_ref()).ok()?.unwrap_or_default()))
        };
        (0..count).filter_map(version).collect()
    }
}
