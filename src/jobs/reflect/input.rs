//! What reflect works on: the files, the earlier suggestions, and the lines that are new.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::civil::Date;

use super::chronology::Chronology;
use super::findings::findings_of;
use super::memory::Memory;
use super::progress::Progress;
use super::snapshot::Snapshot;
use super::statement::{Lines, Statement};
use super::verdict::Verdicts;
use crate::app::App;
use crate::jobs::plan::language_of;
use crate::review::{Phrase, Suggestion, Suggestions};
use crate::text::{Language, dates};
use crate::workspace::{Fragment, Listing};

pub struct Input<'a> {
    pub app: &'a App,
    pub snapshot: Snapshot<'a>,
    pub earlier: Suggestions,
    pub language: Language,
}

impl<'a> Input<'a> {
    /// With the notes from a day on, those that open findings cite, and those that may have facts for entity pages.
    pub fn gather(app: &'a App, listing: Listing, first_day: Date) -> Result<Self> {
        let App { clock, config, warnings, .. } = app;
        let earlier = app.current_suggestions()?;
        let mut snapshot = Snapshot::without_notes(app, listing, app.sightings()?);
        snapshot.written_facts = app.store()?.facts()?.into_iter().filter_map(|fact| fact.bullet).collect();
        let open = earlier.all().filter(|item| item.is_open() && item.is_by_the_rules());
        let cited = open.flat_map(|item| &item.evidence).filter_map(|seen| seen.date);
        let has_pages = snapshot.long_term.iter().any(|page| page.place.is_derived());
        let for_pages = has_pages.then(|| dates::plus(clock.today(), -i64::from(config.reflect.stale_days)));
        snapshot.read_notes(cited.chain(for_pages).fold(first_day, Date::min), config.expire.note_days, warnings);
        snapshot.mark_outside_text(&app.outside_text()?);
        let language = language_of(config, snapshot.long_term.iter().chain(&snapshot.notes));
        Ok(Self { app, snapshot, earlier, language })
    }

    /// Reads long-term memory, and the notes from the first that has a wanted line.
    pub fn with_memory<T>(
        &self,
        is_wanted: impl Fn(&Fragment) -> bool,
        work: impl for<'s> FnOnce(&Memory<'s>) -> T,
    ) -> T {
        let entries = self.snapshot.entry_statements();
        let notes = self.snapshot.note_statements(is_wanted, &self.earlier);
        work(&Memory::new(&entries, &notes, Chronology::new(&self.snapshot, &entries)))
    }

    /// The same, with the lines that a judge has yet to read.
    pub fn with_new_lines<T>(&self, progress: &Progress, work: impl for<'s> FnOnce(&Memory<'s>, Lines<'s>) -> T) -> T {
        let is_new_note = |line: &Fragment| self.snapshot.is_unjudged(progress, line);
        let is_new_entry = |Statement { fragment, role, .. }: &Statement| {
            (role.is_kept_memory() || self.app.workspace.is_tidied(&fragment.path))
                && !fragment.place.is_derived()
                && progress.is_new_entry(fragment, *role, self.snapshot.day_written(fragment))
        };
        self.with_memory(is_new_note, |memory| work(memory, memory.lines_where(is_new_entry, is_new_note)))
    }

    pub fn suggestions_of(&self, verdicts: &Verdicts) -> Vec<Suggestion> {
        findings_of(verdicts, &self.snapshot, self.language)
    }

    /// Says that these notes were read.
    pub fn summary(&self, notes: &[&Statement], memory: &Memory) -> Phrase {
        let lines: Vec<&Fragment> = notes.iter().map(|note| note.fragment).filter(|line| line.is_prose()).collect();
        let files: BTreeSet<&str> = lines.iter().map(|line| &*line.path).collect();
        let entries = memory.entries.len();
        if !lines.is_empty() {
            Phrase::new("did-reflect", &[&lines.len(), &files.len(), &entries])
        } else if self.snapshot.workspace.has_an_index() {
            Phrase::new("did-topics", &[&entries])
        } else if self.snapshot.has_no_notes() {
            Phrase::new("did-no-notes", &[&entries])
        } else {
            Phrase::new("did-nothing-new", &[&entries])
        }
    }
}
