//! The files that reflect reads, each in its role.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use jiff::civil::Date;

use super::progress::{Progress, mark_of_note};
use super::statement::Statement;
use crate::app::App;
use crate::base::{Clock, Warnings, WorkspacePath};
use crate::config::Role;
use crate::history::{OutsideText, Sightings};
use crate::knowledge::entities::{Page, is_a_fact};
use crate::review::Suggestions;
use crate::text::dates;
use crate::workspace::layout::Place;
use crate::workspace::{Document, Fragment, Listed, Listing, Workspace, capture};

/// A bound on the time and memory of one run.
const MAX_ENTRIES: usize = 10_000;

pub struct Snapshot<'a> {
    pub workspace: &'a Workspace,
    pub clock: &'a Clock,
    pub listing: Listing,
    pub sightings: Sightings,
    /// The core files and the pages, core first.
    pub long_term: Vec<Document>,
    pub instructions: Vec<Document>,
    /// Oldest first. A transcript has only the lasting things that the user said. Archived ones are read only for the
    /// findings that cite them.
    pub notes: Vec<Document>,
    /// Where the main file is an index: when each topic file last changed, and each file of instructions.
    topic_times: HashMap<WorkspacePath, Timestamp>,
    /// The facts that the autopilot has written to pages. The reading keeps those, and they are no entries.
    pub written_facts: HashSet<String>,
}

impl<'a> Snapshot<'a> {
    /// Reads long-term memory and the instructions.
    pub fn without_notes(
        App { workspace, clock, warnings, .. }: &'a App,
        listing: Listing,
        sightings: Sightings,
    ) -> Self {
        warnings.extend(&listing.warnings);
        let role_of = |file: &Listed| workspace.role_of_path(&file.path);
        let mut long_term = workspace.documents(&listing, |file| role_of(file).is_kept_memory(), warnings);
        long_term.retain(|document| workspace.role_of(document).is_kept_memory());
        long_term.sort_by_key(|document| (workspace.role_of(document) != Role::Core, document.place != Place::Core));
        let instructions = workspace.documents(&listing, |file| role_of(file) == Role::Instructions, warnings);

        let all = long_term.iter().chain(&instructions);
        if all.clone().flat_map(Document::prose).count() > MAX_ENTRIES {
            warnings.add("long-term memory is over the limit of 10,000 entries, so only the first are checked");
        }
        let topics = long_term.iter().filter(|page| page.place == Place::Topic).chain(&instructions);
        let time_of = |page: &Document| {
            let modified = || Some(listing.files.iter().find(|file| file.path == page.path)?.modified);
            Some((page.path.clone(), page.noted_change().or_else(modified)?))
        };
        let topic_times = topics.filter(|_| workspace.has_an_index()).filter_map(time_of).collect();
        Self {
            workspace,
            clock,
            listing,
            sightings,
            long_term,
            instructions,
            notes: Vec::new(),
            topic_times,
            written_facts: HashSet::new(),
        }
    }

    /// Reads the notes from a day up to today, and any older one that has just appeared. `note_days` is the age at
    /// which that deserves a warning.
    pub fn read_notes(&mut self, first_day: Date, note_days: u16, warnings: &Warnings) {
        let today = self.clock.today();
        let days: HashMap<&WorkspacePath, Date> =
            self.listing.files.iter().filter_map(|file| Some((&file.path, self.day_of_note(file)?))).collect();
        if let Some(day) = days.values().filter(|day| **day > today).min() {
            warnings.add(format!("notes dated {day} or later wait until that day"));
        }
        let is_wanted = |file: &Listed| {
            days.get(&file.path)
                .is_some_and(|day| *day <= today && (*day >= first_day || self.sightings.is_new_note(&file.path)))
        };
        let mut notes = self.workspace.documents(&self.listing, is_wanted, warnings);
        for transcript in notes.iter_mut().filter(|note| note.is_transcript()) {
            transcript.fragments = capture::lasting_lines_of(transcript);
        }
        notes.sort_by_key(|note| days[&note.path]);
        for note in notes.iter_mut().filter(|note| note.place != Place::Journal) {
            let day = days[&note.path];
            for line in &mut note.fragments {
                line.date = Some(day);
            }
            if self.sightings.is_new_note(&note.path) && dates::days(day, today) > note_days.into() {
                warnings.add(format!("{} is new, but its name is old; check its date", note.path));
            }
        }
        for journal in notes.iter_mut().filter(|note| note.place == Place::Journal) {
            journal.keep_days(first_day..=today);
        }
        self.notes = notes;
    }

    pub fn mark_outside_text(&mut self, outside: &OutsideText) {
        let all = self.long_term.iter_mut().chain(&mut self.instructions).chain(&mut self.notes);
        all.for_each(|document| outside.mark_document(document));
    }

