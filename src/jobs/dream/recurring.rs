//! The one link that can be shown without a strong model: a drawn trouble that other days have had too.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;

use super::gist::trouble_in;
use super::insight::Insight;
use super::pool::{Pool, day_of};
use crate::store::index::Line;
use crate::suggestions::Phrase;
use crate::text::terms::{Terms, content, likeness};
use crate::text::{Cue, fold, is_cjk, is_vague, shorten, stem, without_cues};

/// Two lines that are more alike than this are one report, copied from day to day.
const COPY: f32 = 0.8;
const MAX_QUOTE_CHARS: usize = 160;

struct Trouble<'p> {
    line: &'p Line,
    day: Date,
    /// The stem of the word that names it, such as "timeout".
    kind: String,
    /// The telling words of the clause that has that word.
    subject: Terms,
}

impl<'p> Trouble<'p> {
    /// A lesson or a rule may speak of a trouble too, but only a dated line tells that one happened.
    fn in_line(line: &'p Line) -> Option<Self> {
        let day = line.place.day()?;
        let text = fold(&line.plain);
        let word = trouble_in(&text)?;
        let clause = text.split([';', '。', '!', ',']).find(|clause| clause.contains(word))?;
        let mut subject = content(&without_cues(clause, &[Cue::Trouble, Cue::Routine]));
        subject
            .retain(|term| !is_vague(term) && term.chars().count() > 1 && !term.contains(|c: char| c.is_ascii_digit()));
        let is_told = !Cue::NewsHeading.is_in(&fold(&line.heading)) && !Cue::Repair.is_in(&text);
        is_told.then(|| Self { line, day, kind: kind_of(word), subject })
    }

    /// Chinese terms are overlapping pairs of characters, so it takes more of them to name one thing.
    fn is_met_again_in(&self, other: &Self) -> bool {
        let weight = |term: &String| if term.starts_with(is_cjk) { 2 } else { 3 };
        let shared: Vec<&String> = self.subject.intersection(&other.subject).collect();
        let is_most_of_one = shared.len() * 2 >= self.subject.len().min(other.subject.len());
        self.kind == other.kind
            && self.day != other.day
            && shared.into_iter().map(weight).sum::<usize>() >= 6
            && is_most_of_one
            && likeness(&content(&self.line.plain), &content(&other.line.plain)) < COPY
    }
}

fn kind_of(word: &str) -> String {
    stem(&word.replace("d out", "out").replace(' ', "").replace("failure", "fail"))
}

pub fn recurring_troubles<'p>(drawn: &[&'p Line], pool: &'p Pool) -> Vec<Insight<'p>> {
    let all: Vec<Trouble> = pool.candidates().filter_map(|candidate| Trouble::in_line(candidate.line)).collect();
    let mut told = HashSet::new();
    let mut insights = Vec::new();
    for trouble in drawn.iter().filter_map(|line| Trouble::in_line(line)) {
        let again = all.iter().filter(|other| trouble.is_met_again_in(other));
        let by_day: BTreeMap<Option<Date>, &Line> =
            again.chain([&trouble]).map(|one| (day_of(one.line), one.line)).collect();
        let lines: Vec<&Line> = by_day.into_values().collect();
        if let [first, .., last] = lines[..]
            && lines.iter().all(|line| !told.contains(&line.id))
        {
            told.extend(lines.iter().map(|line| line.id));
            let from = day_of(first).unwrap_or(trouble.day);
            let quote = shorten(&last.plain, MAX_QUOTE_CHARS);
            let sentence = Phrase::new("link-recurring", &[&lines.len(), &from, &quote]);
            insights.push(Insight {
                strength: 0.5 + 0.01 * lines.len().min(30) as f32,
                core: vec![first],
                lines,
                sentence,
            });
        }
    }
    insights
}
