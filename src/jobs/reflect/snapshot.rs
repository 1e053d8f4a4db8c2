//! The files that reflect reads, each in its role.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;

use super::progress::{Progress, note_key};
use crate::claims::Statement;
use crate::history::sightings::{self, Sighting};
use crate::knowledge::entities;
use crate::review::{Book, Kind};
use crate::site::Site;
use crate::workspace::{Document, Fragment, Listed, Listing, Place, Role, WorkspacePath, dates};

/// Bounds on the time and memory of one run.
pub const MAX_ENTRIES: usize = 10_000;
const MAX_RECENT_LINES: usize = 20_000;

pub struct Snapshot<'a> {
    site: &'a Site,
    pub listing: Listing,
    /// The core files and the pages, core first.
    pub long_term: Vec<Document>,
    instructions: Vec<Document>,
    /// Oldest first, without transcripts. Archived ones confirm and name things, but are no evidence.
    pub notes: Vec<Document>,
    sightings: HashMap<i64, Sighting>,
}

impl<'a> Snapshot<'a> {
    /// Reads long-term memory, and the notes from `first_day` on.
    pub fn take(site: &'a Site, listing: Listing, first_day: Date) -> Result<Self> {
        let roles = &site.workspace.roles;
        let mut warnings = listing.warnings.clone();
        let mut long_term =
            site.workspace.documents(&listing, |path| roles.of_path(path).is_kept_memory(), &mut warnings);
        long_term.retain(|document| roles.of(document).is_kept_memory());
        long_term.sort_by_key(|document| roles.of(document) != Role::Core);
        let instructions =
            site.workspace.documents(&listing, |path| roles.of_path(path) == Role::Instructions, &mut warnings);
        if long_term.iter().chain(&instructions).flat_map(Document::prose).count() > MAX_ENTRIES {
            warnings.push("long-term memory is over the limit of 10,000 entries, so only the first are checked".into());
        }
        let loaded = long_term.iter().chain(&instructions).filter(|document| roles.of(document).is_always_loaded());
        let exposures = loaded.filter_map(Document::secrets_warning);
        warnings.extend(exposures.map(|warning| format!("{warning}; `memsleep purge` removes it")));
        site.warn_all(warnings);
        let sightings = sightings::all(site.store()?)?;
        let mut snapshot = Self { site, listing, long_term, instructions, notes: Vec::new(), sightings };
        snapshot.notes = snapshot.read_notes(first_day);
        Ok(snapshot)
    }

    fn read_notes(&self, first_day: Date) -> Vec<Document> {
        let (site, today) = (self.site, self.site.today());
        let read_from = first_day.min(dates::plus(today, -i64::from(site.config.reflect.stale_days)));
        let days: HashMap<&WorkspacePath, Date> =
            self.listing.files.iter().filter_map(|file| Some((&file.path, self.day_of_note(file)?))).collect();
        let future = days.values().filter(|day| **day > today).min();
        let mut warnings = Vec::from_iter(future.map(|day| format!("notes dated {day} or later wait until that day")));
        let is_read = |path: &WorkspacePath| {
            days.get(path).is_some_and(|day| *day <= today && (*day >= read_from || self.is_misdated(path)))
        };
        let mut notes = site.workspace.documents(&self.listing, is_read, &mut warnings);
        notes.retain(|note| !note.is_transcript());
        notes.sort_by_key(|note| days[&note.path]);
        for note in &mut notes {
            let day = days[&note.path];
            note.fragments.iter_mut().for_each(|line| line.date = Some(day));
            if self.is_misdated(&note.path) && dates::days(day, today) > site.config.expire.note_days.into() {
                warnings.push(format!("{} is new, but its name is old; check its date", note.path));
            }
        }
        site.warn_all(warnings);
        notes
    }

