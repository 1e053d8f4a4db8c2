//! Turns a judge's verdicts into suggestions, without those that a later note takes back.

use std::collections::{HashMap, HashSet};

use super::snapshot::Snapshot;
use super::topics;
use crate::claims::Statement;
use crate::config::Job;
use crate::ids::{FragmentId, SuggestionId};
use crate::jobs::placing::Placer;
use crate::judge::later::{self, Change, Contested};
use crate::judge::{Conflict, Memory, Mending, Promotion, Reason};
use crate::layout::{Role, WorkspacePath};
use crate::review::Suggestions;
use crate::suggestions::{Destination, EntryRef, Evidence, Phrase, Status, Step, Suggestion, SuggestionKind};
use crate::text::Language;
use crate::workspace::Fragment;

pub struct Findings<'r> {
    pub snapshot: &'r Snapshot<'r>,
    pub earlier: &'r Suggestions,
    pub memory: &'r Memory<'r>,
    /// Oldest first. They go on to the latest, so each portion is checked against all that came after it.
    pub notes: &'r [&'r Statement<'r>],
    /// Those of the notes that the rules may take a finding back by.
    pub later: &'r [&'r Statement<'r>],
    pub language: Language,
}

fn last_cited(item: &Suggestion) -> Option<(WorkspacePath, usize)> {
    let last = &item.evidence.iter().max_by_key(|seen| (seen.date, seen.citation.line))?.citation;
    Some((last.path.clone(), last.line))
}

impl<'r> Findings<'r> {
    /// Without the notes of earlier days, which cannot take back what this line or a later one shows.
    pub fn since_the_day_of(&self, line: &Statement) -> Self {
        let first = self.notes.partition_point(|note| note.fragment.date < line.fragment.date);
        Self { later: &self.notes[first..], ..*self }
    }

    /// Without the notes up to this line. A strong model has weighed those that it was given.
    pub fn after(&self, line: Option<&Statement>) -> Self {
        let last = line.and_then(|line| self.notes.iter().position(|note| note.fragment.id == line.fragment.id));
        Self { later: &self.notes[last.map_or(0, |last| last + 1)..], ..*self }
    }

