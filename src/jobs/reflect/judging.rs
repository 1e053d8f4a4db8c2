//! Puts the new entries and the new notes before a judge, a portion at a time.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::chronology::Chronology;
use super::contract::{Briefing, Cost, Judge, Unjudged};
use super::findings::findings_of;
use super::judged_batch::JudgedBatch;
use super::memory::Memory;
use super::progress::{Advance, Progress};
use super::prompt::earlier_findings;
use super::question::verdicts_of_the_agent;
use super::snapshot::Snapshot;
use super::statement::Statement;
use super::verdict::Verdicts;
use crate::base::{FragmentId, ShowProgress, Warnings};
use crate::jobs::checks::notes;
use crate::llm::Answer;
use crate::review::{Phrase, Suggestion, Suggestions};
use crate::store::AskedLines;
use crate::text::{Language, count};
use crate::workspace::Fragment;

pub struct Judging<'r> {
    pub snapshot: &'r Snapshot<'r>,
    pub progress: &'r Progress,
    pub earlier: &'r Suggestions,
    pub language: Language,
    pub show_progress: &'r ShowProgress,
    pub warnings: &'r Warnings,
}

fn lines_where<'s>(lines: &[&'s Statement<'s>], is_wanted: impl Fn(&Statement) -> bool) -> Vec<&'s Statement<'s>> {
    lines.iter().copied().filter(|line| is_wanted(line)).collect()
}

