//! The links that can be shown without a strong model: a shared trouble, a shared rare word, or a close meaning.

use super::insight::Insight;
use crate::recall::Vector;
use crate::secrets;
use crate::store::index::Line;
use crate::suggestions::Phrase;
use crate::text::terms::{Terms, as_written, content, likeness};
use crate::text::{Cue, fold, shorten, stem};

/// The cosines from which two lines are related, with a shared word and without.
const RELATED_WITH_A_WORD: f32 = 0.3;
const RELATED_ALONE: f32 = 0.55;

/// `vectors` has one for each drawn line, or none at all.
pub fn notice_insights<'d>(drawn: &'d [Line], vectors: &[Vector], pool: &[Line]) -> Vec<Insight<'d>> {
    let mut insights = Vec::new();
    for (first, a) in drawn.iter().enumerate() {
        for (second, b) in drawn.iter().enumerate().skip(first + 1).filter(|(_, b)| may_be_linked(a, b)) {
            let cosine = vectors.get(first).zip(vectors.get(second)).map(|(a, b)| a.cosine(b));
            insights.extend(link(a, b, cosine, pool));
        }
    }
    insights
}

/// That lines from one place, or lines that say the same, have something in common is no insight.
fn may_be_linked(a: &Line, b: &Line) -> bool {
    let is_one_place = a.heading == b.heading && (a.citation.path == b.citation.path || !a.heading.is_empty());
    let are_troubles = [a, b].iter().all(|line| Cue::Trouble.is_in(&fold(&line.plain)));
    let has_secret = [a, b].iter().any(|line| line.plain.contains(secrets::MASK));
    (!is_one_place || are_troubles) && !has_secret && likeness(&content(&a.plain), &content(&b.plain)) < 0.5
}

fn link<'d>(a: &'d Line, b: &'d Line, cosine: Option<f32>, pool: &[Line]) -> Option<Insight<'d>> {
    let first = shorten(&a.plain, 80);
    let second = shorten(&b.plain, 80);
    let insight = |sentence: Phrase, strength: f32| {
        Some(Insight { lines: vec![a, b], sentence, strength: strength + cosine.unwrap_or(0.0) / 5.0 })
    };
    if let Some(word) = shared_trouble(&a.plain, &b.plain) {
        insight(Phrase::new("link-trouble", &[&word, &first, &second]), 0.7)
    } else if cosine.is_none_or(|cosine| cosine >= RELATED_WITH_A_WORD)
        && let Some(word) = shared_rare_word(&a.plain, &b.plain, pool)
    {
        insight(Phrase::new("link-concept", &[&word, &first, &second]), 0.5)
    } else if cosine >= Some(RELATED_ALONE) {
        insight(Phrase::new("link-meaning", &[&first, &second]), 0.3)
    } else {
        None
    }
}

fn shared_trouble(a: &str, b: &str) -> Option<String> {
    let troubles = |text: &str| -> Terms {
        let folded = fold(text);
        Cue::Trouble.places(&folded).map(|place| stem(&folded[place])).collect()
    };
    troubles(a).intersection(&troubles(b)).next().map(|term| as_written(term, a))
}

/// The longest one.
fn shared_rare_word(a: &str, b: &str, pool: &[Line]) -> Option<String> {
    let is_rare = |word: &str| pool.iter().filter(|line| line.plain.contains(word)).count() <= (pool.len() / 30).max(4);
    let is_telling = |word: &str| {
        let is_everyday = Cue::any_in(&[Cue::Chore, Cue::Routine, Cue::Habit, Cue::Snapshot], &fold(word));
        word.len() > 4 && word.contains(char::is_alphabetic) && !is_everyday
    };
    let shared: Vec<String> = content(a).intersection(&content(b)).map(|term| as_written(term, a)).collect();
    shared.into_iter().filter(|word| is_telling(word) && is_rare(word)).max_by_key(String::len)
}
