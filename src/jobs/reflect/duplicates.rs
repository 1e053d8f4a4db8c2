//! Entries that say what another one says.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::snapshot::Snapshot;
use crate::config::Job;
use crate::jobs::twins::{
    are_opposed, is_short_label, lifetime_of, numbers, stands_alone, subject_of, words_trade_places,
};
use crate::judge::says_the_same;
use crate::layout::Place;
use crate::markdown::{cells, linked_files};
use crate::suggestions::{Destination, EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::text::Cue;
use crate::text::terms::{Terms, content, likeness};
use crate::workspace::tags;
use crate::workspace::{Document, Fragment, Shape};

/// More than this many would bury the rest of the report. The others come up as these are answered.
const MAX_FOUND: usize = 20;
/// An entry is compared with at most so many others.
const MAX_COMPARED: usize = 200;

struct Candidate<'d> {
    entry: &'d Fragment,
    terms: Terms,
}

pub fn find_duplicates(snapshot: &Snapshot) -> Vec<Suggestion> {
    let candidates = candidates_in(snapshot);
    // For each term, the entries that have it and stay.
    let mut kept: HashMap<&str, Vec<&Candidate>> = HashMap::new();
    let mut found = Vec::new();
    for candidate in &candidates {
        let entry = candidate.entry;
        let holders = candidate.terms.iter().map(|term| kept.get(term.as_str()).map_or(&[][..], Vec::as_slice));
        let of_rarest_term = holders.min_by_key(|holders| holders.len()).unwrap_or_default();
        let twin = of_rarest_term.iter().rev().take(MAX_COMPARED).find(|other| is_duplicate(other, candidate));
        if let Some(twin) = twin
            && let Some(document) = snapshot.document_of(entry).filter(|document| document.inside(entry).is_empty())
        {
            found.push(suggest_removal(document, entry, twin.entry));
        } else {
            for term in &candidate.terms {
                kept.entry(term).or_default().push(candidate);
            }
        }
        if found.len() == MAX_FOUND {
            break;
        }
    }
    found
}

/// Of two twins, the one to keep comes first: it says more, or lives longer.
fn candidates_in<'d>(snapshot: &'d Snapshot) -> Vec<Candidate<'d>> {
    // A topic file is read only when its subject comes up, so a repeat in it costs nothing.
    let is_worth_it = |entry: &Fragment| entry.place == Place::Core || !snapshot.workspace.has_an_index();
    let entries = snapshot.standing_entries().filter(|entry| is_worth_it(entry) && stands_alone(entry));
    let mut candidates: Vec<Candidate> =
        entries.map(|entry| Candidate { entry, terms: content(&entry.plain) }).collect();
    candidates.retain(|candidate| candidate.terms.len() >= 2);
    candidates
        .sort_by_key(|Candidate { entry, terms }| (Reverse(terms.len()), lifetime_of(entry), entry.priority.is_none()));
    candidates
}

/// The twin is rewritten to itself or to the longer-lived tag, so that accepting fails if it is gone.
fn suggest_removal(document: &Document, entry: &Fragment, twin: &Fragment) -> Suggestion {
    let text = match &twin.tag {
        Some(tag) if lifetime_of(entry) < lifetime_of(twin) => {
            let untagged = [&twin.text[..tag.place.start], twin.text[tag.place.end..].trim_start()].concat();
            tags::reworded(&entry.text, &untagged)
        }
        _ => twin.text.clone(),
    };
    let steps = vec![
        Step::Rewrite { entry: EntryRef::of(twin), text, date: None },
        Step::remove(document, entry, Destination::Retired),
    ];
    let reason = Phrase::new("why-duplicate", &[]);
    let suggestion = Suggestion::standing(Job::Reflect, SuggestionKind::Duplicate, entry, reason, steps);
    Suggestion { evidence: vec![Evidence::of(twin)], ..suggestion }
}

fn is_duplicate(kept: &Candidate, other: &Candidate) -> bool {
    let one_has_all_terms = || kept.terms.is_subset(&other.terms) || other.terms.is_subset(&kept.terms);
    likeness(&kept.terms, &other.terms) >= 0.7
        && one_has_all_terms()
        && have_one_subject(kept, other)
        && !are_opposed(kept.entry, other.entry)
        && !words_trade_places(kept.entry, other.entry)
        && says_the_same(&kept.entry.plain, &other.entry.plain)
        && numbers(&other.entry.text).is_subset(&numbers(&kept.entry.text))
        && linked_files(&other.entry.text).iter().all(|file| linked_files(&kept.entry.text).contains(file))
        && name_of_row(kept.entry) == name_of_row(other.entry)
}

fn name_of_row(entry: &Fragment) -> Option<&str> {
    let first = cells(&entry.text).into_iter().next().filter(|_| entry.shape == Shape::Row)?;
    Some(&entry.text[first])
}

/// Under two subjects, the same words are two facts. A page may repeat what MEMORY.md sums up, and a log has the same
/// heading and the same lines again for each run.
fn have_one_subject(kept: &Candidate, other: &Candidate) -> bool {
    let both = [kept.entry, other.entry];
    if kept.entry.path == other.entry.path && kept.entry.holder == other.entry.holder {
        return true;
    }
    kept.terms.len() >= 3
        && both.iter().all(|entry| entry.place == Place::Core && !has_own_subject(entry))
        && !both.iter().all(|entry| names_a_subject(entry.heading()))
}

fn has_own_subject(entry: &Fragment) -> bool {
    entry.parent.is_some() || entry.headings.len() > 2 || entry.shape == Shape::Row || is_short_label(entry)
}

fn names_a_subject(heading: &str) -> bool {
    !subject_of(heading, &[Cue::RuleTitle, Cue::LessonTitle, Cue::Category]).is_empty()
}
