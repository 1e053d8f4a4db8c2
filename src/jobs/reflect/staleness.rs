//! Entries that time has overtaken: a passed deadline, or a version that no note has confirmed for long.

use jiff::civil::Date;

use super::snapshot::Snapshot;
use crate::claims::measures::versions_in;
use crate::config::Job;
use crate::review::{Kind, Phrase, Shelf, Step, Suggestion};
use crate::site::Site;
use crate::text::terms::content;
use crate::text::{Cue, fold};
use crate::workspace::{Fragment, dates};

/// How near to a date, in bytes, the word that makes it a deadline must stand.
const REACH: usize = 12;

fn passed_deadline(entry: &Fragment, anchor: Date, today: Date) -> Option<Date> {
    let text = fold(&entry.plain);
    // What is "still unpaid" after its date matters more than ever.
    let outlives_its_date = [Cue::Habit, Cue::Done, Cue::Past, Cue::Unchanged, Cue::Waiting];
    if outlives_its_date.into_iter().any(|cue| cue.is_in(&text)) || entry.is_ticked == Some(true) {
        return None;
    }
    let stamp = dates::stamp(&text);
    let mentions: Vec<dates::Mention> =
        dates::find(&text).into_iter().filter(|mention| Some(mention) != stamp.as_ref()).collect();
    let is_deadline = |mention: &&dates::Mention| {
        Cue::Deadline.places(&text).any(|cue| {
            // "By" and "before" only count right before the date: "fixed by Kim on 3 May" is none.
            let reach = if cue.len() <= 6 && text[cue.clone()].starts_with('b') { 1 } else { REACH };
            (cue.end <= mention.place.start && mention.place.start - cue.end <= reach)
                || (!text[cue.clone()].is_ascii() && cue.start.abs_diff(mention.place.end) <= 3)
        })
    };
    let latest = mentions.iter().filter_map(|mention| mention.near(anchor)).max().filter(|latest| *latest < today)?;
    mentions.iter().any(|mention| is_deadline(&mention)).then_some(latest).filter(|latest| entry.date <= Some(*latest))
}

pub fn find(site: &Site, snapshot: &Snapshot) -> Vec<Suggestion> {
    let (today, notes, limit) = (site.today(), snapshot.recent(), i64::from(site.config.reflect.stale_days));
    let mut found = Vec::new();
    let notes: Vec<&Fragment> =
        notes.into_iter().filter(|note| note.plain.contains(|c: char| c.is_ascii_digit())).collect();
    for document in snapshot.stated() {
        for entry in document.standing_prose() {
            // An entry inside it has a life of its own.
            if document.inside(entry).iter().any(|inner| inner.tag.is_some()) {
                continue;
            }
            let since = entry.date.or(snapshot.first_seen(entry)).unwrap_or(today);
            let is_confirmed = |version: &String| {
                let is_recent = |note: &Fragment| note.date.is_some_and(|day| dates::days(day, today) <= limit);
                notes.iter().any(|note| {
                    is_recent(note)
                        && note.plain.contains(version)
                        && content(&note.plain)
                            .iter()
                            .any(|term| term.contains(char::is_alphabetic) && content(&entry.plain).contains(term))
                })
            };
            let unconfirmed = || {
                let is_state = dates::days(since, today) > limit
                    && ![Cue::Lesson, Cue::Trouble, Cue::Done]
                        .into_iter()
                        .any(|cue| cue.is_in(&fold(&format!("{} {}", entry.heading(), entry.plain))));
                let version =
                    is_state.then(|| versions_in(&entry.plain))?.pop().filter(|version| !is_confirmed(version))?;
                Some(Phrase::new("why-version", &[&version, &since]))
            };
            let reason = passed_deadline(entry, since, today)
                .map(|day| Phrase::new("why-deadline", &[&day]))
                .or_else(unconfirmed);
            found.extend(reason.map(|reason| {
                Suggestion::standing(
                    Job::Reflect,
                    Kind::Stale,
                    entry,
                    reason,
                    vec![Step::remove(document, entry, Shelf::Retired)],
                )
            }));
        }
    }
    found
}
