//! The conflicts that need no weighing: one frame with another value, a named change, a plain negation.

use std::collections::HashMap;
use std::ops::Range;

use super::claims::{Claim, Statement};
use super::shortlist::{Corpus, Pair};
use super::{Case, Conflict};
use crate::text::terms::{self, Terms};
use crate::text::{Cue, is_cjk, is_stop, pattern, without_cues};
use crate::workspace::Fragment;

const CERTAIN: f32 = 0.95;

/// A stem, and where its word stands.
type Word = (String, Range<usize>);

/// A claim's words without those that only say that or when it changed.
fn frame_words(claim: &Claim) -> Vec<Word> {
    let text = &claim.folded.text;
    pattern!(BECOMES = "改[成为]");
    let cues = [Cue::Filler, Cue::Onward].into_iter().flat_map(|cue| cue.places(text));
    let skipped: Vec<Range<usize>> = cues.chain(BECOMES.find_iter(text).map(|found| found.range())).collect();
    let words = terms::words(text).into_iter().filter(|(word, place)| {
        !["the", "a", "an", "is", "are", "改", "了"].contains(word)
            && !skipped.iter().any(|skipped| skipped.contains(&place.start))
    });
    words.map(|(word, place)| (terms::stem(word), place)).collect()
}

/// Where two claims differ, if they differ in one short stretch and open alike.
pub fn swapped(held: &Claim, said: &Claim) -> Option<[Range<usize>; 2]> {
    let (old, new) = (frame_words(held), frame_words(said));
    let same = |(a, b): &(&Word, &Word)| a.0 == b.0;
    let start = old.iter().zip(&new).take_while(same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();
    let stretch = |words: &[Word]| {
        let middle = &words[start..words.len() - end];
        (middle.len() <= 4).then_some(middle.first()?.1.start..middle.last()?.1.end)
    };
    let has_subject = old[..start].iter().any(|word| !is_stop(&word.0));
    let (mut was, mut is) = (stretch(&old)?, stretch(&new)?);
    // One Chinese character is rarely a whole word, so the one before it comes along.
    if has_subject
        && held.folded.text[was.clone()].chars().count() == 1
        && [&old[start].0, &old[start - 1].0].iter().all(|word| word.starts_with(is_cjk) && !is_stop(word))
    {
        (was.start, is.start) = (old[start - 1].1.start, new[start - 1].1.start);
    }
    has_subject.then_some([was, is])
}

/// Whether the claims share a frame and fill its one slot differently.
fn fills_differently(held: &Claim, said: &Claim) -> bool {
    let Some([old, new]) = swapped(held, said) else { return false };
    let within = |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
    // What follows a noun, as in "room 2 is free", says which one is meant. It is not a value.
    let before = held.folded.text[..old.start].trim_end_matches(|c: char| !c.is_alphanumeric() && c != ':');
    let is_slot = before.ends_with(':') || Cue::Slot.places(before).any(|cue| cue.end == before.len());
    if let Some((a, b)) = held.clash(said) {
        let is_last = !held.folded.text[a.place.end..].contains(char::is_alphanumeric);
        return within(&a.place, &old)
            && within(&b.place, &new)
            && (is_slot || is_last || !a.kind.is_empty())
            && !said.has(Cue::Snapshot);
    }
    let is_name = |claim: &Claim, place: &Range<usize>| {
        let has = |edge: &dyn Fn(&Range<usize>) -> bool| claim.names.iter().any(|name| edge(&name.place));
        // A name may have parts, as Europe/Lisbon has.
        let is_joined = !claim.folded.text[place.clone()].contains(' ')
            && has(&|name| name.start == place.start)
            && has(&|name| name.end == place.end);
        is_joined || has(&|name| within(name, place))
    };
    let is_all_of_value =
        held.has_label && before.ends_with(':') && !held.folded.text[old.end..].contains(char::is_alphanumeric);
    let is_place = Cue::Residence.places(before).any(|cue| cue.end == before.len());
    let are_names = (is_name(held, &old) && is_name(said, &new) && is_slot)
        || is_place
        || (is_all_of_value && said.states_change());
    are_names
        && held.values.len() == said.values.len()
        && !held.has(Cue::Liking)
        && !said.has(Cue::Addition)
        && held.is_negative() == said.is_negative()
}

/// Whether the note gives up the very value or name that the entry holds.
fn names_the_change(corpus: &Corpus, note: &Statement, said: &Claim, held: &Claim) -> bool {
    let value =
        held.clash(said).is_some_and(|(old, _)| said.values.iter().any(|named| named.is_old && named.equals(old)));
    let has_new_name = said.names.iter().any(|name| !name.is_old && !held.mentions(name) && name.place.start > 0);
    let name = has_new_name
        && said.names.iter().any(|name| name.is_old && held.names.iter().any(|old| old.folded == name.folded));
    (value || name)
        && said.states_change()
        && corpus.coverage(&held.terms, &[&said.terms, &note.context]) >= if value { 0.6 } else { 0.66 }
}

/// Whether the note says that the entry's subject changed to another value, and nothing else.
fn moves_the_value(corpus: &Corpus, said: &Claim, held: &Claim) -> bool {
    let has_other_start =
        said.values.iter().any(|named| named.is_old && !held.values.iter().any(|old| old.equals(named)));
    said.has(Cue::Change)
        && held.clash(said).is_some()
        && !has_other_start
        && corpus.coverage(&said.terms, &[&held.terms]) > 0.99
        && corpus.coverage(&held.key, &[&said.terms]) >= 0.4
        && held.names.first().is_none_or(|name| said.mentions(name))
}

/// Whether the note says that the entry's subject went from its one name to another, and nothing else.
fn moves_the_name(corpus: &Corpus, said: &Claim, held: &Claim) -> bool {
    let Some(new) =
        said.names.last().filter(|new| !held.mentions(new) && said.folded.text[..new.place.start].ends_with(" to "))
    else {
        return false;
    };
    let subject: Terms = said.terms.difference(&terms::content(&new.folded)).cloned().collect();
    let mut old = held.names.iter().filter(|name| !said.mentions(name));
    said.has(Cue::Change)
        && old.next().is_some_and(|name| name.place.start > 0 && old.next().is_none())
        && corpus.coverage(&subject, &[&held.terms]) > 0.99
        && corpus.coverage(&held.key, &[&subject]) >= 0.4
}

/// Whether one claim is the other with a "not".
fn negates(held: &Claim, said: &Claim) -> bool {
    let bare = |claim: &Claim| {
        let text = without_cues(&claim.folded.text, &[Cue::Negation, Cue::Ended, Cue::Off, Cue::On, Cue::Onward]);
        terms::words(&text)
            .into_iter()
            .filter(|word| !is_stop(word.0))
            .map(|word| terms::stem(word.0))
            .collect::<Terms>()
    };
    let enough = if held.text.contains(is_cjk) { 4 } else { 2 };
    // "Never without asking" and "without asking" both hold a negation.
    let denials = |claim: &Claim| Cue::Negation.places(&claim.folded.text).count();
    (held.is_negative() != said.is_negative() || (denials(held) + denials(said) == 3 && said.has(Cue::Autonomy)))
        && !said.has(Cue::Snapshot)
        && bare(held).len() >= enough
        && bare(held) == bare(said)
}

/// Whether the note is about the entry's subject, as far as their headings tell.
fn shares_subject(corpus: &Corpus, pair: Pair) -> bool {
    let ((note, _), (entry, held)) = (corpus.said(pair), corpus.held(pair));
    let parent = entry.fragment.parent.as_deref().map(terms::content);
    let is_named =
        corpus.coverage(parent.as_ref().unwrap_or(&entry.subject_terms), &[&note.whole().terms, &note.context]) >= 0.5;
    let is_vague = held.has_label && held.key.len() < 2 && !note.subject.is_empty() && !entry.subject.is_empty();
    let leans_on_heading = corpus.has_twin[pair.entry]
        || entry.has_own_subject && (held.has_label || !note.subject.is_empty())
        || note.fragment.parent.is_some();
    is_named || !(is_vague || leans_on_heading)
}

pub fn certain(corpus: &Corpus) -> Vec<(Pair, f32)> {
    let is_certain = |pair: &Pair| {
        let ((note, said), (_, held)) = (corpus.said(*pair), corpus.held(*pair));
        let is_sentence = pair.said == 0 || said.states_change();
        note.plainly_asserts(said)
            && shares_subject(corpus, *pair)
            && (names_the_change(corpus, note, said, held)
                || moves_the_value(corpus, said, held)
                || moves_the_name(corpus, said, held)
                || (is_sentence && (fills_differently(held, said) || negates(held, said))))
    };
    corpus
        .shortlist()
        .into_iter()
        .map(|candidate| candidate.pair)
        .filter(is_certain)
        .map(|pair| (pair, CERTAIN))
        .collect()
}

/// Conflicts between long-term entries, where `case.notes` are the changed ones. Entries under one heading often list
/// like things, so this takes only the certain kind, and only within one subject or with a stated change.
pub fn between_entries<'a>(case: &Case<'a>) -> Vec<Conflict<'a>> {
    let corpus = Corpus::new(case);
    let mut openings: HashMap<(&Terms, &str), u32> = HashMap::new();
    corpus.entries.iter().for_each(|entry| *openings.entry((&entry.whole().key, &entry.subject)).or_default() += 1);
    let is_conflict = |pair: &Pair| {
        let ((note, said), (entry, held)) = (corpus.said(*pair), corpus.held(*pair));
        let is_list = openings[&(&entry.whole().key, entry.subject.as_str())] > 2;
        let is_same_subject =
            note.subject == entry.subject || !(note.has_own_subject || entry.has_own_subject || held.has_label);
        note.plainly_asserts(said)
            && !note.is_snapshot()
            && entry.fragment.task().is_none()
            && (names_the_change(&corpus, note, said, held) && shares_subject(&corpus, *pair)
                || (is_same_subject
                    && !is_list
                    && !note.is_logged()
                    && pair.said + pair.held == 0
                    && (fills_differently(held, said) || negates(held, said))))
    };
    let pairs = corpus.shortlist().into_iter().map(|candidate| candidate.pair).filter(is_conflict);
    pairs.map(|pair| super::conflict(&corpus, pair, CERTAIN)).collect()
}

