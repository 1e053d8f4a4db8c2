//! Puts the new entries and the new notes before a judge, a portion at a time.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::chronology::Chronology;
use super::findings::Findings;
use super::portion::Portion;
use super::progress::Progress;
use super::snapshot::Snapshot;
use crate::ask::Answer;
use crate::claims::Statement;
use crate::ids::FragmentId;
use crate::judge::{Briefing, Cost, Judge, Memory, Unjudged, verdicts_of_the_agent};
use crate::progress::ShowProgress;
use crate::review::Suggestions;
use crate::secrets::{self, Masked};
use crate::store::AskedLines;
use crate::suggestions::{Phrase, Status, Suggestion, SuggestionKind};
use crate::text::{Language, count};
use crate::warnings::Warnings;
use crate::workspace::Fragment;

/// A strong model is told of this many earlier promotions, and of so many characters of each.
const MAX_OFFERED: usize = 20;
const OFFERED_CHARS: usize = 120;

pub struct Judging<'r> {
    pub snapshot: &'r Snapshot<'r>,
    pub progress: &'r Progress,
    pub earlier: &'r Suggestions,
    pub language: Language,
    pub show_progress: &'r ShowProgress,
    pub warnings: &'r Warnings,
}

impl Judging<'_> {
    /// Hands each portion to `keep`, and says what was done.
    pub fn run(&self, judge: &mut dyn Judge, keep: &mut dyn FnMut(Portion) -> Result<()>) -> Result<Phrase> {
        let is_new_note = |line: &Fragment| self.snapshot.is_unjudged(self.progress, line);
        self.with_findings(is_new_note, |findings| {
            let entries: Vec<&Statement> =
                findings.memory.entries.iter().copied().filter(|entry| self.is_new_entry(entry)).collect();
            let notes: Vec<&Statement> =
                findings.notes.iter().copied().filter(|note| is_new_note(note.fragment)).collect();
            keep(Portion::of_open_suggestions(findings, self.progress, &notes))?;
            let left = self.judge_all(judge, findings, Unjudged { entries: &entries, notes: &notes }, keep)?;
            Ok(self.summary(&notes[..notes.len() - left], findings.memory.entries.len()))
        })
    }

    /// What the agent's answer to a waiting question comes to, as the files are now.
    pub fn answered(&self, asked: &AskedLines, answer: &Answer) -> Portion {
        let ids: HashSet<FragmentId> = asked.judged.iter().copied().collect();
        let was_asked = |line: &Fragment| ids.contains(&line.id);
        self.with_findings(was_asked, |findings| {
            let entries: Vec<&Statement> =
                findings.memory.entries.iter().copied().filter(|entry| was_asked(entry.fragment)).collect();
            let notes: Vec<&Statement> =
                findings.notes.iter().copied().filter(|note| was_asked(note.fragment)).collect();
            let judged = Unjudged { entries: &entries, notes: &notes };
            let verdicts = verdicts_of_the_agent(findings.memory, asked, judged, answer);
            Portion::of_verdicts(findings, verdicts, judged, self.progress.past(judged, false))
        })
    }

    /// Reads long-term memory, and the notes from the first that has a wanted line.
    fn with_findings<T>(&self, is_wanted: impl Fn(&Fragment) -> bool, work: impl FnOnce(&Findings) -> T) -> T {
        let Self { snapshot, earlier, language, .. } = *self;
        let entries = snapshot.entry_statements();
        let notes = snapshot.note_statements(is_wanted, earlier);
        let notes: Vec<&Statement> = notes.iter().collect();
        let chronology = Chronology::new(snapshot, &entries);
        let order = |line: &Fragment, entry: &Fragment| chronology.order(line, entry);
        let memory = Memory::new(&entries, &order);
        work(&Findings { snapshot, earlier, memory: &memory, notes: &notes, later: &notes, language })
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
        findings: &Findings<'s>,
        all: Unjudged<'_, 's>,
        keep: &mut dyn FnMut(Portion) -> Result<()>,
    ) -> Result<usize> {
        let report = |left: usize| {
            (self.show_progress)("Judging notes", (all.notes.len() - left) as u64, all.notes.len() as u64)
        };
        if let Some(Cost { questions: questions @ 2.., tokens }) = judge.cost(findings.memory, all) {
            tracing::info!(
                "the new lines take {questions} questions and about {tokens} tokens, as far as `llm.max_calls` allows"
            );
        }
        let briefing = self.briefing(findings.memory);
        let mut lines = all;
        while !lines.is_empty() {
            report(lines.notes.len());
            let Some(verdicts) = judge.judge(findings.memory, lines, &briefing)? else {
                self.warn_of_waiting(lines, judge.cost(findings.memory, lines).unwrap_or_default());
                break;
            };
            let judged =
                Unjudged { entries: &lines.entries[..verdicts.entries], notes: &lines.notes[..verdicts.notes] };
            lines = lines.after(verdicts.entries, verdicts.notes);
            let marked = if verdicts.question.is_some() { Unjudged::NOTHING } else { judged };
            let advance = self.progress.past(marked, lines.notes.is_empty() && !judged.notes.is_empty());
            keep(Portion::of_verdicts(findings, verdicts, judged, advance))?;
        }
        report(0);
        Ok(lines.notes.len())
    }

    fn briefing(&self, memory: &Memory) -> Briefing {
        let written = |entry: &&Statement| Some((entry.fragment.id, self.snapshot.day_written(entry.fragment)?));
        let is_offered = |item: &&Suggestion| {
            item.kind == SuggestionKind::Promotion
                && (item.status == Status::Rejected || (item.is_open() && item.is_by_model()))
        };
        let mut offered: Vec<&Suggestion> = self.earlier.all().filter(is_offered).collect();
        offered.sort_by_key(|item| std::cmp::Reverse(item.opened));
        let text_of = |item: &Suggestion| -> Masked { secrets::mask(&item.key).shortened(OFFERED_CHARS) };
        Briefing {
            today: self.snapshot.clock.today(),
            written: memory.entries.iter().filter_map(written).collect(),
            offered: offered.into_iter().take(MAX_OFFERED).map(text_of).collect(),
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
