//! What a suggestion changes, on one line.

use super::step::{EntryRef, Step};
use super::suggestion::Suggestion;
use crate::config::Job;
use crate::secrets;
use crate::text::{Language, changed_spans, one_line, phrase, shorten, with_replacements};

/// How many characters of a line are shown: in a list, and to somebody who is to answer by what is shown.
pub const SHORT: usize = 110;
pub const WHOLE: usize = 700;
/// Of a longer one, so many bytes are shown on each side of each change.
const AROUND: usize = 25;
/// How many of the places are named that one of tidy's suggestions moves.
const MOST_PLACES: usize = 3;

/// A note's words, set apart from ours. `quote` makes them safe to show, and may have set them apart already.
pub fn set_apart(text: &str, most: usize, quote: fn(&str) -> String) -> String {
    let text = shorten(&one_line(text), most);
    let safe = quote(&text);
    if safe == text { format!("“{safe}”") } else { safe }
}

pub fn change_in_words(item: &Suggestion, language: Language, most: usize, quote: fn(&str) -> String) -> String {
    let shown = |text: &str| set_apart(text, most, quote);
    let of_entry =
        |key: &str, entry: &EntryRef| phrase(language, key, &[&place_of(entry, quote), &shown(&entry.citation().text)]);
    match (&item.steps[..], &item.target) {
        _ if item.job == Job::Tidy => {
            let places =
                item.evidence.iter().take(MOST_PLACES).map(|seen| set_apart(&seen.citation.text, SHORT / 2, quote));
            let more = (item.evidence.len() > MOST_PLACES).then(|| "…".to_owned());
            [item.reason.worded(language, quote)]
                .into_iter()
                .chain(places)
                .chain(more)
                .collect::<Vec<String>>()
                .join(" ")
        }
        ([Step::Rewrite { entry, text, .. }], _) => {
            let mut versions = [entry.citation().text, entry.masked(text)].map(|text| text.to_string());
            if versions.iter().any(|text| text.chars().count() > most) {
                versions = around_the_changes(&versions[0], &versions[1]);
            }
            let [old, new] = versions.map(|text| set_apart(&text, usize::MAX, quote));
            phrase(language, "change-rewrite", &[&place_of(entry, quote), &old, &new])
        }
        ([Step::Add { path, text, .. }], _) => {
            phrase(language, "change-add", &[&quote(path), &shown(&secrets::mask(text))])
        }
        ([Step::Remove { entry, .. }], _) => of_entry("change-remove", entry),
        ([Step::Merge { .. }], Some(entry)) => of_entry("change-repeat", entry),
        ([], Some(entry)) => of_entry("change-unknown", entry),
        _ => item.reason.worded(language, quote),
    }
}

/// Two versions of a text, without the long stretches that they share.
fn around_the_changes(old: &str, new: &str) -> [String; 2] {
    let spans = changed_spans(old, new);
    let ends = [0].into_iter().chain(spans.iter().map(|(span, _)| span.end));
    let starts = spans.iter().map(|(span, _)| span.start).chain([old.len()]);
    let shared = ends
        .zip(starts)
        .map(|(from, to)| old.ceil_char_boundary(from + AROUND)..old.floor_char_boundary(to.saturating_sub(AROUND)));
    let cuts: Vec<_> = shared.filter(|cut| cut.len() > AROUND / 2).map(|cut| (cut, "…".to_owned())).collect();
    [with_replacements(old, cuts.clone()), with_replacements(old, [cuts, spans].concat())]
}

/// Its file and its heading, without which a line such as "Status: done" says nothing.
fn place_of(entry: &EntryRef, quote: fn(&str) -> String) -> String {
    let heading = shorten(&entry.masked(&entry.heading), 40);
    quote(&if heading.is_empty() { entry.path.to_string() } else { format!("{} › {heading}", entry.path) })
}
