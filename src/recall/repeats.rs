//! Says each thing once, however many lines repeat it.

use super::hit::Hit;
use crate::ids::FileId;
use crate::layout::Place;
use crate::markdown;
use crate::store::index::Line;
use crate::text::terms::{Terms, words};
use crate::text::{Cue, fold, is_glue, stem};

/// A line of so many words names its own subject, under whichever heading a note has it.
const SELF_CONTAINED: usize = 10;
/// With any of these, a fuller line may say the opposite.
const TURNING: [Cue; 6] = [Cue::Negation, Cue::Ended, Cue::Plan, Cue::Past, Cue::Condition, Cue::Reverted];

/// What a line says, whatever its markup, its articles and the forms of its words.
struct Gist {
    stems: Vec<String>,
    folded: String,
    subject: Terms,
    file: FileId,
    is_a_note: bool,
}

impl Gist {
    fn of(line: &Line) -> Self {
        let folded = fold(if line.place.is_derived() { markdown::without_source(&line.plain) } else { &line.plain });
        let stems = words(&folded).iter().filter(|word| !is_glue(word.text)).map(|word| stem(word.text)).collect();
        Self { stems, folded, subject: line.subject(), file: line.id.file(), is_a_note: line.place.day().is_some() }
    }

    /// Whether the other has all of its words in their order, and adds no more than as many again.
    fn is_within(&self, other: &Self) -> bool {
        let mut rest = other.stems.iter();
        let has_all = self.stems.iter().all(|stem| rest.any(|other| other == stem));
        let is_turned =
            || TURNING.iter().any(|cue| cue.places(&self.folded).count() != cue.places(&other.folded).count());
        has_all
            && other.stems.len() <= 2 * self.stems.len()
            && self.figures().eq(other.figures())
            && self.folded.ends_with('?') == other.folded.ends_with('?')
            && self.is_on_the_subject_of(other)
            && (self.stems.len() == other.stems.len() || !is_turned())
    }

    fn figures(&self) -> impl Iterator<Item = &String> {
        self.stems.iter().filter(|stem| stem.contains(|c: char| c.is_ascii_digit()))
    }

    fn is_on_the_subject_of(&self, other: &Self) -> bool {
        let is_copied =
            self.file != other.file && (self.is_a_note || other.is_a_note) && self.stems.len() >= SELF_CONTAINED;
        is_copied || self.subject.is_subset(&other.subject) || other.subject.is_subset(&self.subject)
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
