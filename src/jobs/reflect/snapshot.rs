//! The files that reflect reads, which of their lines are new to it, and which of two lines is the newer.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use crate::config::Engine;
use crate::history::sightings::{self, Sighting};
use crate::site::Site;
use crate::text::key_of;
use crate::workspace::{Document, Fragment, Listing, Place, WorkspacePath, dates};

/// How far back a changed note is still looked at, once all before it is judged.
const REVISIT_DAYS: i64 = 60;
/// File times are too rough to order two writes that are closer than this.
const MARGIN: SignedDuration = SignedDuration::from_secs(60);

/// Bounds on the time and memory of one run.
const MAX_ENTRIES: usize = 10_000;
const MAX_RECENT_LINES: usize = 20_000;

pub struct Snapshot<'a> {
    site: &'a Site,
    pub listing: Listing,
    pub long_term: Vec<Document>,
    /// Oldest first, without transcripts.
    pub notes: Vec<Document>,
    pub has_no_notes: bool,
    /// The first day whose notes are judged.
    from: Date,
    is_asked_again: bool,
    sightings: HashMap<i64, Sighting>,
    judged: HashMap<i64, u8>,
    modified: HashMap<WorkspacePath, Timestamp>,
}

/// A note's line by its day and words, so that it counts once a day and stays judged when the note is archived.
fn note_key(note: &Fragment) -> i64 {
    let day = note.date.map(|day| day.to_string()).unwrap_or_default();
    key_of([day.as_str(), note.heading(), note.parent.as_deref().unwrap_or_default(), &note.text])
}

impl<'a> Snapshot<'a> {
    pub fn take(site: &'a Site, since: Option<Date>) -> Result<Self> {
        let (store, listing, today) = (site.store()?, site.workspace.list(), site.today());
        let mut warnings = listing.warnings.clone();
        let sightings = sightings::all(store)?;
        let live = listing
            .files
            .iter()
            .filter_map(|file| if let Place::Daily(day) = file.path.place() { Some(day) } else { None });
        let (days, future): (BTreeSet<Date>, BTreeSet<Date>) = live.partition(|day| *day <= today);
        warnings.extend(future.first().map(|day| format!("notes dated {day} or later wait until that day")));
        let first_run = days.iter().rev().take(site.config.reflect.first_days.into()).next_back().copied();
        let from = since.or(store.get("reflect", "from")?).or(first_run).unwrap_or(today);
        let read_from = from.min(dates::plus(today, -i64::from(site.config.reflect.stale_days)));
        let mut snapshot = Self {
            site,
            long_term: site.workspace.documents(&listing, |path| path.place().is_long_term(), &mut warnings),
            notes: Vec::new(),
            has_no_notes: days.is_empty(),
            from,
            is_asked_again: since.is_some(),
            sightings,
            judged: store.rows("SELECT key, engine FROM judged", [], |row| row.try_into())?,
            modified: listing.files.iter().map(|file| (file.path.clone(), file.modified)).collect(),
            listing,
        };
        let is_read = |path: &WorkspacePath| {
            path.place().day().is_some_and(|day| day <= today && (day >= read_from || snapshot.is_misdated(path)))
        };
        let mut notes = site.workspace.documents(&snapshot.listing, is_read, &mut warnings);
        notes.retain(|note| !note.is_transcript());
        notes.sort_by_key(|note| note.place().day());
        snapshot.notes = notes;
        if snapshot.long_term.iter().flat_map(Document::prose).count() > MAX_ENTRIES {
            warnings.push("long-term memory is over the limit of 10,000 entries, so only the first are checked".into());
        }
        site.warn_all(warnings);
        for note in snapshot.notes.iter().filter(|note| snapshot.is_misdated(&note.path)) {
            site.warn_all(
                note.place()
                    .day()
                    .filter(|day| dates::days(*day, today) > site.config.expire.note_days.into())
                    .map(|_| format!("{} is new, but its name is old; check its date", note.path)),
            );
        }
        Ok(snapshot)
    }

