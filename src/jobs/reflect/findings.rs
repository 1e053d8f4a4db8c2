//! Turns a judge's verdicts into suggestions, without those that a later note takes back.

use std::collections::{HashMap, HashSet};

use super::placing;
use super::snapshot::Snapshot;
use crate::claims::Statement;
use crate::config::Job;
use crate::judge::later::{self, Change, Contested};
use crate::judge::{Conflict, Memory, Mending, Promotion, Reason};
use crate::review::{Book, Entry, Evidence, Kind, Phrase, Shelf, Status, Step, Suggestion};
use crate::site::Site;
use crate::text::Language;
use crate::workspace::{Fragment, FragmentId, Role, WorkspacePath};

pub struct Findings<'r> {
    pub site: &'r Site,
    pub snapshot: &'r Snapshot<'r>,
    pub book: &'r Book<'r>,
    pub memory: &'r Memory<'r>,
    /// Oldest first. They go on to the latest, so each portion is checked against all that came after it.
    pub notes: &'r [&'r Statement<'r>],
    pub language: Language,
}

fn last_cited(item: &Suggestion) -> Option<(WorkspacePath, usize)> {
    let last = &item.evidence.iter().max_by_key(|seen| (seen.date, seen.citation.line))?.citation;
    Some((last.path.clone(), last.line))
}

impl<'r> Findings<'r> {
    pub fn contradictions(&self, mut conflicts: Vec<Conflict<'r>>) -> Vec<Suggestion> {
        let change = |conflict: &Conflict<'r>| {
            let Reason::Value { new, .. } = &conflict.reason else { return None };
            let contested = conflict.contested.clone()?;
            Some(Change { entry: conflict.entry, contested, note: conflict.evidence, new_value: new.clone() })
        };
        conflicts.extend(later::changes_again(conflicts.iter().filter_map(change).collect(), self.notes));
        let contested = |conflict: &Conflict<'r>| Contested { entry: conflict.entry, span: conflict.contested.clone() };
        let confirmations = later::last_confirmations(&conflicts.iter().map(contested).collect::<Vec<_>>(), self.notes);
        let stands = |(conflict, confirmation): &(Conflict, Option<&Fragment>)| {
            !confirmation.is_some_and(|note| later::is_after(note, conflict.evidence.fragment))
        };
        conflicts.into_iter().zip(confirmations).filter(stands).map(|(conflict, _)| self.suggest(conflict)).collect()
    }

    pub fn promotions(&self, mut promotions: Vec<Promotion>) -> Vec<Suggestion> {
        let last_said = |promotion: &Promotion| {
            promotion.notes.iter().max_by_key(|note| (note.date, note.line())).map(|note| note.id)
        };
        let wanted: HashSet<FragmentId> = promotions.iter().filter_map(last_said).collect();
        let lines: Vec<&Statement> =
            self.notes.iter().copied().filter(|note| wanted.contains(&note.fragment.id)).collect();
        let overtaken = later::overtaken(&lines, self.notes);
        promotions.retain(|promotion| !last_said(promotion).is_some_and(|id| overtaken.contains(&id)));
        let suggest =
            |promotion: &Promotion| placing::suggest(self.site, &self.snapshot.long_term, promotion, self.language);
        promotions.iter().map(suggest).collect()
    }

    /// The open suggestions that new lines settle: a contradiction whose entry they confirm, and a promotion that
    /// they take back.
    pub fn answered_by(&self, new_lines: &[&'r Statement<'r>]) -> Vec<(String, Phrase)> {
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
        later::changes_again(self.open(Kind::Contradiction).filter_map(change).collect(), new_lines)
    }

    fn entries_by_id(&self) -> HashMap<FragmentId, &'r Statement<'r>> {
        self.memory.entries.iter().map(|entry| (entry.fragment.id, *entry)).collect()
    }

    fn notes_by_place(&self) -> HashMap<(WorkspacePath, usize), &'r Statement<'r>> {
        self.notes.iter().map(|note| ((note.fragment.path.clone(), note.fragment.line()), *note)).collect()
    }

    fn open(&self, kind: Kind) -> impl Iterator<Item = &Suggestion> {
        self.book.all().filter(move |item| item.is_open() && item.kind == kind && item.job == Job::Reflect)
    }

    fn confirmed_by(&self, new_lines: &[&'r Statement<'r>]) -> Vec<String> {
        let entries = self.entries_by_id();
        let with_entry = |item: &'r Suggestion| {
            let entry = *entries.get(&item.target.as_ref()?.id)?;
            Some((item, Contested { entry, span: item.contested.clone() }))
        };
        let open = self.book.all().filter(|item| item.is_open() && item.kind == Kind::Contradiction);
        let (items, contested): (Vec<&Suggestion>, Vec<Contested>) = open.filter_map(with_entry).unzip();
        let is_before = |seen: &Evidence, note: &Fragment| {
            seen.date < note.date || (seen.citation.path == note.path && seen.citation.line < note.line())
        };
        let is_settled = |(item, confirmation): &(&Suggestion, Option<&Fragment>)| {
            confirmation.is_some_and(|note| item.evidence.iter().all(|seen| is_before(seen, note)))
        };
        let confirmations = later::last_confirmations(&contested, new_lines);
        items.into_iter().zip(confirmations).filter(is_settled).map(|(item, _)| item.id.clone()).collect()
    }

    fn overtaken_by(&self, new_lines: &[&'r Statement<'r>]) -> Vec<String> {
        let notes = self.notes_by_place();
        let with_line = |item: &Suggestion| Some((item.id.clone(), *notes.get(&last_cited(item)?)?));
        let (ids, lines): (Vec<String>, Vec<&Statement>) = self.open(Kind::Promotion).filter_map(with_line).unzip();
        let overtaken = later::overtaken(&lines, new_lines);
        ids.into_iter().zip(lines).filter(|(_, line)| overtaken.contains(&line.fragment.id)).map(|(id, _)| id).collect()
    }

    fn suggest(&self, conflict: Conflict) -> Suggestion {
        let entry = conflict.entry.fragment;
        let evidence = conflict.evidence.fragment;
        let step = match conflict.mending {
            Mending::Replace { .. } => {
                conflict.mended().map(|text| Step::Rewrite { entry: Entry::of(entry), text, date: evidence.date })
            }
            Mending::Retire => {
                let document = self.snapshot.long_term.iter().find(|document| document.path == entry.path);
                document.map(|document| Step::remove(document, entry, Shelf::Retired))
            }
            Mending::Ask => None,
        };
        let phrase = match &conflict.reason {
            Reason::Value { old, new } => Phrase::new("why-value", &[old, new]),
            Reason::Said(sentence) => Phrase::new("why-said", &[sentence]),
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
            target: Some(Entry::of(entry)),
            evidence: vec![Evidence { is_explicit: conflict.is_explicit, ..Evidence::of(evidence) }],
            new_value: if let Reason::Value { new, .. } = conflict.reason { Some(new) } else { None },
            rule: Some(conflict.rule.to_owned()),
            contested: conflict.contested,
            risk: conflict.risk,
            score: conflict.score * reach,
            ..Suggestion::new(Job::Reflect, Kind::Contradiction, entry.text_key(), phrase, step.into_iter().collect())
        }
    }
}
