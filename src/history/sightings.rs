//! What the history knows about single entries and notes: when they appeared, and whether the user brought them back.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;

use crate::base::{Clock, EntryKey, WorkspacePath};
use crate::store::{Sighting, Store};
use crate::text::dates;
use crate::workspace::layout::Place;
use crate::workspace::{Document, Fragment};

/// The keys of the entries, or of the note, that a new version of a file has and the old one lacks.
pub fn new_keys(path: &WorkspacePath, place: Place, before: Option<&[u8]>, after: &[u8]) -> Vec<EntryKey> {
    let keys = |bytes: Option<&[u8]>| -> HashSet<EntryKey> {
        let fragments = Document::decode(path, place, bytes).map(|document| document.fragments).unwrap_or_default();
        fragments.iter().map(Fragment::key).collect()
    };
    match place {
        Place::Daily(_) if before.is_none() => vec![EntryKey::of_note(path)],
        Place::Daily(_) | Place::Archived(_) | Place::Retired => Vec::new(),
        _ => keys(Some(after)).difference(&keys(before)).copied().collect(),
    }
}

pub struct Sightings {
    seen: HashMap<EntryKey, Sighting>,
    returned: HashSet<EntryKey>,
    clock: Clock,
    /// For so many days a note counts as new.
    grace_days: u16,
}

impl Sightings {
    pub fn load(store: &Store, clock: &Clock, grace_days: u16) -> Result<Self> {
        Ok(Self { seen: store.sightings()?, returned: store.returned()?, clock: clock.clone(), grace_days })
    }

    /// The day on which the history first had an entry.
    pub fn first_seen(&self, entry: &Fragment) -> Option<Date> {
        self.seen.get(&entry.key()).map(|seen| self.clock.day_of(seen.at))
    }

    /// When the history saw somebody write an entry or a note.
    pub fn written(&self, key: EntryKey) -> Option<Timestamp> {
        self.seen.get(&key).filter(|seen| seen.was_written).map(|seen| seen.at)
    }

    /// Whether a note has only just appeared, whatever its name says.
    pub fn is_new_note(&self, path: &str) -> bool {
        let age = |at: Timestamp| dates::days(self.clock.day_of(at), self.clock.today());
        self.written(EntryKey::of_note(path)).is_some_and(|at| age(at) <= self.grace_days.into())
    }

    pub fn was_brought_back(&self, key: EntryKey) -> bool {
        self.returned.contains(&key)
    }
}
