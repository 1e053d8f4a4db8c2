//! Finds, among the hits, a line that plainly overtakes an earlier one.
//!
//! reflect holds notes against long-term memory, and never against each other. This runs on every search, so it knows
//! only two forms: a change that names the old value, and a new figure under the same label.

use super::hit::Hit;
use crate::store::index::Line;
use crate::text::terms::{Terms, content, coverage, find_word, telling, wording};
use crate::text::{Cue, fold, is_stop, pattern, reading_length};
use crate::workspace::Work;

/// The longest label, and the longest figure after one.
const MAX_LENGTH: usize = 40;
/// The share of a change's subject that a line about the same thing has.
const SAME_SUBJECT: f32 = 0.6;

/// A line that says "from 80 to 443", or the like.
struct StatedChange {
    old: String,
    new: String,
    /// The telling terms before the change, or else those of the line's heading.
    subject: Terms,
}

/// A line such as "Balance: $348".
struct Reading {
    label: String,
    figure: String,
    subject: Terms,
}

/// What a line says that can overtake another, or be overtaken.
struct Said {
    folded: String,
    changes: Vec<StatedChange>,
    reading: Option<Reading>,
}

pub fn mark(hits: &mut [Hit]) {
    let read = |hit: &Hit| {
        let folded = fold(&hit.line.plain);
        Said { changes: stated_changes(&hit.line, &folded), reading: Reading::of(&hit.line, &folded), folded }
    };
    let said: Vec<Said> = hits.iter().map(read).collect();
    for (at, earlier) in said.iter().enumerate() {
        let overtakes = |(hit, later): &(&Hit, &Said)| {
            let line = &hits[at].line;
            // Two figures of one day are more often of two things than of two times.
            let is_read_anew = || {
                hit.line.date != line.date
                    && later.reading.as_ref().zip(earlier.reading.as_ref()).is_some_and(|(new, old)| new.replaces(old))
            };
            hit.is_after(&hits[at])
                && (later.changes.iter().any(|change| change.overtakes(line, &earlier.folded)) || is_read_anew())
        };
        let successors = hits.iter().zip(&said).filter(overtakes).map(|(hit, _)| hit);
        hits[at].superseded_by =
            successors.max_by_key(|hit| (hit.written.not_before, hit.line.id)).map(|hit| hit.line.clone());
    }
}

fn stated_changes(line: &Line, text: &str) -> Vec<StatedChange> {
    const VALUE: &str = r"[$€£¥]?[a-z0-9](?:[a-z0-9_.:/,-]*[a-z0-9])?";
    pattern!(
        CHANGE = format!(
            r"(?x) (?: \b(?:switched|moved|migrated|changed|upgraded|downgraded|renamed|raised|lowered|bumped|updated)\b [^.;]*? \bfrom
                \ (?:[a-z]+\ )?? ({VALUE}) \ to\ (?:port\ |version\ )? ({VALUE}) )
            | [从由] \ ? ({VALUE}) \ ? (?:[改换迁调升降涨搬][^\x00-\x7F]?[为成到至用]) \ ? ({VALUE})
            | (v?[$€£¥]?\d(?:[\d.:,]*\d)?) [a-z%]{{0,3}} \ ? (?:→|->) \ ? (v?[$€£¥]?\d(?:[\d.:,]*\d)?)"
        )
    );
    let is_unsure = text.ends_with('?') || matches!(line.work, Some(Work::Unticked | Work::Listed));
    let may_have_one = ["from", "从", "由", "→", "->"].iter().any(|sign| text.contains(sign));
    if is_unsure || !may_have_one {
        return Vec::new();
    }
    let read = |found: regex::Captures| {
        let mut values = found.iter().skip(1).flatten();
        let (old, new) = (values.next()?, values.next()?);
        let clause = text[..old.start()].rsplit([';', ',', '。', '(']).next()?;
        let mut subject = telling(clause);
        subject.retain(|term| !is_a_verb_of_change(term));
        if subject.is_empty() {
            subject = telling(line.nearest_heading());
        }
        let is_a_value = !is_stop(old.as_str()) && !is_stop(new.as_str());
        // "Should we move it from 80 to 443" changes nothing.
        let is_a_fact = || !Cue::any_in(&[Cue::Plan, Cue::Negation, Cue::Once], clause);
        (is_a_value && is_a_fact()).then(|| StatedChange {
            old: old.as_str().to_owned(),
            new: new.as_str().to_owned(),
            subject,
        })
    };
    CHANGE.captures_iter(text).filter_map(read).collect()
}

fn is_a_verb_of_change(stem: &str) -> bool {
    "switch move migrat chang upgrad downgrad renam rais lower bump".split(' ').any(|verb| verb == stem)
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

impl StatedChange {
    fn overtakes(&self, earlier: &Line, folded: &str) -> bool {
        has_value(folded, &self.old)
            && !has_value(folded, &self.new)
            && coverage(&self.subject, &reach_of(earlier)) > SAME_SUBJECT
    }
}

impl Reading {
    fn of(line: &Line, text: &str) -> Option<Self> {
        let (label, figure) = text.split_once(':')?;
        let figure = figure.trim();
        let is_a_figure =
            figure.trim_start_matches(['$', '€', '£', '¥', '~', 'v']).starts_with(|c: char| c.is_ascii_digit());
        let is_short = reading_length(label) <= MAX_LENGTH && reading_length(figure) <= MAX_LENGTH;
        let is_a_label = || !label.contains(|c: char| c.is_ascii_digit()) && !telling(label).is_empty();
        (is_a_figure && is_short && is_a_label()).then(|| Self {
            label: wording(label),
            figure: wording(figure),
            subject: telling(line.nearest_heading()),
        })
    }

    fn replaces(&self, earlier: &Self) -> bool {
        self.label == earlier.label && self.subject == earlier.subject && self.figure != earlier.figure
    }
}
