//! Entries that time has overtaken: a passed deadline, or a version that no note has confirmed for long.

use std::ops::Range;

use jiff::civil::Date;

use super::snapshot::Snapshot;
use crate::claims::measures::versions_in;
use crate::config::Job;
use crate::layout::CoreForm;
use crate::suggestions::{Destination, Phrase, Step, Suggestion, SuggestionKind};
use crate::text::terms::content;
use crate::text::{Cue, dates, fold};
use crate::workspace::Fragment;

/// How near to a date, in bytes, the word that makes it a deadline must stand.
const REACH: usize = 12;

pub fn find_stale_entries(snapshot: &Snapshot, stale_days: u16) -> Vec<Suggestion> {
    let today = snapshot.clock.today();
    let is_old = |day: Date| dates::days(day, today) > stale_days.into();
    let mut notes = snapshot.recent();
    notes.retain(|note| note.date.is_some_and(|day| !is_old(day)) && note.plain.contains(|c: char| c.is_ascii_digit()));
    // Where the agent keeps no notes, nothing would ever confirm a version.
    let keeps_notes = snapshot.workspace.layout.core_form() == CoreForm::Sections;
    let mut found = Vec::new();
    for document in snapshot.underived() {
        for entry in document.standing_prose() {
            // An entry inside it has a life of its own.
            if document.inside(entry).iter().any(|inner| inner.tag.is_some()) {
                continue;
            }
            let since = entry.date.or(snapshot.sightings.first_seen(entry)).unwrap_or(today);
            let reason = if let Some(day) = passed_deadline(entry, since, today) {
                Phrase::new("why-deadline", &[&day])
            } else if keeps_notes
                && is_old(since)
                && let Some(version) = unconfirmed_version(entry, &notes)
            {
                Phrase::new("why-version", &[&version, &since])
            } else {
                continue;
            };
            let steps = vec![Step::remove(document, entry, Destination::Retired)];
            found.push(Suggestion::standing(Job::Reflect, SuggestionKind::Stale, entry, reason, steps));
        }
    }
    found
}

/// `anchor` gives the year of a date that has none.
fn passed_deadline(entry: &Fragment, anchor: Date, today: Date) -> Option<Date> {
    let text = fold(&entry.plain);
    // What is "still unpaid" after its date matters more than ever.
    let outlives_its_date = [Cue::Habit, Cue::Done, Cue::Past, Cue::Unchanged, Cue::Waiting];
    if Cue::any_in(&outlives_its_date, &text) || entry.is_ticked == Some(true) {
        return None;
    }
    let stamp = dates::stamp(&text);
    let mut mentions = dates::find(&text);
    mentions.retain(|mention| Some(mention) != stamp.as_ref());
    let latest = mentions.iter().filter_map(|mention| mention.near(anchor)).max()?;
    let has_passed = latest < today && entry.date <= Some(latest);
    (has_passed && mentions.iter().any(|mention| is_deadline(&text, &mention.place))).then_some(latest)
}

fn is_deadline(text: &str, date: &Range<usize>) -> bool {
    Cue::Deadline.places(text).any(|cue| {
        let word = &text[cue.clone()];
        // "By" and "before" only count right before the date: "fixed by Kim on 3 May" is none.
        let reach = if word.len() <= 6 && word.starts_with('b') { 1 } else { REACH };
        let stands_before = cue.end <= date.start && date.start - cue.end <= reach;
        let follows_in_chinese = !word.is_ascii() && cue.start.abs_diff(date.end) <= 3;
        stands_before || follows_in_chinese
    })
}

/// A lesson or a trouble is about the version that it names, and stays true.
fn unconfirmed_version(entry: &Fragment, notes: &[&Fragment]) -> Option<String> {
    if Cue::any_in(&[Cue::Lesson, Cue::Trouble, Cue::Done], &fold(&format!("{} {}", entry.heading(), entry.plain))) {
        return None;
    }
    let version = versions_in(&entry.plain).pop()?;
    let mut subject = content(&entry.plain);
    subject.retain(|term| term.contains(char::is_alphabetic));
    let confirms = |note: &&Fragment| note.plain.contains(&version) && !content(&note.plain).is_disjoint(&subject);
    (!notes.iter().any(confirms)).then_some(version)
}
