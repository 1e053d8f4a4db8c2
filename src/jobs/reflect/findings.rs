//! Turns the judge's conflicts into suggestions, and drops those that a later note takes back.

use super::snapshot::Snapshot;
use crate::config::Job;
use crate::judge::{self, Conflict, Reason};
use crate::review::{Book, Entry, Evidence, Kind, Phrase, Shelf, Status, Step, Suggestion};
use crate::workspace::{Citation, Fragment};

/// The new contradictions, oldest first, and the ids of the open ones whose entry was reaffirmed.
pub fn contradictions(
    snapshot: &Snapshot,
    book: &Book,
    mut conflicts: Vec<Conflict>,
    notes: &[&Fragment],
) -> (Vec<Suggestion>, Vec<String>) {
    let open = book.all().filter(|item| item.is_open() && item.kind == Kind::Contradiction);
    let open: Vec<(&Suggestion, &Fragment)> = open
        .filter_map(|item| {
            Some((
                item,
                snapshot.entries().find(|entry| Some(entry.id) == item.target.as_ref().map(|target| target.id))?,
            ))
        })
        .collect();
    let mut targets: Vec<&Fragment> =
        conflicts.iter().map(|conflict| conflict.entry).chain(open.iter().map(|open| open.1)).collect();
    targets.sort_by_key(|entry| entry.id);
    targets.dedup_by_key(|entry| entry.id);
    let mut reaffirmed = judge::reaffirms(&targets, notes);
    reaffirmed.retain(|(entry, note)| {
        !conflicts.iter().any(|conflict| conflict.entry.id == entry.id && conflict.note.id == note.id)
    });
    let is_taken_back = |entry: &Fragment, evidence: &Evidence| {
        let Citation { path, line, .. } = &evidence.citation;
        // A block that is appended again says nothing new, so only a wording's first line of the day counts.
        let is_first = |note: &Fragment| {
            !notes.iter().any(|other| other.path == note.path && other.line() < note.line() && other.text == note.text)
        };
        let is_later = |note: &Fragment| {
            note.date > evidence.date || (note.path == *path && note.line() > *line && is_first(note))
        };
        path.place().day().is_some() && reaffirmed.iter().any(|(held, note)| held.id == entry.id && is_later(note))
    };
    conflicts.retain(|conflict| !is_taken_back(conflict.entry, &Evidence::of(conflict.note)));
    conflicts.sort_by_key(|conflict| (conflict.note.date, conflict.note.line()));
    let is_settled = |(item, entry): &&(&Suggestion, &Fragment)| {
        item.evidence.iter().all(|evidence| is_taken_back(entry, evidence))
            && !conflicts.iter().any(|conflict| conflict.entry.id == entry.id)
    };
    let settled = open.iter().filter(is_settled).map(|(item, _)| item.id.clone()).collect();
    (conflicts.into_iter().filter_map(|conflict| suggest(snapshot, conflict)).collect(), settled)
}

fn suggest(snapshot: &Snapshot, conflict: Conflict) -> Option<Suggestion> {
    let Conflict { entry, note, score, is_explicit, risk, reason, replacement, new_value } = conflict;
    let is_from_note = note.path.place().day().is_some();
    // Where the newer side is an entry too, memory has the truth already, and the older one only has to go.
    let step = match replacement.filter(|_| is_from_note || entry.extent != entry.lines) {
        Some(text) => Step::Rewrite { entry: Entry::of(entry), text, date: note.date },
        None => {
            Step::remove(snapshot.long_term.iter().find(|document| document.path == entry.path)?, entry, Shelf::Retired)
        }
    };
    let phrase = match &reason {
        Reason::Value { old, new } => Phrase::new("why-value", &[old, new]),
        Reason::Said(sentence) => Phrase::new("why-said", &[sentence]),
        Reason::Ended => Phrase::new("why-ended", &[]),
        Reason::Opposite => Phrase::new("why-opposite", &[]),
        Reason::Changed => Phrase::new("why-changed", &[]),
        Reason::Differs => Phrase::new("why-differs", &[]),
    };
    Some(Suggestion {
        status: if is_from_note { Status::Watching } else { Status::Ready },
        target: Some(Entry::of(entry)),
        evidence: vec![Evidence { is_explicit, ..Evidence::of(note) }],
        new_value,
        risk,
        score,
        ..Suggestion::new(Job::Reflect, Kind::Contradiction, entry.text_key(), phrase, vec![step])
    })
}
