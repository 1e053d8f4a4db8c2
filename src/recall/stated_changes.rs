//! Finds, among the hits, a line that plainly overtakes an earlier one.
//!
//! It needs no model, and so also works on lines that none has read yet. It runs on every search, so it knows
//! only two forms: a change that names the old value, and a new figure under the same label. It only disputes an
//! entry of long-term memory, which holds until somebody accepts a change.

use super::hit::Hit;
use crate::store::index::Line;
use crate::text::terms::{Terms, content, coverage, find_word, telling, words_only};
use crate::text::{Cue, fold, is_stop, pattern, reading_length, statements, without_cues};
use crate::workspace::WorkMark;

/// The longest label, and the longest figure after one.
const MAX_LENGTH: usize = 40;
/// The share of a change's subject that a line about the same thing has.
const SAME_SUBJECT: f32 = 0.75;
/// What lies beyond these is pasted text.
const MAX_SENTENCES: usize = 10;
const MAX_SENTENCE_BYTES: usize = 500;
const NO_FACT: [Cue; 5] = [Cue::Plan, Cue::Negation, Cue::Once, Cue::Undecided, Cue::Reverted];

/// A line that says "from 80 to 443", or the like.
struct FromTo {
    old: String,
    new: String,
    /// The telling terms before the change, or else those of the line's heading.
    subject: Terms,
}

/// A line such as "Balance: $348".
struct LabelledFigure {
    label: String,
    figure: String,
    subject: Terms,
}

/// What a line says that can overtake another, or be overtaken.
struct LineClaims {
    folded: String,
    changes: Vec<FromTo>,
    reading: Option<LabelledFigure>,
}

pub fn mark(hits: &mut [Hit]) {
    let read = |hit: &Hit| {
        let folded = fold(&hit.line.plain);
        LineClaims {
            changes: stated_changes(&hit.line, &folded),
            reading: LabelledFigure::of(&hit.line, &folded),
            folded,
        }
    };
    let said: Vec<LineClaims> = hits.iter().map(read).collect();
    for (at, earlier) in said.iter().enumerate() {
        let overtakes = |(hit, later): &(&Hit, &LineClaims)| {
            let line = &hits[at].line;
            // Two figures of one day are more often of two things than of two times.
            let is_read_anew = || {
                hit.line.date != line.date
                    && later.reading.as_ref().zip(earlier.reading.as_ref()).is_some_and(|(new, old)| new.replaces(old))
            };
            !hit.line.outside
                && hit.is_after(&hits[at])
                && (later.changes.iter().any(|change| change.overtakes(line, &earlier.folded)) || is_read_anew())
        };
        let successors = hits.iter().zip(&said).filter(overtakes).map(|(hit, _)| hit);
        let latest = successors.max_by_key(|hit| (hit.written.not_before, hit.line.id)).map(|hit| hit.line.clone());
        if hits[at].line.place.day().is_some() {
            hits[at].superseded_by = latest;
        } else {
            hits[at].disputed_by = latest;
        }
    }
}

fn stated_changes(line: &Line, folded: &str) -> Vec<FromTo> {
    let is_to_be_done = matches!(line.work, Some(WorkMark::Unticked | WorkMark::Listed));
    let has_a_sign = |text: &str| ["from ", "从", "由", "→", "->"].iter().any(|sign| text.contains(sign));
    if is_to_be_done || !has_a_sign(folded) {
        return Vec::new();
    }
    let may_have_one = |sentence: &&str| sentence.len() <= MAX_SENTENCE_BYTES && has_a_sign(sentence);
    let sentences = statements(folded).into_iter().take(MAX_SENTENCES).filter(may_have_one);
    sentences.filter_map(|sentence| FromTo::of(sentence, line)).collect()
}

/// Whether folded text has a value whole, and not as part of a version or a longer figure.
pub fn has_value(folded: &str, value: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    find_word(folded, value).is_some_and(|place| {
        let goes_on = folded[place.end..].strip_prefix(['.', ':', ',']).is_some_and(|rest| rest.starts_with(is_digit));
        let is_a_fraction = folded[..place.start].strip_suffix('.').is_some_and(|rest| rest.ends_with(is_digit));
        !goes_on && !is_a_fraction
    })
}

/// The terms of a line with those of its headings, its caption and its page's name.
pub fn reach_of(line: &Line) -> Terms {
    content(&format!("{} {} {} {}", line.plain, line.heading, line.caption, line.citation.path.stem()))
}

impl FromTo {
    fn of(sentence: &str, line: &Line) -> Option<Self> {
        const WORD: &str = r"[$€£¥]?[a-z0-9](?:[a-z0-9_.:/,-]*[a-z0-9])?";
        const FIGURE: &str = r"v?[$€£¥]?\d(?:[\d.:,]*\d)?";
        pattern!(
            CHANGE = format!(
                r"(?x) \bfrom\ (?:[a-z]+\ )?? ({WORD}) \ to\ (?:port\ |version\ )? ({WORD})
                | [从由] \ ? ({WORD}) \ ? [^\x00-\x7F]{{1,2}}[为成到至用] \ ? ({WORD})
                | ({FIGURE}) [a-z%]{{0,3}} \ ? (?:→|->) \ ? ({FIGURE})"
            )
        );
        let found = CHANGE.captures(sentence)?;
        let (whole, [old, new]) = found.extract();
        // An arrow between two times of day is a span, and "from" has many uses.
        let needs_a_verb = !whole.contains(['→', '>']) || old.contains(':');
        let is_a_fact = || !sentence.ends_with('?') && !Cue::any_in(&NO_FACT, sentence);
        if is_stop(old) || is_stop(new) || (needs_a_verb && !Cue::Change.is_in(sentence)) || !is_a_fact() {
            return None;
        }
        let own_subject = telling(&without_cues(&sentence[..found.get(1).or(found.get(0))?.start()], &[Cue::Change]));
        let subject = if own_subject.is_empty() { telling(line.nearest_heading()) } else { own_subject };
        Some(Self { old: old.to_owned(), new: new.to_owned(), subject })
    }

    fn overtakes(&self, earlier: &Line, folded: &str) -> bool {
        has_value(folded, &self.old)
            && !has_value(folded, &self.new)
            && coverage(&self.subject, &reach_of(earlier)) > SAME_SUBJECT
    }
}

impl LabelledFigure {
    fn of(line: &Line, text: &str) -> Option<Self> {
        let (label, figure) = text.split_once(':')?;
        let figure = figure.trim();
        let is_a_figure =
            figure.trim_start_matches(['$', '€', '£', '¥', '~', 'v']).starts_with(|c: char| c.is_ascii_digit());
        let is_short = reading_length(label) <= MAX_LENGTH && reading_length(figure) <= MAX_LENGTH;
        if !is_a_figure || !is_short || label.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        // "Phone" alone is anybody's, and "Wallet balance" is one thing.
        let subject = line.subject();
        let fewest_terms = if subject.is_empty() { 2 } else { 1 };
        (telling(label).len() >= fewest_terms).then(|| Self {
            label: words_only(label),
            figure: words_only(figure),
            subject,
        })
    }

    fn replaces(&self, earlier: &Self) -> bool {
        self.label == earlier.label && self.subject == earlier.subject && self.figure != earlier.figure
    }
}
