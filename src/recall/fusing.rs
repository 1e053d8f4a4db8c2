//! Makes one score, from 0 to 1, of a line's fit by words, by meaning and by its day.

use std::collections::{BTreeMap, HashMap};

use super::lexical::WordFits;
use super::request::{Force, Request};
use crate::store::index::LineId;

/// The cosine from which a line is a match without sharing a word.
const MEANS_THE_SAME: f32 = 0.45;
/// The same for a query of one word, whose vector is near to many things by chance.
const MEANS_THE_SAME_AS_A_WORD: f32 = 0.55;
/// What the closest meaning is worth, against 1 for the best match of words.
const MEANING: f32 = 0.6;
/// A line often answers the one above it, and so gains this share of that line's lead in meaning.
const FROM_ABOVE: f32 = 0.4;
/// What being of a day that was asked about is worth against the fit: with a topic, and without one.
const DAY_WITH_A_TOPIC: f32 = 0.5;
const DAY_ALONE: f32 = 3.0;
/// What is left to the lines of other days, where there is a topic.
const OTHER_DAYS: f32 = 0.6;
/// A passage of so many lines, and a line of so many terms, is of full weight in a day.
const SUBSTANTIAL: f32 = 8.0;

/// The cosine of each embedded line, in the order of ids.
pub type Cosines = Vec<(LineId, f32)>;
pub type Scores = BTreeMap<LineId, f32>;

/// Each from 0 to 1.
#[derive(Clone, Copy, Default)]
struct Fit {
    by_words: f32,
    by_meaning: f32,
}

pub fn fuse(words: &WordFits, cosines: &Cosines, request: &Request) -> Scores {
    let best = words.lines.iter().map(|line| line.score).fold(f32::MIN_POSITIVE, f32::max);
    // A line that is too new to be embedded is taken to mean what its words say.
    let by_words_alone = |score: f32| Fit { by_words: score / best, by_meaning: score / best };
    let mut fits: BTreeMap<LineId, Fit> =
        words.lines.iter().map(|line| (line.id, by_words_alone(line.score))).collect();

    let is_one_word = request.terms.iter().filter(|term| term.is_subject()).count() == 1;
    let least_cosine = if is_one_word { MEANS_THE_SAME_AS_A_WORD } else { MEANS_THE_SAME };
    let mean = cosines.iter().map(|(_, cosine)| cosine).sum::<f32>() / cosines.len().max(1) as f32;
    let top = cosines.iter().map(|(_, cosine)| *cosine).fold(MEANS_THE_SAME, f32::max);
    let mut previous = 0.0;
    for (id, cosine) in cosines.iter().copied() {
        if cosine >= least_cosine || fits.contains_key(&id) {
            let lead = if id.in_passage() > 0 { f32::max(previous - cosine, 0.0) } else { 0.0 };
            fits.entry(id).or_default().by_meaning =
                ((cosine + FROM_ABOVE * lead - mean) / (top - mean).max(0.1)).max(0.0);
        }
        previous = cosine;
    }
    fits.into_iter().map(|(id, fit)| (id, (fit.by_words + MEANING * fit.by_meaning) / (1.0 + MEANING))).collect()
}

/// Lifts the `dated` lines, which are those of the days that were asked about. Other days stay in, lower down, only where
/// the request has a topic: a note may tell of the day before.
pub fn select_days(scores: &mut Scores, dated: &[LineId], request: &Request) {
    if request.days.is_empty() {
        return;
    }
    let has_a_topic = request.terms.iter().any(|term| term.force == Force::Telling);
    let by_day = if has_a_topic { DAY_WITH_A_TOPIC } else { DAY_ALONE };
    let fit_of = |id: &LineId| scores.get(id).copied().unwrap_or_default();
    let selected: Vec<(LineId, f32)> = (dated.iter().zip(prominences(dated)))
        .map(|(id, prominence)| (*id, (fit_of(id) + by_day * (1.0 + prominence) / 2.0) / (1.0 + by_day)))
        .collect();
    if has_a_topic || !request.has_a_relative_time {
        scores.values_mut().for_each(|score| *score *= OTHER_DAYS);
    } else {
        scores.clear();
    }
    scores.extend(selected);
}

/// From 0 to 1. The first full lines of the longest passages tell best what a day was about.
fn prominences(lines: &[LineId]) -> Vec<f32> {
    let mut passage_lengths: HashMap<i64, f32> = HashMap::new();
    for line in lines {
        *passage_lengths.entry(line.passage()).or_default() += 1.0;
    }
    let fullness = |length: f32| (length / SUBSTANTIAL).min(1.0);
    let prominence_of = |line: &LineId| {
        fullness(passage_lengths[&line.passage()]) * fullness(line.length()) / (1.0 + line.in_passage() as f32 / 2.0)
    };
    lines.iter().map(prominence_of).collect()
}
