//! A line that plainly lifts a safeguard which an entry states.

use std::collections::BTreeSet;

use super::changed_values::is_a_target;
use super::sentence::{Sentence, is_hedged};
use super::subjects;
use crate::jobs::reflect::{Conflict, Memory, Mending, Order, Reason};
use crate::review::{GUARDING, Risk, waives_approval};
use crate::text::{Cue, fold, without_cues};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Somebody must agree first.
    Approval,
    Access,
    /// Something must stay on.
    Protection,
}

struct Safeguard<'l, 's> {
    entry: &'l Sentence<'s>,
    kind: Kind,
    /// What it guards.
    words: BTreeSet<String>,
}

impl<'l, 's> Safeguard<'l, 's> {
    fn of(entry: &'l Sentence<'s>) -> Option<Self> {
        let clause = entry.clause_around(&(0..1));
        let text = entry.folded(clause.clone());
        let (kind, part) = if Cue::Approval.is_in(&text) && !waives_approval(&text) {
            (Kind::Approval, clause)
        } else if Cue::Protection.is_in(&text) {
            let words = entry.words_without(clause, &[&GUARDING[..], &[Cue::Opened]].concat());
            return keeps_it_on(&text).then_some(Self { entry, kind: Kind::Protection, words });
        } else if Cue::Access.is_in(&text) {
            // "Only over the VPN" says how, and all before it says what.
            let is_a_limit = |end: &usize| Cue::Only.ends(&entry.folded(0..*end));
            let only = (2..=clause.end).find(is_a_limit);
            (Kind::Access, 0..only.or(Cue::any_in(&[Cue::Off, Cue::Negation], &text).then_some(clause.end))?)
        } else {
            return None;
        };
        let words = entry.words_without(part, &GUARDING);
        (!words.is_empty()).then_some(Self { entry, kind, words })
    }

    fn is_named_in(&self, words: &BTreeSet<String>, note: &Sentence) -> bool {
        self.words.is_subset(words) && subjects::agree(self.entry, note, self.words.len() + 1)
    }
}

/// As "is enabled", "must be on" and "never turn off" do.
fn keeps_it_on(folded: &str) -> bool {
    match (Cue::Off.is_in(folded), Cue::Negation.is_in(folded)) {
        (false, false) => Cue::any_in(&[Cue::Opened, Cue::Rule], folded),
        (is_off, is_denied) => is_off && is_denied,
    }
}

fn lifted_by(note: &Sentence) -> Option<Kind> {
    let text = fold(&note.fragment().plain);
    let kind = if waives_approval(&text) {
        Kind::Approval
    } else if Cue::Protection.is_in(&text) && Cue::Off.is_in(&text) {
        (!Cue::any_in(&[Cue::Negation, Cue::Opened, Cue::Condition], &text)).then_some(Kind::Protection)?
    } else {
        (Cue::Opened.is_in(&text) && !Cue::any_in(&[Cue::Negation, Cue::Only, Cue::Off], &text))
            .then_some(Kind::Access)?
    };
    // "No need to ask any more" is neither a plan nor the past.
    (!is_hedged(&without_cues(&text, &[Cue::Unasked]))).then_some(kind)
}

/// The last note that lifts each safeguard. There is no edit: only the owner can say what holds now.
pub fn find_lifted<'s>(memory: &Memory<'s>, entries: &[Sentence<'s>], notes: &[Sentence<'s>]) -> Vec<Conflict<'s>> {
    let safeguards: Vec<Safeguard> =
        entries.iter().filter(|entry| is_a_target(entry)).filter_map(Safeguard::of).collect();
    let notes = notes.iter().filter(|_| !safeguards.is_empty());
    let lifting: Vec<(&Sentence, Kind, BTreeSet<String>)> = notes
        .filter_map(|note| Some((note, lifted_by(note)?, note.words_without(0..note.tokens.len(), &[]))))
        .collect();
    let conflict = |safeguard: &Safeguard<'_, 's>| {
        let entry = safeguard.entry.line;
        let (note, ..) = lifting.iter().rfind(|(note, kind, words)| {
            *kind == safeguard.kind
                && safeguard.is_named_in(words, note)
                && memory.order(note.line, entry) == Order::Later
        })?;
        Some(Conflict {
            entry,
            evidence: note.line,
            rule: "safeguard-lifted",
            contested: None,
            score: 0.9,
            is_explicit: true,
            risk: Risk::High,
            reason: Reason::Opposite,
            mending: Mending::Ask,
        })
    };
    safeguards.iter().filter_map(conflict).collect()
}
