//! Stretches of a text, and the words that take their place.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};

use super::script::is_cjk;

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !is_cjk(c)
}

/// Where a text was changed, by whole words, and what stands there now. Changes that are close count as one.
pub fn changed_spans(old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    let [old_words, new_words] = [old, new].map(|text| Vec::from_iter(text.split_inclusive(|c| !is_in_word(c))));
    let offset = |at: usize| old_words[..at].iter().map(|word| word.len()).sum::<usize>();
    let groups = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old_words, &new_words), 1);
    let span_of = |group: &Vec<DiffOp>| {
        let mut changes = group.iter().filter(|op| !matches!(op, DiffOp::Equal { .. }));
        let first = changes.next()?;
        let last = changes.next_back().unwrap_or(first);
        let words = new_words[first.new_range().start..last.new_range().end].concat();
        Some((offset(first.old_range().start)..offset(last.old_range().end), words))
    };
    groups.iter().filter_map(span_of).collect()
}

/// A text with other words at some places. Of two places that overlap, only the later one changes.
pub fn with_replacements(text: &str, mut replacements: Vec<(Range<usize>, String)>) -> String {
    replacements.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
    let mut changed = text.to_owned();
    let mut free = text.len();
    for (place, words) in replacements {
        if place.end <= free {
            free = place.start;
            changed.replace_range(place, &words);
        }
    }
    changed
}
