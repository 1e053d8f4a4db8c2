//! Says each thing once, however many lines repeat it.

use super::hit::Hit;
use crate::layout::Place;
use crate::markdown;
use crate::store::index::Line;
use crate::text::terms::{Terms, content, telling, words};
use crate::text::{fold, is_filler};

/// A line with so many terms names its own subject, under whichever heading it stands.
const SELF_CONTAINED: usize = 6;
/// A line that has less than this share of another's terms says something of its own, by leaving the rest out.
const LEAST_SHARE: f32 = 0.5;

/// What a line says, whatever its order, its markup and its function words.
struct Gist {
    terms: Terms,
    is_denial: bool,
    /// The telling terms of its nearest heading or parent.
    subject: Terms,
}

impl Gist {
    fn of(line: &Line) -> Self {
        let text = if line.place.is_derived() { markdown::without_source(&line.plain) } else { &line.plain };
        let mut terms = content(text);
        terms.retain(|term| !is_filler(term));
        let is_denial = words(&fold(text)).iter().any(|word| ["no", "not", "nor", "t"].contains(&word.text));
        Self { terms, is_denial, subject: telling(line.nearest_heading()) }
    }

    fn figures(&self) -> impl Iterator<Item = &String> {
        self.terms.iter().filter(|term| term.contains(|c: char| c.is_ascii_digit()))
    }

    fn is_within(&self, other: &Self) -> bool {
        let is_on_one_subject = self.subject.is_subset(&other.subject)
            || other.subject.is_subset(&self.subject)
            || self.terms.len() >= SELF_CONTAINED;
        !self.terms.is_empty()
            && self.is_denial == other.is_denial
            && self.figures().eq(other.figures())
            && self.terms.is_subset(&other.terms)
            && self.terms.len() as f32 >= LEAST_SHARE * other.terms.len() as f32
            && is_on_one_subject
    }
}

/// Whether a line says nothing that another does not.
pub fn says_no_more(line: &Line, other: &Line) -> bool {
    Gist::of(line).is_within(&Gist::of(other))
}

/// Of hits that say the same one stays, at the best rank among them.
pub fn drop_from(hits: &mut Vec<Hit>) {
    let mut kept: Vec<Said> = Vec::new();
    for hit in std::mem::take(hits) {
        let next = Said { gist: Gist::of(&hit.line), hit };
        match kept.iter_mut().find(|known| next.repeats(known) || known.repeats(&next)) {
            None => kept.push(next),
            Some(known) if next.is_better_than(known) => {
                *known = Said { hit: Hit { score: known.hit.score, ..next.hit }, gist: next.gist };
            }
            Some(_) => {}
        }
    }
    hits.extend(kept.into_iter().map(|said| said.hit));
}

struct Said {
    hit: Hit,
    gist: Gist,
}

impl Said {
    fn repeats(&self, other: &Self) -> bool {
        self.gist.is_within(&other.gist) || sums_up(&self.hit.line, &other.hit.line)
    }

    /// The fuller is better. Of two equal ones that is long-term memory, unless the later has ticked it off.
    fn is_better_than(&self, other: &Self) -> bool {
        if sums_up(&self.hit.line, &other.hit.line) || !other.repeats(self) {
            return false;
        }
        let stands_higher = other.hit.line.place.is_long_term() && self.hit.line.work == other.hit.line.work;
        !self.repeats(other)
            || sums_up(&other.hit.line, &self.hit.line)
            || (self.hit.is_after(&other.hit) && !stands_higher)
    }
}

/// Whether a line of an index only leads to the file that another is in.
fn sums_up(pointer: &Line, other: &Line) -> bool {
    let citation = &pointer.citation;
    let leads_there = |link: &String| citation.path.follow(link).is_some_and(|path| path == other.citation.path);
    pointer.place == Place::Core
        && other.place.is_page()
        && citation.text.starts_with('[')
        && markdown::linked_files(&citation.text).first().is_some_and(leads_there)
}
