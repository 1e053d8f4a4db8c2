//! Puts the day on which an entry became true into its new text.

use std::ops::Range;

use jiff::civil::Date;

use crate::text::{changed_cell, dates, pattern};
use crate::workspace::{Fragment, Shape, tags};

/// The new text with that day: in its tag, in place of its old date, or after it.
pub fn dated(old: &Fragment, text: &str, date: Date) -> String {
    if let Some(place) = date_in_tag(text).or_else(|| old_stamp(old, text)) {
        return format!("{}{date}{}", &text[..place.start], &text[place.end..]);
    }
    let end = end_of_statement(old, text);
    [&text[..end], &dates::stamp_for(text, date), &text[end..]].concat()
}

fn date_in_tag(text: &str) -> Option<Range<usize>> {
    let tag = tags::of_entry(text).filter(|tag| tag.date.is_some())?;
    let own = dates::find(&text[tag.place.clone()]).into_iter().find(|mention| mention.exact() == tag.date)?;
    Some(tag.place.start + own.place.start..tag.place.start + own.place.end)
}

/// A date in brackets that the new text has taken over from the old.
fn old_stamp(old: &Fragment, text: &str) -> Option<Range<usize>> {
    let stamp = dates::stamp(text)?;
    (stamp.year.is_some() && old.text.contains(&text[stamp.place.clone()])).then_some(stamp.place)
}

fn end_of_statement(old: &Fragment, text: &str) -> usize {
    // A hard break, a block's id and a lead-in's colon only work at the end of the line.
    pattern!(TAIL = r"\s*\\$|\s\^[A-Za-z0-9-]+$|[:：]$");
    match changed_cell(text, &old.text) {
        Some(cell) if old.shape == Shape::Row => cell.end,
        _ => TAIL.find(text).map_or(text.len(), |tail| tail.start()),
    }
}
