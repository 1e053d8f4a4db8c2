//! Which lines the checks or a model have yet to read.
//!
//! A line that was read gets two marks: one that somebody has read it, and one under that reader's fingerprint. So no
//! line is skipped, and a changed reader goes over the latest days again without going through all history. A line in a
//! question that waits has no mark yet.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use jiff::civil::Date;

use super::statement::Lines;
use crate::app::App;
use crate::base::{Fingerprint, FragmentId, JudgedMark};
use crate::config::Role;
use crate::review::edits::Revision;
use crate::store::index::Line;
use crate::store::{Store, mark_of_reading};
use crate::text::{dates, key_of};
use crate::workspace::layout::Place;
use crate::workspace::{Document, Fragment, Listing};

/// How far back a changed note is still looked at, once all before it is judged.
const REVISIT_DAYS: i64 = 60;

/// The checks, or a strong model.
pub struct Judge {
    pub fingerprint: Fingerprint,
    pub is_a_model: bool,
}

pub struct Progress {
    judge: Judge,
    /// Each mark, and whether a strong model has left it.
    marks: HashMap<JudgedMark, bool>,
    /// The first day whose lines some judge must have read.
    from: Date,
    /// The first day whose lines this judge must have read.
    own_from: Date,
    /// `--since`: the first day whose lines are read whatever their marks say.
    since: Option<Date>,
    today: Date,
    /// The lines of the questions that nobody has answered. They are new, however old they are.
    pub unanswered: HashSet<FragmentId>,
}

fn mark_of_entry(entry: &Fragment) -> JudgedMark {
    key_of(["entry", &entry.id.to_string()]).into()
}

fn mark_of_settled(entry: &Fragment) -> JudgedMark {
    key_of(["settled", &entry.id.to_string()]).into()
}

/// What the autopilot writes has been held against memory twice, so it is not new to any judge.
pub fn mark_as_settled(Revision { old, new }: &Revision, store: &Store) -> Result<()> {
    let known: HashSet<FragmentId> = old.prose().map(|entry| entry.id).collect();
    let mut written = new.prose().filter(|entry| !known.contains(&entry.id));
    written.try_for_each(|entry| store.add_judged_mark(mark_of_settled(entry), true))
}

/// A note's line by its day and words, so that it counts once a day and stays judged when the note is archived.
pub fn mark_of_note(note: &Fragment) -> JudgedMark {
    let day = note.date.map(|day| day.to_string()).unwrap_or_default();
    key_of([day.as_str(), note.heading(), note.parent.as_deref().unwrap_or_default(), &note.text]).into()
}

/// A first run reads the last `first_days` days that have notes, or on which a topic file of an index changed.
fn first_day_of_first_run(App { workspace, clock, config, .. }: &App, listing: &Listing) -> Date {
    let mut days: BTreeSet<Date> = BTreeSet::new();
    for file in &listing.files {
        match workspace.role_of_path(&file.path) {
            Role::Note if file.place == Place::Journal => {
                days.extend(
                    workspace.document(&file.path).iter().flat_map(Document::prose).filter_map(|line| line.date),
                );
            }
            Role::Note => days.extend(file.place.day()),
            Role::Page if workspace.has_an_index() => days.extend([clock.day_of(file.modified)]),
            _ => {}
        }
    }
    days.range(..=clock.today()).rev().take(config.reflect.first_days.into()).min().copied().unwrap_or(clock.today())
}

impl Progress {
    pub fn load(app: &App, judge: Judge, listing: &Listing, since: Option<Date>) -> Result<Self> {
        let (store, today) = (app.store()?, app.clock.today());
        let first_day = |stored: Option<Date>| {
            let from = stored.unwrap_or_else(|| first_day_of_first_run(app, listing));
            // A day in the future was stored under a wrong clock.
            let from = if from > today { dates::plus(today, -REVISIT_DAYS) } else { from };
            // `--since` may widen what later runs look at, but it never makes them skip a day.
            since.map_or(from, |since| since.min(from))
        };
        Ok(Self {
            marks: store.judged_marks()?,
            from: first_day(store.judged_from()?),
            own_from: first_day(store.judged_from_by(&judge.fingerprint)?),
            judge,
            since,
            today,
            unanswered: HashSet::new(),
        })
    }