impl Judging<'_> {
    /// Hands each portion to `keep`, and says what was done.
    pub fn run(&self, judge: &mut dyn Judge, keep: &mut dyn FnMut(JudgedBatch) -> Result<()>) -> Result<Phrase> {
        let is_new_note = |line: &Fragment| self.snapshot.is_unjudged(self.progress, line);
        self.with_memory(is_new_note, |memory| {
            let entries = lines_where(&memory.entries, |entry| self.is_new_entry(entry));
            let notes = lines_where(&memory.notes, |note| is_new_note(note.fragment));
            let left = self.judge_all(judge, memory, Unjudged { entries: &entries, notes: &notes }, keep)?;
            Ok(self.summary(&notes[..notes.len() - left], memory.entries.len()))
        })
    }

    /// What the rules make of their open findings, with all that has been written since.
    pub fn recheck(&self) -> JudgedBatch {
        // A file that cannot be read tonight takes nothing back.
        let can_be_judged = |item: &&Suggestion| {
            let mut paths = item
                .evidence
                .iter()
                .map(|seen| &seen.citation.path)
                .chain(item.target.iter().map(|target| &target.path));
            item.is_open() && item.is_by_the_rules() && paths.all(|path| self.snapshot.has_read(path))
        };
        let open: Vec<&Suggestion> = self.earlier.all().filter(can_be_judged).collect();
        let mut found = Vec::new();
        if !open.is_empty() {
            found = self.with_memory(
                |_| false,
                |memory| findings_of(&notes::verdicts_on(memory), self.snapshot, self.language),
            );
        }
        JudgedBatch::of_recheck(&open, &found, self.progress.past(Unjudged::NOTHING, false))
    }

    /// What the agent's answer to a waiting question comes to, as the files are now.
    pub fn answered(&self, asked: &AskedLines, answer: &Answer) -> JudgedBatch {
        let ids: HashSet<FragmentId> = asked.judged.iter().copied().collect();
        let was_asked = |line: &Fragment| ids.contains(&line.id);
        self.with_memory(was_asked, |memory| {
            let entries = lines_where(&memory.entries, |entry| was_asked(entry.fragment));
            let notes = lines_where(&memory.notes, |note| was_asked(note.fragment));
            let judged = Unjudged { entries: &entries, notes: &notes };
            self.portion_of(verdicts_of_the_agent(memory, asked, judged, answer), self.progress.past(judged, false))
        })
    }

    /// Reads long-term memory, and the notes from the first that has a wanted line.
    fn with_memory<T>(&self, is_wanted: impl Fn(&Fragment) -> bool, work: impl for<'s> FnOnce(&Memory<'s>) -> T) -> T {
        let entries = self.snapshot.entry_statements();
        let notes = self.snapshot.note_statements(is_wanted, self.earlier);
        let chronology = Chronology::new(self.snapshot, &entries);
        let order = |line: &Fragment, entry: &Fragment| chronology.order(line, entry);
        work(&Memory::new(&entries, &notes, &order))
    }

    fn portion_of(&self, verdicts: Verdicts, advance: Advance) -> JudgedBatch {
        self.warnings.extend(&verdicts.dropped);
        JudgedBatch::of_verdicts(findings_of(&verdicts, self.snapshot, self.language), verdicts, self.earlier, advance)
    }

    fn is_new_entry(&self, entry: &Statement) -> bool {
        let line = entry.fragment;
        entry.role.is_kept_memory()
            && !line.place.is_derived()
            && self.progress.is_new_entry(line, entry.role, self.snapshot.day_written(line))
    }

    /// Returns how many of the notes the judge did not get to.
    fn judge_all<'s>(
        &self,
        judge: &mut dyn Judge,
        memory: &Memory<'s>,
        all: Unjudged<'_, 's>,
        keep: &mut dyn FnMut(JudgedBatch) -> Result<()>,
    ) -> Result<usize> {
        let report = |left: usize| {
            (self.show_progress)("Judging notes", (all.notes.len() - left) as u64, all.notes.len() as u64)
        };
        if let Some(Cost { questions: questions @ 2.., tokens }) = judge.cost(memory, all) {
            tracing::info!(
                "the new lines take {questions} questions and about {tokens} tokens, as far as `llm.max_calls` allows"
            );
        }
        let mut briefing = self.briefing(memory);
        // A later question is shown what the earlier ones have found.
        let mut so_far = self.earlier.clone();
        let mut lines = all;
        while !lines.is_empty() {
            report(lines.notes.len());
            briefing.open = earlier_findings::open_findings(&so_far);
            let Some(verdicts) = judge.judge(memory, lines, &briefing)? else {
                self.warn_of_waiting(lines, judge.cost(memory, lines).unwrap_or_default());
                break;
            };
            let judged =
                Unjudged { entries: &lines.entries[..verdicts.entries], notes: &lines.notes[..verdicts.notes] };
            lines = lines.after(verdicts.entries, verdicts.notes);
            let marked = if verdicts.question.is_some() { Unjudged::NOTHING } else { judged };
            let portion = self
                .portion_of(verdicts, self.progress.past(marked, lines.notes.is_empty() && !judged.notes.is_empty()));
            portion.enter(&mut so_far);
            keep(portion)?;
        }
        report(0);
        Ok(lines.notes.len())
    }

    fn briefing(&self, memory: &Memory) -> Briefing {
        let written = |entry: &&Statement| Some((entry.fragment.id, self.snapshot.day_written(entry.fragment)?));
        Briefing {
            today: self.snapshot.clock.today(),
            written: memory.entries.iter().filter_map(written).collect(),
            offered: earlier_findings::rejected_promotions(self.earlier),
            open: Vec::new(),
        }
    }

    fn warn_of_waiting(&self, lines: Unjudged, cost: Cost) {
        let waiting = lines.entries.len() + lines.notes.iter().filter(|note| note.fragment.is_prose()).count();
        self.warnings.add(format!(
            "`llm.max_calls` was reached, so {waiting} lines wait for the next run: {}, and about {} tokens",
            count(cost.questions, "question"),
            cost.tokens
        ));
    }

    fn summary(&self, judged: &[&Statement], entries: usize) -> Phrase {
        let lines: Vec<&Fragment> = judged.iter().map(|note| note.fragment).filter(|line| line.is_prose()).collect();
        let files: BTreeSet<&str> = lines.iter().map(|line| &*line.path).collect();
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
