//! Says each thing once, however many lines repeat it.

use super::hit::Hit;
use crate::store::index::Line;
use crate::text::dates;
use crate::text::terms::{Terms, words_only};
use crate::workspace::layout::Place;
use crate::workspace::{markdown, sameness};

/// What a line says, whatever its markup.
struct Claim {
    /// Without the source or the day that closes it.
    text: String,
    /// They rule most others out at once.
    words: String,
    subject: Terms,
}

impl Claim {
    fn of(line: &Line) -> Self {
        let text = if line.place.is_derived() { markdown::without_source(&line.plain) } else { &line.plain };
        let text = dates::without_stamp(text).to_owned();
        Self { words: words_only(&text), text, subject: line.subject() }
    }

    fn is_that_of(&self, other: &Self) -> bool {
        self.words == other.words
            && (self.subject.is_subset(&other.subject) || other.subject.is_subset(&self.subject))
            && sameness::are_the_same(&self.text, &other.text)
    }
}

pub fn says_the_same(line: &Line, other: &Line) -> bool {
    Claim::of(line).is_that_of(&Claim::of(other))
}

/// Of hits that say the same one stays, at the best rank among them.
pub fn drop_from(hits: &mut Vec<Hit>) {
    let mut kept: Vec<KeptHit> = Vec::new();
    for hit in std::mem::take(hits) {
        let next = KeptHit { gist: Claim::of(&hit.line), hit };
        match kept.iter_mut().find(|known| next.repeats(known)) {
            None => kept.push(next),
            Some(known) if next.is_better_than(known) => {
                *known = KeptHit { hit: Hit { score: known.hit.score, ..next.hit }, gist: next.gist };
            }
            Some(_) => {}
        }
    }
    hits.extend(kept.into_iter().map(|said| said.hit));
}

struct KeptHit {
    hit: Hit,
    gist: Claim,
}

impl KeptHit {
    /// Two entries of long-term memory are one only under the same subject.
    fn repeats(&self, other: &Self) -> bool {
        let (own, others) = (&self.hit.line, &other.hit.line);
        let are_entries = own.place.is_long_term() && others.place.is_long_term();
        let are_alike = self.gist.is_that_of(&other.gist) && (!are_entries || self.gist.subject == other.gist.subject);
        let tick_in_a_note = own.work != others.work && own.place.is_long_term() != others.place.is_long_term();
        own.outside == others.outside
            && ((are_alike && !tick_in_a_note) || sums_up(own, others) || sums_up(others, own))
    }

    /// A page is better than the line that leads to it, long-term memory than a note, and a later note than an earlier.
    fn is_better_than(&self, other: &Self) -> bool {
        let (own, others) = (&self.hit.line, &other.hit.line);
        match (own.place.is_long_term(), others.place.is_long_term()) {
            (true, true) => sums_up(others, own),
            (false, false) => self.hit.is_after(&other.hit),
            (is_long_term, _) => is_long_term,
        }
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
