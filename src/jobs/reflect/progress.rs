//! Which lines a judge has yet to read.
//!
//! A judged line leaves two marks: one that some judge has read it, and one under that judge's fingerprint. So no
//! line is skipped, and a changed judge reads the latest days again without going through all history.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use jiff::civil::Date;

use crate::claims::Statement;
use crate::config::Engine;
use crate::judge::{Fingerprint, Judge};
use crate::site::Site;
use crate::store::Store;
use crate::text::key_of;
use crate::workspace::{Fragment, Listing, Role, dates};

/// How far back a changed note is still looked at, once all before it is judged.
const REVISIT_DAYS: i64 = 60;

pub struct Progress {
    engine: Engine,
    fingerprint: Fingerprint,
    /// Each mark, with the best engine that left it.
    marks: HashMap<i64, u8>,
    /// The first day whose lines some judge must have read.
    from: Date,
    /// The first day whose lines this judge must have read.
    own_from: Date,
    /// `--since`: the first day whose lines are read whatever their marks say.
    since: Option<Date>,
    today: Date,
}

/// A note's line by its day and words, so that it counts once a day and stays judged when the note is archived.
pub fn note_key(note: &Fragment) -> i64 {
    let day = note.date.map(|day| day.to_string()).unwrap_or_default();
    key_of([day.as_str(), note.heading(), note.parent.as_deref().unwrap_or_default(), &note.text])
}

fn own_from_name(fingerprint: Fingerprint) -> String {
    format!("from {fingerprint}")
}

impl Progress {
    pub fn load(site: &Site, listing: &Listing, judge: &dyn Judge, since: Option<Date>) -> Result<Self> {
        let store = site.store()?;
        let today = site.today();
        let notes = listing.files.iter().filter(|file| site.workspace.roles.of_path(&file.path) == Role::Note);
        let days: BTreeSet<Date> =
            notes.filter_map(|file| file.path.place().day()).filter(|day| *day <= today).collect();
        let latest_days = days.iter().rev().take(site.config.reflect.first_days.into());
        let first_run = latest_days.copied().min().unwrap_or(today);
        let stored_or_first = |name: &str| -> Result<Date> {
            let from: Date = store.get("reflect", name)?.unwrap_or(first_run);
            // A day in the future was stored under a wrong clock.
            let from = if from > today { dates::plus(today, -REVISIT_DAYS) } else { from };
            // `--since` may widen what later runs look at, but it never makes them skip a day.
            Ok(since.map_or(from, |since| since.min(from)))
        };
        Ok(Self {
            engine: judge.engine(),
            fingerprint: judge.fingerprint(),
            marks: store.rows("SELECT key, engine FROM judged", [], |row| row.try_into())?,
            from: stored_or_first("from")?,
            own_from: stored_or_first(&own_from_name(judge.fingerprint()))?,
            since,
            today,
        })
    }

    pub fn first_day(&self) -> Date {
        self.from.min(self.own_from)
    }

    fn own_mark(&self, key: i64) -> i64 {
        key_of([self.fingerprint.to_string().as_str(), &key.to_string()])
    }

    /// `is_misdated` says that the note has just appeared, whatever its name says.
    pub fn is_new_note(&self, line: &Fragment, is_misdated: bool) -> bool {
        if let Some(since) = self.since {
            return line.date >= Some(since);
        }
        let key = note_key(line);
        match self.marks.get(&key) {
            None => is_misdated || line.date >= Some(self.first_day()),
            // The rules do not go over what a chat model has read.
            Some(best) if *best == Engine::Llm as u8 && self.engine != Engine::Llm => false,
            Some(_) => line.date >= Some(self.own_from) && !self.marks.contains_key(&self.own_mark(key)),
        }
    }

    pub fn is_new_entry(&self, entry: &Fragment) -> bool {
        self.since.is_some() || !self.marks.contains_key(&self.own_mark(entry.id.0))
    }

    pub fn past_entries(&self, entries: &[&Statement]) -> Advance {
        self.advance(entries.iter().map(|entry| self.own_mark(entry.fragment.id.0)).collect(), Date::MIN)
    }

    /// `is_last` says that no line waits after these.
    pub fn past_notes(&self, notes: &[&Statement], is_last: bool) -> Advance {
        let keys = notes.iter().map(|note| note_key(note.fragment));
        let earliest = if is_last { dates::plus(self.today, -REVISIT_DAYS) } else { Date::MIN };
        self.advance(keys.flat_map(|key| [key, self.own_mark(key)]).collect(), earliest)
    }

    fn advance(&self, marks: Vec<i64>, earliest: Date) -> Advance {
        let (from, own_from) = (self.from.max(earliest), self.own_from.max(earliest));
        Advance { marks, engine: self.engine, fingerprint: self.fingerprint, from, own_from }
    }
}

/// What to store once some lines are judged.
pub struct Advance {
    marks: Vec<i64>,
    engine: Engine,
    fingerprint: Fingerprint,
    from: Date,
    own_from: Date,
}

impl Advance {
    pub fn save(&self, store: &Store) -> Result<()> {
        let sql = "INSERT INTO judged VALUES (?1, ?2) ON CONFLICT DO UPDATE SET engine = max(engine, ?2)";
        self.marks.iter().try_for_each(|mark| store.run(sql, [*mark, self.engine as i64]))?;
        store.set("reflect", "from", &self.from)?;
        store.set("reflect", &own_from_name(self.fingerprint), &self.own_from)
    }
}