    /// A file that only the configuration makes a note is of the day in its name, or else of its last change.
    fn day_of_note(&self, file: &Listed) -> Option<Date> {
        match self.site.workspace.roles.of_path(&file.path) {
            Role::Note => dates::of_path(&file.path).or(Some(self.site.day_of(file.modified))),
            Role::Archive => file.path.place().day(),
            _ => None,
        }
    }

    pub fn is_note(&self, path: &WorkspacePath) -> bool {
        self.site.workspace.roles.of_path(path) == Role::Note
    }

    pub fn has_no_notes(&self) -> bool {
        !self.listing.files.iter().any(|file| self.is_note(&file.path))
    }

    fn is_misdated(&self, path: &WorkspacePath) -> bool {
        sightings::is_newly_seen(self.site, &self.sightings, path)
    }

    pub fn is_unjudged(&self, progress: &Progress, line: &Fragment) -> bool {
        progress.is_new_note(line, self.is_misdated(&line.path))
    }

    pub fn core(&self) -> Option<&Document> {
        self.long_term.iter().find(|document| document.place() == Place::Core)
    }

    /// The core files and the pages that memsleep does not keep itself.
    pub fn stated(&self) -> impl Iterator<Item = &Document> {
        self.long_term.iter().filter(|document| !entities::is_derived(&document.path))
    }

    /// All that can be contradicted, with its headings.
    pub fn entry_statements(&self) -> Vec<Statement<'_>> {
        let documents = self.long_term.iter().chain(&self.instructions);
        let statements =
            documents.flat_map(|document| Statement::each_of(document, self.site.workspace.roles.of(document)));
        let mut entries = 0;
        statements
            .take_while(|statement| {
                entries += usize::from(statement.fragment.is_prose());
                entries <= MAX_ENTRIES
            })
            .collect()
    }

    /// The notes from the first that has a new line on, and those that open suggestions come from. A block that
    /// was appended again says nothing new, so each wording counts once a day.
    pub fn note_statements(&self, progress: &Progress, book: &Book) -> Vec<Statement<'_>> {
        let notes: Vec<&Document> = self.notes.iter().filter(|note| self.is_note(&note.path)).collect();
        let Some(first) = notes.iter().position(|note| note.prose().any(|line| self.is_unjudged(progress, line)))
        else {
            return Vec::new();
        };
        let open =
            book.all().filter(|item| item.is_open() && matches!(item.kind, Kind::Promotion | Kind::Contradiction));
        let cited: HashSet<&WorkspacePath> =
            open.flat_map(|item| &item.evidence).map(|seen| &seen.citation.path).collect();
        let needed = notes[..first].iter().filter(|note| cited.contains(&note.path)).chain(&notes[first..]);
        let mut seen = HashSet::new();
        needed
            .flat_map(|note| Statement::each_of(note, Role::Note))
            .filter(|line| seen.insert(note_key(line.fragment)))
            .collect()
    }

    /// The latest lines of the notes that were read, oldest first.
    pub fn recent(&self) -> Vec<&Fragment> {
        let mut lines: Vec<&Fragment> = self.notes.iter().flat_map(Document::prose).collect();
        lines.split_off(lines.len().saturating_sub(MAX_RECENT_LINES))
    }

    pub fn last_days(&self, days: i64) -> Vec<&Fragment> {
        let recent = self.recent();
        let from = recent.last().and_then(|line| line.date).map(|last| dates::plus(last, -days));
        recent.into_iter().filter(|line| line.date > from).collect()
    }

    /// The day on which the history first had an entry.
    pub fn first_seen(&self, entry: &Fragment) -> Option<Date> {
        self.sightings.get(&entry.text_key()).map(|seen| self.site.day_of(seen.at))
    }

    /// When the history saw somebody write an entry.
    pub fn written(&self, entry: &Fragment) -> Option<Timestamp> {
        self.sightings.get(&entry.text_key()).filter(|seen| seen.was_written).map(|seen| seen.at)
    }
}
