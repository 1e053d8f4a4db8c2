//! A fragment's text with spaces in place of all that is not its statement, so that offsets stay the same.

use std::ops::Range;

use crate::text::{blanked, pattern};
use crate::workspace::{Fragment, Shape, dates, inline};

/// Longer lines are pasted output, and only their start is read.
const MAX_BYTES: usize = 2000;

pub fn bare(fragment: &Fragment) -> String {
    pattern!(
        MARKUP = r"(?s)(?<code>`[^`]*`)|<!--.*?-->|~~.*?~~|\*+|\b_+|_+\b|\]\([^()]*\)|\[\[|\]\]|</?[a-z]+ ?/?>|\n[ \t]*>+|\s\^[\w-]+$|\\$"
    );
    let text = inline::without_source(&fragment.text);
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    let markup = MARKUP.captures_iter(text).filter(|found| found.name("code").is_none());
    let mut places: Vec<Range<usize>> = markup.filter_map(|found| Some(found.get(0)?.range())).collect();
    places.extend(fragment.tag.as_ref().map(|tag| tag.place.clone()).filter(|tag| tag.end <= text.len()));
    places.extend(checkbox(fragment).filter(|place| place.end <= text.len()));
    let text = blanked(text, places);
    blanked(&text, lead_in(fragment, &text).into_iter().chain(dates::stamp(&text).map(|stamp| stamp.place)))
}

/// Where a task's box stands.
pub fn checkbox(fragment: &Fragment) -> Option<Range<usize>> {
    fragment.is_ticked?;
    Some(0..fragment.text.find(']')? + 1)
}

/// The time of day that opens a line of a log, or the number that opens a heading.
fn lead_in(fragment: &Fragment, text: &str) -> Option<Range<usize>> {
    pattern!(
        CLOCK = r"^\s*[\[(~]?\d{1,2}:\d\d(?::\d\d)?(?:\s*[-–~]\s*\d{1,2}:\d\d)?(?: ?[AP]M)?(?: [A-Z]{3})?[\])]?\s+(?:[-–—] )?"
    );
    pattern!(NUMBER = r"^\s*\d{1,2}[.、)]\s+");
    match fragment.shape {
        Shape::Heading(_) => NUMBER.find(text).or(CLOCK.find(text)),
        _ if fragment.path.place().day().is_some() => CLOCK.find(text),
        _ => None,
    }
    .map(|found| found.range())
}
