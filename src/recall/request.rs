//! What a message asks for: its terms, each with a weight, and the days that it speaks of.

use anyhow::Result;
use jiff::civil::Date;

use super::segmenting;
use crate::store::index::Index;
use crate::text::dates::Days;
use crate::text::terms::{TermKind, Terms, character_runs, for_each_term, is_of_characters, telling, words};
use crate::text::{Cue, blanked, fold, is_filler, is_han, is_stop, is_vague, periods, shorten, without_cues};

/// Of a longer message only the start and the end are read. The middle is mostly pasted text.
const MAX_CHARS: usize = 2000;
const MAX_TERMS: usize = 400;

/// How much a term says about which lines are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// It names a subject.
    Telling,
    /// It fits any subject, as "status" does.
    Vague,
    /// It is small talk, frames the request, or names a time.
    Filler,
    /// One character of a longer word, or a pair that straddles two words.
    Piece,
}

#[derive(Clone, Debug)]
pub struct Wanted {
    pub term: String,
    pub force: Force,
    /// It is one Chinese character, kana or syllable, which says half as much as a word.
    pub is_single: bool,
}

pub struct Request {
    pub terms: Vec<Wanted>,
    /// Empty if it speaks of no time.
    pub days: Vec<Days>,
    /// It says "yesterday" or the like, which no line of another day can mean.
    pub has_a_relative_time: bool,
    pub folded: String,
}

impl Wanted {
    fn new(term: &str, force: Force) -> Self {
        Self { term: term.to_owned(), force, is_single: is_single(term) }
    }

    pub fn weight(&self) -> f32 {
        let by_force = match self.force {
            Force::Telling => 1.0,
            Force::Vague => 0.8,
            Force::Filler => 0.3,
            Force::Piece => return 0.3,
        };
        if self.is_single { by_force / 2.0 } else { by_force }
    }

    /// Whether it is part of what the message is about.
    pub fn is_subject(&self) -> bool {
        self.force <= Force::Vague
    }
}

impl Request {
    pub fn read(message: &str, today: Date, index: &Index) -> Result<Self> {
        let folded = fold(&start_and_end(message));
        let periods = periods(&folded, today);
        let without_times = blanked(&folded, periods.iter().map(|period| period.place.clone()));
        let mut wanted = terms_of(&without_times, index)?;
        // "Monday" may also stand in a line about every Monday.
        for period in periods.iter().filter(|period| !period.is_relative) {
            let as_filler = |term: Wanted| Wanted { force: term.force.max(Force::Filler), ..term };
            wanted.extend(terms_of(&folded[period.place.clone()], index)?.into_iter().map(as_filler));
        }
        if wanted.is_empty() && periods.is_empty() {
            wanted = function_words_of(&folded);
        }
        wanted.sort_by_key(|term| term.force);
        let mut terms: Vec<Wanted> = Vec::new();
        for next in wanted.into_iter().take(MAX_TERMS) {
            if !terms.iter().any(|known| known.term == next.term) {
                terms.push(next);
            }
        }
        let has_a_relative_time = periods.iter().any(|period| period.is_relative);
        Ok(Self { terms, days: periods.into_iter().map(|period| period.days).collect(), has_a_relative_time, folded })
    }

    pub fn weight_of_subject(&self) -> f32 {
        self.terms.iter().filter(|term| term.is_subject()).map(Wanted::weight).sum()
    }

    /// Whether it has anything to search for. Small talk has not.
    pub fn has_a_topic(&self) -> bool {
        self.has_a_subject() || !self.days.is_empty()
    }

    /// Whether it has a whole word that tells one subject from another, or is nothing but one word.
    pub fn names_something(&self) -> bool {
        words(&self.folded).len() == 1 || self.terms.iter().any(|term| term.force == Force::Telling && !term.is_single)
    }

    /// Whether it asks what is still to be done, now or on a day to come.
    pub fn asks_for_open_work(&self, today: Date) -> bool {
        self.days.iter().all(|days| days.last >= today)
            && Cue::Inquiring.is_in(&self.folded)
            && Cue::OpenWork.is_in(&self.folded)
    }

    /// The terms that say which work it asks about.
    pub fn subject_of_work(&self) -> Terms {
        let mut terms = telling(&without_cues(&self.folded, &[Cue::OpenWork, Cue::Inquiring]));
        terms.retain(|term| !is_single(term));
        terms
    }

    pub fn has_a_subject(&self) -> bool {
        self.terms.iter().any(Wanted::is_subject)
    }
}

/// Japanese writes its grammar in hiragana, and a Korean syllable that pairs with none is mostly an ending.
fn is_an_ending(term: &str) -> bool {
    let is_hiragana = term.chars().all(|c| ('\u{3040}'..='\u{309F}').contains(&c));
    is_hiragana || (is_single(term) && !term.contains(is_han))
}

fn is_single(term: &str) -> bool {
    matches!(character_runs(term).as_slice(), [run] if run.len() == 1)
}

fn force_of(term: &str) -> Force {
    if is_filler(term) || is_an_ending(term) {
        Force::Filler
    } else if is_vague(term) {
        Force::Vague
    } else {
        Force::Telling
    }
}

fn start_and_end(message: &str) -> String {
    let end = message.char_indices().rev().nth(MAX_CHARS / 2).map_or(0, |(at, _)| at);
    shorten(&message[..end], MAX_CHARS / 2) + &message[end..]
}

fn terms_of(folded: &str, index: &Index) -> Result<Vec<Wanted>> {
    let mut terms = Vec::new();
    for run in character_runs(folded) {
        let words = segmenting::cut(&run, index)?.into_iter().filter(|word| !is_stop(word));
        terms.extend(words.map(|word| Wanted::new(&word, force_of(&word))));
    }
    for_each_term(folded, |term, kind| match kind {
        TermKind::Stop => {}
        _ if is_of_characters(term) => terms.push(Wanted::new(term, Force::Piece)),
        _ => terms.push(Wanted::new(term, force_of(term))),
    });
    Ok(terms)
}

/// For a query that has no other, such as "to do".
fn function_words_of(folded: &str) -> Vec<Wanted> {
    let mut terms = Vec::new();
    for_each_term(folded, |term, _| terms.push(Wanted::new(term, Force::Filler)));
    terms
}