    fn is_misdated(&self, path: &WorkspacePath) -> bool {
        sightings::is_newly_seen(self.site, &self.sightings, path)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Fragment> {
        self.long_term.iter().flat_map(Document::prose).take(MAX_ENTRIES)
    }

    /// The latest lines of the notes that were read, oldest first.
    pub fn recent(&self) -> Vec<&Fragment> {
        let mut lines: Vec<&Fragment> = self.notes.iter().flat_map(Document::prose).collect();
        lines.split_off(lines.len().saturating_sub(MAX_RECENT_LINES))
    }

    pub fn last_days(&self, days: i64) -> Vec<&Fragment> {
        let from = self.notes.last().and_then(|note| note.place().day()).map(|last| dates::plus(last, -days));
        self.recent().into_iter().filter(|line| line.date > from).collect()
    }

    /// The lines that neither this engine nor a better one has judged.
    pub fn unjudged(&self, engine: Engine) -> Vec<&Fragment> {
        let mut seen = BTreeSet::new();
        let notes = self.notes.iter().filter(|note| {
            note.place().day() >= Some(self.from) || (!self.is_asked_again && self.is_misdated(&note.path))
        });
        let is_new = |key: i64| self.is_asked_again || self.judged.get(&key).is_none_or(|by| *by < engine as u8);
        notes
            .flat_map(Document::prose)
            .filter(|line| {
                let key = note_key(line);
                is_new(key) && seen.insert(key)
            })
            .collect()
    }

    pub fn is_changed(&self, entry: &Fragment) -> bool {
        !self.judged.contains_key(&entry.id.0)
    }

    /// The day on which the history first had an entry.
    pub fn first_seen(&self, entry: &Fragment) -> Option<Date> {
        self.sightings.get(&entry.text_key()).map(|seen| self.site.day_of(seen.at))
    }

    fn written(&self, entry: &Fragment) -> Option<Timestamp> {
        self.sightings.get(&entry.text_key()).filter(|seen| seen.was_written).map(|seen| seen.at)
    }

    pub fn note_is_newer(&self, note: &Fragment, entry: &Fragment) -> bool {
        let is_later = |written: Timestamp| match Some(self.site.day_of(written)).cmp(&note.date) {
            std::cmp::Ordering::Equal => {
                self.modified.get(&note.path).is_some_and(|note| written.duration_since(*note) > MARGIN)
            }
            order => order.is_gt(),
        };
        // A date in the future is part of what the entry says, not when it was written.
        entry.date.filter(|date| *date <= self.site.today()) <= note.date && !self.written(entry).is_some_and(is_later)
    }

    pub fn entry_is_newer(&self, a: &Fragment, b: &Fragment) -> bool {
        let day = |entry: &Fragment| entry.date.or(self.written(entry).map(|at| self.site.day_of(at)));
        let order = |entry: &'_ Fragment| {
            (
                day(entry),
                self.is_changed(entry),
                self.written(entry),
                entry.path.place() == Place::Core,
                entry.path.clone(),
                entry.line(),
            )
        };
        order(a) > order(b)
    }

    /// What to store once these lines are judged. `is_final` says that none of them needs judging again.
    pub fn progress(&self, notes: &[&Fragment], engine: Engine, is_final: bool) -> Progress {
        let entries = self.entries().filter(|entry| self.is_changed(entry)).map(|entry| entry.id.0);
        let from = if is_final { self.from.max(dates::plus(self.site.today(), -REVISIT_DAYS)) } else { self.from };
        Progress {
            keys: notes.iter().map(|note| note_key(note)).chain(entries).collect(),
            engine,
            from,
            is_asked_again: self.is_asked_again,
        }
    }
}

pub struct Progress {
    keys: Vec<i64>,
    engine: Engine,
    from: Date,
    is_asked_again: bool,
}

impl Progress {
    pub fn save(&self, site: &Site) -> Result<()> {
        let store = site.store()?;
        let sql = "INSERT INTO judged VALUES (?1, ?2) ON CONFLICT DO UPDATE SET engine = max(engine, ?2)";
        self.keys.iter().try_for_each(|key| store.run(sql, [*key, self.engine as i64]))?;
        // `--since` may widen what later runs look at, but it never makes them skip a day.
        match store.get::<Date>("reflect", "from")? {
            None if self.is_asked_again => Ok(()),
            Some(from) if self.is_asked_again => store.set("reflect", "from", &from.min(self.from)),
            _ => store.set("reflect", "from", &self.from),
        }
    }
}
