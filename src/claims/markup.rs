//! A fragment's text with spaces in place of all that is not its statement, so that offsets stay the same.

use std::ops::Range;

use crate::markdown::{self, Inline};
use crate::text::{blanked, dates, pattern};
use crate::workspace::{Fragment, Shape};

/// Longer lines are pasted output, and only their start is read.
const MAX_BYTES: usize = 2000;

pub fn bare(fragment: &Fragment) -> String {
    let text = markdown::without_source(&fragment.text);
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    let mut places = markup_in(text);
    places.extend(fragment.tag.as_ref().map(|tag| tag.place.clone()).filter(|tag| tag.end <= text.len()));
    places.extend(checkbox(fragment).filter(|place| place.end <= text.len()));
    let text = blanked(text, places);
    blanked(&text, lead_in(fragment, &text).into_iter().chain(dates::stamp(&text).map(|stamp| stamp.place)))
}

/// Emphasis, what is struck out, the targets of links, HTML, and the marks that only shape a block.
fn markup_in(text: &str) -> Vec<Range<usize>> {
    pattern!(MARKS = r"(?s)~~.*?~~|\*+|\b_+|_+\b|\n[ \t]*>+|\s\^[\w-]+$|\\$");
    pattern!(BARE_TAG = r"^(?:<!--|</?[a-z]+ ?/?>)");
    let inline = Inline::of(text);
    let mut places = inline.places_outside_code(text, &MARKS);
    for link in &inline.links {
        let [opening, closing] = link.marks();
        places.extend(link.is_wiki.then_some(opening));
        places.push(closing);
    }
    places.extend(inline.html.into_iter().filter(|tag| BARE_TAG.is_match(&text[tag.clone()])));
    places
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
        _ if fragment.place.day().is_some() => CLOCK.find(text),
        _ => None,
    }
    .map(|found| found.range())
}
