//! Gathers the places of all secrets in a text.

use std::ops::Range;

use super::{announced, labelled, shapes};
use crate::text::cells;

/// The places of the secrets that the text itself gives away.
fn find(text: &str) -> Vec<Range<usize>> {
    let by_shape = [
        shapes::issued(text),
        shapes::placed(text),
        shapes::in_a_webhook(text),
        shapes::assigned(text),
        shapes::card_numbers(text),
        shapes::paired(text),
        shapes::random(text),
    ];
    let found = [by_shape.concat(), labelled::in_sentence(text), labelled::used_to_log_in(text)].concat();
    found.into_iter().map(|place| with_its_tail(text, place)).collect()
}

/// A long token goes on over the signs that would end a word, such as `=`.
fn with_its_tail(text: &str, place: Range<usize>) -> Range<usize> {
    if place.len() < 20 {
        return place;
    }
    let is_in_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"=_-+".contains(byte);
    place.start..place.end + text[place.end..].bytes().take_while(is_in_token).count()
}

/// The places of the secrets in a line. `labels` is what stands over it: one label, or for a row the name of each
/// column and then its section's.
pub fn find_under(labels: &[String], text: &str) -> Vec<Range<usize>> {
    let mut found = find(text);
    let cells = if labels.len() > 1 { cells(text) } else { Vec::new() };
    for (cell, column) in cells.iter().zip(labels) {
        let in_cell = announced::under_label(column, &text[cell.clone()], true);
        found.extend(in_cell.into_iter().map(|place| cell.start + place.start..cell.start + place.end));
    }
    // In a table of names and values, the label is the cell before.
    for [name, value] in cells.array_windows().filter(|_| cells.len() <= 3) {
        let in_cell = announced::under_label(&text[name.clone()], &text[value.clone()], true);
        found.extend(in_cell.into_iter().map(|place| value.start + place.start..value.start + place.end));
    }
    if let Some(section) = labels.last().filter(|_| labels.len() > cells.len()) {
        found.extend(announced::under_label(section, text, false));
    }
    found.retain(|place| !place.is_empty());
    found.sort_by_key(|place| place.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

pub fn has_secret(text: &str) -> bool {
    !find(text).is_empty()
}
