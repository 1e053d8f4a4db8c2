//! Entries that say nothing but that something is due on a day which has surely passed.

use std::ops::Range;

use jiff::civil::Date;

use crate::config::Job;
use crate::jobs::reflect::Input;
use crate::review::{Destination, Phrase, Step, Suggestion, SuggestionKind};
use crate::text::{Cue, dates, fold, pattern};
use crate::workspace::{Document, Fragment, Shape};

/// How near to a date, in bytes, the word that makes it a deadline must stand.
const REACH: usize = 12;

pub fn find(Input { snapshot, .. }: &Input) -> Vec<Suggestion> {
    let mut found = Vec::new();
    for document in snapshot.underived() {
        for entry in document.standing_prose().filter(|entry| says_one_thing(document, entry)) {
            let seen_written = snapshot.sightings.written(entry.key()).map(|time| snapshot.clock.day_of(time));
            if let Some(day) = passed_deadline(entry, entry.date.or(seen_written), snapshot.clock.today()) {
                let steps = vec![Step::remove(document, entry, Destination::Retired)];
                let reason = Phrase::new("why-deadline", &[&day]);
                found.push(Suggestion::standing(Job::Reflect, SuggestionKind::Stale, entry, reason, steps));
            }
        }
    }
    found
}

/// Whatever else an entry says would leave with its deadline. A task stays until it is done, however late.
fn says_one_thing(document: &Document, entry: &Fragment) -> bool {
    pattern!(MORE = r"[;；，。(（|—]\s*[^\s\d]|[.,] +[^\s\d]| - ");
    // A label with nothing but a date after it belongs to the lines around it.
    let is_a_field = entry.plain.split_once([':', '：']).is_some_and(|(label, value)| {
        let beside_the_date = dates::blanked_in(value);
        Cue::Deadline.opens(fold(label).trim()) && !beside_the_date.contains(char::is_alphabetic)
    });
    entry.shape != Shape::Row
        && !is_a_field
        && entry.task().is_none()
        && document.inside(entry).is_empty()
        && !MORE.is_match(&entry.plain)
}

/// A date without a year is the first such day after the entry was `written`, if that is known.
fn passed_deadline(entry: &Fragment, written: Option<Date>, today: Date) -> Option<Date> {
    let text = fold(&entry.plain);
    let stamp = dates::stamp(&text);
    let mut mentions = dates::find(&text);
    mentions.retain(|mention| Some(mention) != stamp.as_ref());
    // What is "still unpaid" after its date matters more than ever.
    let outlives_its_date = [Cue::Habit, Cue::Done, Cue::Past, Cue::Unchanged, Cue::Waiting, Cue::Negation];
    if !mentions.iter().any(|mention| is_deadline(&text, &mention.place)) || Cue::any_in(&outlives_its_date, &text) {
        return None;
    }
    let days = mentions.iter().map(|mention| mention.exact().or_else(|| mention.next_from(written?)));
    let latest = days.collect::<Option<Vec<Date>>>()?.into_iter().max()?;
    (latest < today && entry.date <= Some(latest)).then_some(latest)
}

fn is_deadline(text: &str, date: &Range<usize>) -> bool {
    Cue::Deadline.places(text).any(|cue| {
        let word = &text[cue.clone()];
        // "By" and "before" only count right before the date: "fixed by Kim on 3 May" is none.
        let reach = if word.len() <= 6 && word.starts_with('b') { 1 } else { REACH };
        let gives_a_cause = text[cue.start..].starts_with("due to ");
        let stands_before = cue.end <= date.start && date.start - cue.end <= reach && !gives_a_cause;
        let follows_in_chinese = !word.is_ascii() && cue.start.abs_diff(date.end) <= 3;
        stands_before || follows_in_chinese
    })
}
