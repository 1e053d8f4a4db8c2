//! Whether one span of an entry can safely take a note's words. Where it cannot, the owner is asked.

use std::ops::Range;

use super::pair::Pair;
use super::swap;
use super::verdict::{Mending, Reason};
use crate::claims::Claim;
use crate::claims::measures::MeasureKind;
use crate::layout::Role;
use crate::text::{Cue, is_cjk, pattern};
use crate::workspace::Shape;

/// The reason and the edit where a note gives `in_note` in place of the entry's `in_entry`.
pub fn swap_value(pair: &Pair, in_entry: &Claim, in_note: &Claim) -> (Reason, Mending) {
    let old = pair.entry.written(&in_entry.span);
    let new = pair.note.written(&in_note.span);
    let reason = Reason::Value { old: old.to_owned(), new: new.to_owned() };
    if !swap::is_safe(pair, in_entry, in_note) {
        return (reason, Mending::Ask);
    }
    let lacks_unit = in_note.measure().is_some_and(|new| new.kind == MeasureKind::Number)
        && in_entry.measure().is_some_and(|old| !matches!(old.kind, MeasureKind::Number | MeasureKind::Version));
    pattern!(DIGITS = r"\d[0-9,.]*");
    let span = match DIGITS.find(old).filter(|_| lacks_unit) {
        Some(digits) => in_entry.span.start + digits.start()..in_entry.span.start + digits.end(),
        None => in_entry.span.clone(),
    };
    (reason, replace(pair, span, new))
}

/// Puts a note's words in place of a span, unless that could damage the entry or move a secret into it.
pub fn replace(pair: &Pair, span: Range<usize>, words: &str) -> Mending {
    let has_marks = |text: &str| text.contains(['`', '*']);
    if has_marks(&pair.entry.fragment.text[span.clone()]) || has_marks(words) {
        return Mending::Ask;
    }
    replace_with_marks(pair, span, words)
}

/// The same where code spans and emphasis, if there are any, are known to stay whole.
pub fn replace_with_marks(pair: &Pair, span: Range<usize>, words: &str) -> Mending {
    let entry = pair.entry.fragment;
    let old = &entry.text[span.clone()];
    let has_markup = |text: &str| text.contains(['\n', '<']) || text.contains("](") || text.contains("~~");
    let is_foreign = words.contains(is_cjk) && !entry.text.contains(is_cjk);
    let is_in_link = entry.text[span.end..].trim_start_matches(|c| c != '[' && c != ']').starts_with("](");
    let breaks_row = entry.shape == Shape::Row && words.contains('|');
    let has_secret = pair.note.fragment.has_secret() || (entry.has_secret() && !entry.citation().text.contains(old));
    if span.is_empty() || has_markup(old) || has_markup(words) || is_foreign || is_in_link || breaks_row || has_secret {
        return Mending::Ask;
    }
    Mending::Replace { span, words: words.to_owned() }
}

/// Whether a newer entry says all that an older one does, apart from the untrue span, so that the older can go.
pub fn is_superseded(pair: &Pair, contested: &Range<usize>) -> bool {
    let rest = pair.entry.tokens.iter().filter(|token| !contested.contains(&token.span.start));
    let mut rest = rest.filter(|token| token.is_content() || token.measure().is_some());
    // An open status is not the same words with another value: the entry may be all that says what was planned.
    let is_a_value = pair.entry.stages().next().is_none() && !pair.note.cues.has(Cue::Ended);
    pair.is_within_memory()
        && is_a_value
        && pair.entry.role.is_kept_memory()
        && pair.entry.children.is_empty()
        && pair.entry.sums_up.is_none()
        && pair.note.sums_up.is_none()
        && pair.entry.fragment.shape != Shape::Row
        && (pair.entry.fragment.path == pair.note.fragment.path || pair.note.role == Role::Core)
        && rest.all(|token| pair.note.tokens.iter().any(|other| other.text == token.text))
}
