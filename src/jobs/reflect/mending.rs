//! Whether a span of an entry can take other words without harm to its markup or its secrets.

use std::ops::Range;

use super::verdict::Mending;
use crate::secrets;
use crate::workspace::{Fragment, Shape};

/// Puts words from the evidence in place of a span. Where that could do harm, the owner is asked.
pub fn replace(entry: &Fragment, evidence: &Fragment, span: Range<usize>, words: &str) -> Mending {
    let old = &entry.text[span.clone()];
    let has_markup = |text: &str| text.contains(['\n', '<']) || text.contains("](") || text.contains("~~");
    let keeps_pairs = |mark: &&str| old.matches(mark).count() % 2 == words.matches(mark).count() % 2;
    let is_in_link = entry.text[span.end..].trim_start_matches(|c| c != '[' && c != ']').starts_with("](");
    let breaks_row = entry.shape == Shape::Row && old.matches('|').count() != words.matches('|').count();
    let is_secret_in = |line: &Fragment, text: &str| {
        line.secrets().iter().any(|secret| text.contains(secret) || (!text.is_empty() && secret.contains(text)))
    };
    let has_secret = is_secret_in(entry, old) || is_secret_in(evidence, words) || words.contains(secrets::MASK);
    let harms_markup = has_markup(old) || has_markup(words) || !["`", "**"].iter().all(keeps_pairs) || is_in_link;
    if span.is_empty() || harms_markup || breaks_row || has_secret {
        return Mending::Ask;
    }
    Mending::Replace(vec![(span, words.to_owned())])
}