    pub fn first_day(&self) -> Date {
        self.from.min(self.own_from)
    }

    /// This judge's mark on a note's line or an entry.
    fn own_mark(&self, line: impl Into<i64>) -> JudgedMark {
        key_of([&*self.judge.fingerprint, &line.into().to_string()]).into()
    }

    /// `is_misdated` says that the note has just appeared, whatever its name says.
    pub fn is_new_note(&self, line: &Fragment, is_misdated: bool) -> bool {
        if self.unanswered.contains(&line.id) {
            return true;
        }
        if let Some(since) = self.since {
            return line.date >= Some(since);
        }
        let mark = mark_of_note(line);
        match self.marks.get(&mark) {
            None => is_misdated || line.date >= Some(self.first_day()),
            Some(_) if self.yields_to_a_model(mark) => false,
            Some(_) => line.date >= Some(self.own_from) && !self.marks.contains_key(&self.own_mark(mark)),
        }
    }

    /// `written` is the day on which the history saw somebody write it. Pages can be long, so a strong model compares
    /// only those of their lines that were written lately.
    pub fn is_new_entry(&self, entry: &Fragment, role: Role, written: Option<Date>) -> bool {
        let is_worth_its_cost = role.is_always_loaded() || written >= Some(self.own_from);
        let is_unread =
            ![self.own_mark(entry.id), mark_of_settled(entry)].iter().any(|mark| self.marks.contains_key(mark))
                && !self.yields_to_a_model(mark_of_entry(entry));
        self.unanswered.contains(&entry.id)
            || ((!self.judge.is_a_model || is_worth_its_cost) && (self.since.is_some() || is_unread))
    }

    /// The rules do not go over what a strong model has read.
    fn yields_to_a_model(&self, mark: JudgedMark) -> bool {
        !self.judge.is_a_model && self.was_read_by_a_model(mark)
    }

    pub fn was_read_by_a_model(&self, mark: JudgedMark) -> bool {
        self.marks.get(&mark) == Some(&true)
    }

    pub fn was_read_for_the_pages(&self, line: &Fragment) -> bool {
        self.marks.contains_key(&mark_of_reading(&Line::of(line)))
    }

    /// Marks some lines as read. It also fixes the first day of a judge that had none.
    pub fn mark(&self, lines: &Lines, store: &Store) -> Result<()> {
        let mut marks: Vec<JudgedMark> = Vec::new();
        for entry in &lines.entries {
            marks.push(self.own_mark(entry.fragment.id));
            marks.extend(self.judge.is_a_model.then(|| mark_of_entry(entry.fragment)));
        }
        for note in &lines.notes {
            let mark = mark_of_note(note.fragment);
            marks.extend([mark, self.own_mark(mark)]);
            marks.extend(self.judge.is_a_model.then(|| mark_of_reading(&Line::of(note.fragment))));
        }
        marks.into_iter().try_for_each(|mark| store.add_judged_mark(mark, self.judge.is_a_model))?;
        self.save_first_days(Date::MIN, store)
    }

    /// Notes that no line of the notes is left, so that later runs need not look far back.
    pub fn catch_up(&self, store: &Store) -> Result<()> {
        self.save_first_days(dates::plus(self.today, -REVISIT_DAYS), store)
    }

    fn save_first_days(&self, earliest: Date, store: &Store) -> Result<()> {
        store.set_judged_from(self.from.max(earliest))?;
        store.set_judged_from_by(&self.judge.fingerprint, self.own_from.max(earliest))
    }
}