    pub fn contradictions(&self, mut conflicts: Vec<Conflict<'r>>) -> Vec<Suggestion> {
        let change = |conflict: &Conflict<'r>| {
            let Reason::Value { new, .. } = &conflict.reason else { return None };
            let contested = conflict.contested.clone()?;
            Some(Change { entry: conflict.entry, contested, note: conflict.evidence, new_value: new.clone() })
        };
        conflicts.extend(later::changes_again(conflicts.iter().filter_map(change).collect(), self.later));
        topics::keep_credible(&mut conflicts, self.snapshot);
        let contested = |conflict: &Conflict<'r>| Contested { entry: conflict.entry, span: conflict.contested.clone() };
        let confirmations = later::last_confirmations(&conflicts.iter().map(contested).collect::<Vec<_>>(), self.later);
        let stands = |(conflict, confirmation): &(Conflict, Option<&Fragment>)| {
            !confirmation.is_some_and(|note| later::is_after(note, conflict.evidence.fragment))
        };
        conflicts.into_iter().zip(confirmations).filter(stands).map(|(conflict, _)| self.suggest(conflict)).collect()
    }

    pub fn promotions(&self, mut promotions: Vec<Promotion>) -> Vec<Suggestion> {
        let latest_note = |promotion: &Promotion| {
            promotion.notes.iter().max_by_key(|note| (note.date, note.line())).map(|note| note.id)
        };
        let wanted: HashSet<FragmentId> = promotions.iter().filter_map(latest_note).collect();
        let lines: Vec<&Statement> =
            self.notes.iter().copied().filter(|note| wanted.contains(&note.fragment.id)).collect();
        let overtaken = later::overtaken(&lines, self.later);
        promotions.retain(|promotion| !latest_note(promotion).is_some_and(|id| overtaken.contains(&id)));
        let Snapshot { workspace, clock, .. } = self.snapshot;
        let placer = Placer { workspace, core: self.snapshot.core(), today: clock.today(), language: self.language };
        promotions.iter().map(|promotion| placer.suggest(promotion)).collect()
    }

    /// The open suggestions that new lines settle: a contradiction whose entry they confirm, and a promotion that
    /// they take back.
    pub fn answered_by(&self, new_lines: &[&'r Statement<'r>]) -> Vec<(SuggestionId, Phrase)> {
        let confirmed = self.confirmed_by(new_lines).into_iter().map(|id| (id, Phrase::new("reaffirmed", &[])));
        confirmed
            .chain(self.overtaken_by(new_lines).into_iter().map(|id| (id, Phrase::new("overtaken", &[]))))
            .collect()
    }

    /// What new lines make of the values that open contradictions would write.
    pub fn changed_again(&self, new_lines: &[&'r Statement<'r>]) -> Vec<Conflict<'r>> {
        let entries = self.entries_by_id();
        let notes = self.notes_by_place();
        let change = |item: &Suggestion| {
            let entry = *entries.get(&item.target.as_ref()?.id)?;
            let contested = item.contested.clone().filter(|span| entry.fragment.text.get(span.clone()).is_some())?;
            Some(Change { entry, contested, note: notes.get(&last_cited(item)?)?, new_value: item.new_value.clone()? })
        };
        later::changes_again(self.open(SuggestionKind::Contradiction).filter_map(change).collect(), new_lines)
    }

    fn entries_by_id(&self) -> HashMap<FragmentId, &'r Statement<'r>> {
        self.memory.entries.iter().map(|entry| (entry.fragment.id, *entry)).collect()
    }

    fn notes_by_place(&self) -> HashMap<(WorkspacePath, usize), &'r Statement<'r>> {
        self.notes.iter().map(|note| ((note.fragment.path.clone(), note.fragment.line()), *note)).collect()
    }

    fn open(&self, kind: SuggestionKind) -> impl Iterator<Item = &Suggestion> {
        self.earlier.all().filter(move |item| item.is_open() && item.kind == kind && item.job == Job::Reflect)
    }

    fn confirmed_by(&self, new_lines: &[&'r Statement<'r>]) -> Vec<SuggestionId> {
        let entries = self.entries_by_id();
        let mut items: Vec<&Suggestion> = Vec::new();
        let mut contested: Vec<Contested> = Vec::new();
        for item in self.open(SuggestionKind::Contradiction) {
            if let Some(entry) = item.target.as_ref().and_then(|target| entries.get(&target.id)) {
                items.push(item);
                contested.push(Contested { entry, span: item.contested.clone() });
            }
        }
        let is_before = |seen: &Evidence, note: &Fragment| {
            seen.date < note.date || (seen.citation.path == note.path && seen.citation.line < note.line())
        };
        let mut confirmed = Vec::new();
        for (item, confirmation) in items.into_iter().zip(later::last_confirmations(&contested, new_lines)) {
            if confirmation.is_some_and(|note| item.evidence.iter().all(|seen| is_before(seen, note))) {
                confirmed.push(item.id.clone());
            }
        }
        confirmed
    }

    fn overtaken_by(&self, new_lines: &[&'r Statement<'r>]) -> Vec<SuggestionId> {
        let notes = self.notes_by_place();
        let line_of = |item: &Suggestion| notes.get(&last_cited(item)?).copied();
        let lines: Vec<&Statement> = self.open(SuggestionKind::Promotion).filter_map(line_of).collect();
        let overtaken = later::overtaken(&lines, new_lines);
        let is_overtaken = |item: &&Suggestion| line_of(item).is_some_and(|line| overtaken.contains(&line.fragment.id));
        self.open(SuggestionKind::Promotion).filter(is_overtaken).map(|item| item.id.clone()).collect()
    }

    fn suggest(&self, conflict: Conflict) -> Suggestion {
        let entry = conflict.entry.fragment;
        let evidence = conflict.evidence.fragment;
        let step = match conflict.mending {
            Mending::Replace { .. } => {
                conflict.mended().map(|text| Step::Rewrite { entry: EntryRef::of(entry), text, date: evidence.date })
            }
            Mending::Retire => {
                self.snapshot.document_of(entry).map(|file| Step::remove(file, entry, Destination::Retired))
            }
            Mending::Ask => None,
        };
        let phrase = match &conflict.reason {
            Reason::Value { old, new } => Phrase::new("why-value", &[old, new]),
            Reason::Explained(sentence) => Phrase::new("why-said", &[sentence]),
            Reason::Changed => Phrase::new("why-changed", &[]),
            Reason::MovedOn => Phrase::new("why-moved-on", &[]),
            Reason::TroubleOver => Phrase::new("why-trouble-over", &[]),
            Reason::Ended => Phrase::new("why-ended", &[]),
            Reason::Opposite => Phrase::new("why-opposite", &[]),
            Reason::Differs => Phrase::new("why-differs", &[]),
        };
        // An untrue line does most harm where every conversation loads it.
        let reach = if conflict.entry.role == Role::Page { 0.5 } else { 1.0 };
        Suggestion {
            status: if conflict.evidence.role == Role::Note { Status::Watching } else { Status::Ready },
            target: Some(EntryRef::of(entry)),
            evidence: vec![Evidence { is_explicit: conflict.is_explicit, ..Evidence::of(evidence) }],
            new_value: if let Reason::Value { new, .. } = conflict.reason { Some(new) } else { None },
            rule: Some(conflict.rule.to_owned()),
            contested: conflict.contested,
            risk: conflict.risk,
            score: conflict.score * reach,
            ..Suggestion::new(
                Job::Reflect,
                SuggestionKind::Contradiction,
                entry.key(),
                phrase,
                step.into_iter().collect(),
            )
        }
    }
}
