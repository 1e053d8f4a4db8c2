//! Puts the new entries and the new notes before a judge, a portion at a time.

use std::collections::BTreeSet;

use anyhow::Result;

use super::chronology::Chronology;
use super::findings::Findings;
use super::progress::{Advance, Progress};
use super::snapshot::Snapshot;
use crate::claims::Statement;
use crate::ids::{SuggestionId, WordingKey};
use crate::judge::{Judge, Memory, NotedRelation, between_entries};
use crate::progress::ShowProgress;
use crate::review::Suggestions;
use crate::store::Relations;
use crate::suggestions::{Phrase, Suggestion};
use crate::text::Language;
use crate::warnings::Warnings;
use crate::workspace::Fragment;

/// What a part of the notes gave. Each is stored at once, so that a run which is cut short loses none of them.
pub struct Portion {
    pub findings: Vec<Suggestion>,
    /// Open suggestions that these notes have answered, each with the remark to close it with.
    pub answered: Vec<(SuggestionId, Phrase)>,
    pub advance: Advance,
    pub relations: Relations,
}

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
        let Self { snapshot, progress, earlier, language, .. } = *self;
        let entries = snapshot.entry_statements();
        let notes = snapshot.note_statements(progress, earlier);
        let notes: Vec<&Statement> = notes.iter().collect();
        let chronology = Chronology::new(snapshot, &entries);
        let order = |line: &Fragment, entry: &Fragment| chronology.order(line, entry);
        let memory = Memory::new(&entries, &order);
        let findings = Findings { snapshot, earlier, memory: &memory, notes: &notes, language };
        let unjudged: Vec<&Statement> =
            notes.iter().copied().filter(|note| snapshot.is_unjudged(progress, note.fragment)).collect();

        keep(self.without_a_judge(&findings, &entries, &unjudged))?;
        let judged = self.judge_notes(judge, &findings, &unjudged, keep)?;
        Ok(self.summary(&unjudged[..judged], memory.entries.len()))
    }

    /// What the rules find for every engine: new entries against the others, and what the new notes make of the open
    /// suggestions.
    fn without_a_judge<'s>(
        &self,
        findings: &Findings<'s>,
        entries: &'s [Statement<'s>],
        unjudged: &[&'s Statement<'s>],
    ) -> Portion {
        let is_new =
            |entry: &&Statement| self.progress.is_new_entry(entry.fragment) && !entry.fragment.place.is_derived();
        let new_entries: Vec<&Statement> = entries.iter().filter(is_new).collect();
        let mut conflicts = between_entries(findings.memory, &new_entries);
        conflicts.extend(findings.changed_again(unjudged));
        Portion {
            findings: findings.contradictions(conflicts),
            answered: findings.answered_by(unjudged),
            advance: self.progress.past_entries(&new_entries),
            relations: Relations::new(),
        }
    }

    /// Returns how many of the notes the judge got through.
    fn judge_notes<'s>(
        &self,
        judge: &mut dyn Judge,
        findings: &Findings<'s>,
        unjudged: &[&'s Statement<'s>],
        keep: &mut dyn FnMut(Portion) -> Result<()>,
    ) -> Result<usize> {
        let report = |done: usize| (self.show_progress)("Judging notes", done as u64, unjudged.len() as u64);
        let mut done = 0;
        while done < unjudged.len() {
            report(done);
            let rest = &unjudged[done..];
            let verdicts = judge.judge(findings.memory, rest)?;
            if verdicts.judged == 0 {
                let waiting = rest.iter().filter(|note| note.fragment.is_prose()).count();
                self.warnings.add(format!("`llm.max_calls` was reached, so {waiting} lines wait for the next run"));
                break;
            }
            done += verdicts.judged;
            let findings = findings.since_the_day_of(rest[0]);
            let mut found = findings.contradictions(verdicts.conflicts);
            found.extend(findings.promotions(verdicts.promotions));
            keep(Portion {
                findings: found,
                answered: Vec::new(),
                advance: self.progress.past_notes(&rest[..verdicts.judged], done == unjudged.len()),
                relations: by_line(verdicts.relations),
            })?;
        }
        report(unjudged.len());
        Ok(done)
    }

    fn summary(&self, judged: &[&Statement], entries: usize) -> Phrase {
        let lines: Vec<&Fragment> = judged.iter().map(|note| note.fragment).filter(|line| line.is_prose()).collect();
        let files: BTreeSet<&str> = lines.iter().map(|line| &*line.path).collect();
        if !lines.is_empty() {
            Phrase::new("did-reflect", &[&lines.len(), &files.len(), &entries])
        } else if self.snapshot.has_no_notes() {
            Phrase::new("did-no-notes", &[&entries])
        } else {
            Phrase::new("did-nothing-new", &[&entries])
        }
    }
}

fn by_line(noted: Vec<NotedRelation>) -> Relations {
    let mut relations = Relations::new();
    for NotedRelation { note, relation } in noted {
        relations.entry(WordingKey::of([&*note.citation().text])).or_default().push(relation);
    }
    relations
}