    pub fn has_read(&self, path: &WorkspacePath) -> bool {
        self.long_term.iter().chain(&self.instructions).chain(&self.notes).any(|document| document.path == *path)
    }

    /// How many lines of the notes that a run looks at no strong model has read.
    pub fn unread_by_a_model(&self, progress: &Progress) -> usize {
        let lines = self.notes.iter().filter(|note| self.is_note(&note.path)).flat_map(Document::prose);
        let marks = lines.filter(|line| line.date >= Some(progress.first_day())).map(mark_of_note);
        marks.filter(|mark| !progress.was_read_by_a_model(*mark)).collect::<HashSet<_>>().len()
    }

    /// A file that only the configuration makes a note is of the day in its name, or else of its last change.
    fn day_of_note(&self, file: &Listed) -> Option<Date> {
        match self.workspace.role_of_path(&file.path) {
            Role::Note if file.place == Place::Journal => Some(self.clock.today()),
            Role::Note => dates::of_path(&file.path).or(Some(self.clock.day_of(file.modified))),
            Role::Archive => file.place.day(),
            _ => None,
        }
    }

    pub fn is_note(&self, path: &WorkspacePath) -> bool {
        self.workspace.role_of_path(path) == Role::Note
    }

    pub fn has_no_notes(&self) -> bool {
        !self.listing.files.iter().any(|file| self.is_note(&file.path))
    }

    pub fn is_unjudged(&self, progress: &Progress, line: &Fragment) -> bool {
        !line.place.is_in_archive() && progress.is_new_note(line, self.sightings.is_new_note(&line.path))
    }

    /// The day on which the history saw somebody write an entry, or else on which its topic file last changed.
    pub fn day_written(&self, entry: &Fragment) -> Option<Date> {
        self.sightings.written(entry.key()).or(self.time_of_topic(&entry.path)).map(|time| self.clock.day_of(time))
    }

    pub fn time_of_topic(&self, path: &WorkspacePath) -> Option<Timestamp> {
        self.topic_times.get(path).copied()
    }

    pub fn core(&self) -> Option<&Document> {
        self.long_term.iter().find(|document| document.place == Place::Core)
    }

    /// The core file or the page that an entry is in.
    pub fn document_of(&self, entry: &Fragment) -> Option<&Document> {
        self.long_term.iter().find(|document| document.path == entry.path)
    }

    /// The core files and the pages that memsleep does not fill itself.
    pub fn underived(&self) -> impl Iterator<Item = &Document> {
        self.long_term.iter().filter(|document| !document.place.is_derived())
    }

    pub fn entity_pages(&self) -> Vec<Page> {
        self.long_term.iter().filter(|page| page.place.is_derived()).cloned().filter_map(Page::read).collect()
    }

    /// All that can be contradicted, with its headings.
    pub fn entry_statements(&self) -> Vec<Statement<'_>> {
        let documents = self.long_term.iter().chain(&self.instructions);
        let statements = documents.flat_map(|document| Statement::each_of(document, self.workspace.role_of(document)));
        let is_the_readings = |line: &Fragment| {
            line.place == Place::EntityIndex
                || (line.place.is_derived() && (self.written_facts.contains(&line.text) || !is_a_fact(line)))
        };
        let statements = statements.filter(|statement| !is_the_readings(statement.fragment));
        let mut entries = 0;
        let is_within_limit = |statement: &Statement| {
            entries += usize::from(statement.fragment.is_prose());
            entries <= MAX_ENTRIES
        };
        statements.take_while(is_within_limit).collect()
    }

    /// The notes from the first on that has a new line, or that an open finding of the rules cites. A block that was
    /// appended again says nothing new, so each wording counts once a day.
    pub fn note_statements(&self, is_new: impl Fn(&Fragment) -> bool, earlier: &Suggestions) -> Vec<Statement<'_>> {
        let open = earlier.all().filter(|item| item.is_open() && item.is_by_the_rules());
        let cited: HashSet<&WorkspacePath> =
            open.flat_map(|item| &item.evidence).map(|seen| &seen.citation.path).collect();
        let is_read =
            |note: &&Document| self.is_note(&note.path) || cited.contains(&note.path) || note.prose().any(&is_new);
        let notes = self.notes.iter().filter(is_read);
        let needed = notes.skip_while(|note| !cited.contains(&note.path) && !note.prose().any(&is_new));
        let statements = needed.flat_map(|note| Statement::each_of(note, Role::Note));
        let mut seen = HashSet::new();
        let mut statements: Vec<Statement> =
            statements.filter(|line| seen.insert(mark_of_note(line.fragment))).collect();
        // A journal's days lie among those of the other notes.
        statements.sort_by_key(|line| line.fragment.date);
        statements
    }
}
