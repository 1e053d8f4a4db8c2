//! Entries that say what another one says.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::snapshot::Snapshot;
use crate::config::Job;
use crate::judge::says_the_same;
use crate::layout::Place;
use crate::suggestions::{Destination, EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::text::terms::{Terms, content, likeness, words};
use crate::text::{Cue, fold, is_stop, is_vague, reading_length, stem, without_cues};
use crate::workspace::tags::{self, Priority};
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
    let entries = snapshot.standing_entries().filter(|entry| stands_alone(entry));
    let mut candidates: Vec<Candidate> =
        entries.map(|entry| Candidate { entry, terms: content(&entry.plain) }).collect();
    candidates.retain(|candidate| candidate.terms.len() >= 2);
    candidates
        .sort_by_key(|Candidate { entry, terms }| (Reverse(terms.len()), lifetime_of(entry), entry.priority.is_none()));
    candidates
}

/// An entry without a tag stays for ever.
fn lifetime_of(entry: &Fragment) -> Priority {
    entry.priority.unwrap_or(Priority::P0)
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
    let is_negative = |entry: &Fragment| Cue::Negation.is_in(&fold(&entry.plain));
    let one_has_all_terms = || kept.terms.is_subset(&other.terms) || other.terms.is_subset(&kept.terms);
    likeness(&kept.terms, &other.terms) >= 0.7
        && one_has_all_terms()
        && have_one_subject(kept, other)
        && is_negative(kept.entry) == is_negative(other.entry)
        && kept.entry.is_ticked == other.entry.is_ticked
        && says_the_same(&kept.entry.plain, &other.entry.plain)
        && !swaps_roles(&kept.entry.plain, &other.entry.plain)
        && numbers(&other.entry.text).is_subset(&numbers(&kept.entry.text))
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
    let is_short_label = entry.plain.contains([':', '：']) && reading_length(&entry.plain) < 40;
    entry.parent.is_some() || entry.headings.len() > 2 || entry.shape == Shape::Row || is_short_label
}

/// With those inside names, such as the 3 of `run_3.md`, and without a tag's.
fn numbers(text: &str) -> BTreeSet<&str> {
    let words = tags::of_entry(text).map_or(text, |tag| &text[tag.place.end..]);
    words.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect()
}

/// A lead-in belongs to the list after it, and HTML to the elements around it.
fn stands_alone(entry: &Fragment) -> bool {
    !entry.is_lead_in() && !entry.text.starts_with('<')
}

/// Whether a heading names one thing, as "Staging" does, and not a kind of entry, as "Preferences" does.
fn names_a_subject(heading: &str) -> bool {
    let folded = without_cues(&fold(heading), &[Cue::RuleTitle, Cue::LessonTitle, Cue::Category]);
    words(&folded).into_iter().any(|word| !is_stop(word.text) && !is_vague(&stem(word.text)))
}

/// "Ada reports to Bo" and "Bo reports to Ada" have the same words, on other sides of "to".
fn swaps_roles(a: &str, b: &str) -> bool {
    let sides = |text: &str| {
        let folded = fold(text);
        let turn = Cue::Towards.places(&folded).last()?;
        Some((content(&folded[..turn.start]), content(&folded[turn.end..])))
    };
    let Some((a_before, a_after)) = sides(a) else { return false };
    let Some((b_before, b_after)) = sides(b) else { return false };
    !a_after.is_disjoint(&b_before) && !b_after.is_disjoint(&a_before)
}