/// The notes that say an entry again, value and all.
pub fn reaffirms<'a>(entries: &[&'a Fragment], notes: &[&'a Fragment]) -> Vec<(&'a Fragment, &'a Fragment)> {
    if entries.is_empty() {
        return Vec::new();
    }
    let notes: Vec<Statement> = notes.iter().map(|note| Statement::new(note)).collect();
    let restates = |entry: &Statement, note: &Statement| {
        let (held, said) = (entry.whole(), note.whole());
        let is_hedged = [Cue::Plan, Cue::Question, Cue::Reported, Cue::Past].into_iter().any(|cue| said.has(cue));
        let has_values = held.values.iter().all(|old| said.values.iter().any(|new| !new.is_old && new.equals(old)));
        let is_kept = |name: &super::claims::Name| {
            said.mentions(name) && !said.names.iter().any(|named| named.is_old && named.folded == name.folded)
        };
        let is_back = said.has(Cue::Reverted) || said.has(Cue::Unchanged);
        let needed = if is_back || !held.values.is_empty() { 0.6 } else { 0.85 };
        let known: Terms = said.terms.union(&note.context).cloned().collect();
        note.can_assert()
            && !is_hedged
            && has_values
            && held.names.iter().filter(|name| name.place.start > 0).all(is_kept)
            && (held.is_negative() == said.is_negative() || (is_back && !held.values.is_empty()))
            && (is_back || !held.values.is_empty() || !said.has(Cue::Change))
            && terms::coverage(&held.terms, &known) >= needed
    };
    let entries = entries.iter().map(|entry| Statement::new(entry));
    entries
        .flat_map(|entry| {
            notes
                .iter()
                .filter(|note| restates(&entry, note))
                .map(|note| (entry.fragment, note.fragment))
                .collect::<Vec<_>>()
        })
        .collect()
}
