//! Makes an edit of a model's wording, where that is safe.

use std::collections::HashMap;

use crate::base::FragmentId;
use crate::jobs::reflect::mending::replace;
use crate::jobs::reflect::verdict::{Conflict, Mending, Reason};
use crate::text::{is_in_word, reading_length};
use crate::workspace::{Fragment, markdown};

/// Gives all conflicts of one entry all of their spans and reasons. Where those do not go together, the owner is asked,
/// as an edit would date an entry that is still partly untrue.
pub fn one_edit_for_each_entry(mut conflicts: Vec<Conflict>) -> Vec<Conflict> {
    let mut by_entry: HashMap<FragmentId, Vec<&mut Conflict>> = HashMap::new();
    conflicts.iter_mut().for_each(|conflict| by_entry.entry(conflict.entry.fragment.id).or_default().push(conflict));
    for of_one_entry in by_entry.into_values() {
        let mending = of_one_entry.iter().map(|conflict| conflict.mending.clone()).reduce(both).unwrap_or(Mending::Ask);
        let mut reasons: Vec<String> = Vec::new();
        for conflict in &of_one_entry {
            match &conflict.reason {
                Reason::Explained(reason) if !reasons.contains(reason) => reasons.push(reason.clone()),
                _ => {}
            }
        }
        for conflict in of_one_entry {
            conflict.contested = if let Mending::Replace(spans) = &mending { Some(spans[0].0.clone()) } else { None };
            conflict.mending = mending.clone();
            if !reasons.is_empty() {
                conflict.reason = Reason::Explained(reasons.join(" "));
            }
        }
    }
    conflicts
}

fn both(first: Mending, second: Mending) -> Mending {
    let (Mending::Replace(known), Mending::Replace(more)) = (&first, &second) else {
        return if first == second { first } else { Mending::Ask };
    };
    let mut spans = known.clone();
    spans.extend(more.iter().filter(|span| !known.contains(span)).cloned());
    spans.sort_by_key(|(span, _)| span.start);
    if spans.array_windows().all(|[(a, _), (b, _)]| a.end <= b.start) { Mending::Replace(spans) } else { Mending::Ask }
}

/// Puts `new` in place of `old`, which the model has copied from the entry.
pub fn by_span(entry: &Fragment, evidence: &Fragment, old: &str, new: &str) -> Mending {
    let Some(start) = only_place(&entry.text, old).filter(|_| old != new) else {
        // It may have left the markup out.
        let reworded = only_place(&entry.plain, old).map(|_| entry.plain.replacen(old, new, 1));
        return reworded.map_or(Mending::Ask, |reworded| by_rewording(entry, evidence, &reworded));
    };
    let stretch = Stretch::between(old, new);
    let start = start + stretch.start;
    replace(entry, evidence, start..start + stretch.old.len(), stretch.new)
}

/// The one span that turns an entry into a rewording of all of it.
pub fn by_rewording(entry: &Fragment, evidence: &Fragment, reworded: &str) -> Mending {
    let reworded = markdown::plain(reworded);
    let Stretch { old, new, .. } = Stretch::between(&entry.plain, &reworded);
    // A model that returns much less than it was given has summed the entry up.
    let drops_facts =
        old.matches([',', ';', '，', '；']).count() > 1 && reading_length(old) > 2 * reading_length(new) + 20;
    match only_place(&entry.text, old).filter(|_| !drops_facts && old != new) {
        Some(at) => replace(entry, evidence, at..at + old.len(), new),
        None => Mending::Ask,
    }
}

/// Where some words stand in a text, if they do so once. A part of a longer word or number does not count.
fn only_place(text: &str, words: &str) -> Option<usize> {
    let is_joined = |a: &str, b: &str| a.ends_with(is_in_word) && b.starts_with(is_in_word);
    let stands_apart = |at: &usize| !is_joined(&text[..*at], words) && !is_joined(words, &text[at + words.len()..]);
    let mut places = text.match_indices(words).map(|(at, _)| at).filter(stands_apart);
    places.next().filter(|_| !words.is_empty() && places.next().is_none())
}

/// What is left of two texts without the whole words that both open and close with.
struct Stretch<'t> {
    start: usize,
    /// It is empty only if all of the old text is.
    old: &'t str,
    new: &'t str,
}

impl<'t> Stretch<'t> {
    fn between(old: &'t str, new: &'t str) -> Self {
        let old_words: Vec<&str> = old.split_inclusive(|c| !is_in_word(c)).collect();
        let new_words: Vec<&str> = new.split_inclusive(|c| !is_in_word(c)).collect();
        let most = old_words.len().min(new_words.len()).saturating_sub(1);
        let opening = old_words.iter().zip(&new_words).take(most).take_while(|(a, b)| a == b).count();
        let from_the_end = old_words.iter().rev().zip(new_words.iter().rev());
        let closing = from_the_end.take(most - opening).take_while(|(a, b)| a == b).count();
        let start: usize = old_words[..opening].iter().map(|word| word.len()).sum();
        let end: usize = old_words[old_words.len() - closing..].iter().map(|word| word.len()).sum();
        Self { start, old: &old[start..old.len() - end], new: &new[start..new.len() - end] }
    }
}
