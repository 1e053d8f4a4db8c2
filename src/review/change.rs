//! What a suggestion changes, on one line.

use super::step::{EntryRef, Step};
use super::suggestion::Suggestion;
use crate::config::Job;
use crate::secrets;
use crate::text::{Language, changed_spans, one_line, phrase, shorten};

/// How many characters of a line are shown: in a list, and to somebody who is to answer by what is shown.
pub const SHORT: usize = 110;
pub const WHOLE: usize = 700;
/// Of those, so many bytes may stand before the first word that changes.
const LEAD: usize = 50;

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
        _ if item.job == Job::Tidy => item.reason.worded(language, quote),
        ([Step::Rewrite { entry, text, .. }], _) => {
            let (old, new) = (entry.citation().text, entry.masked(text));
            let first_change = changed_spans(&old, &new).first().map_or(0, |(span, _)| span.start);
            let is_long = old.chars().count().max(new.chars().count()) > most;
            let start = if is_long { old.floor_char_boundary(first_change.saturating_sub(LEAD)) } else { 0 };
            let from_start = |text: &str| shown(&[if start > 0 { "…" } else { "" }, &text[start..]].concat());
            phrase(language, "change-rewrite", &[&place_of(entry, quote), &from_start(&old), &from_start(&new)])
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

/// Its file and its heading, without which a line such as "Status: done" says nothing.
fn place_of(entry: &EntryRef, quote: fn(&str) -> String) -> String {
    let heading = shorten(&entry.masked(&entry.heading), 40);
    quote(&if heading.is_empty() { entry.path.to_string() } else { format!("{} › {heading}", entry.path) })
}
