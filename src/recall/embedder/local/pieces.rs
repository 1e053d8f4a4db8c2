//! Text to token ids, for a SentencePiece unigram vocabulary.
//!
//! The tokenizers crate normalises the text. Its trie over 250,000 pieces takes more memory than a model, so the
//! best split is found here, over a map of only those pieces that the texts can have.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rustc_hash::FxHashMap;
use safetensors::Dtype;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokenizers::{NormalizedString, Normalizer, NormalizerWrapper};
use xxhash_rust::xxh3::xxh3_64;

use super::prepared::Part;
use super::weights::Weights;

/// The ids below this are control tokens, which no text may spell.
const FIRST_PIECE: u32 = 4;
const UNKNOWN: u32 = 3;
const LONGEST_PIECE: usize = 16;
const MAX_CHARS: usize = 2000;

#[derive(Deserialize)]
struct Definition<'a> {
    #[serde(borrow)]
    normalizer: &'a RawValue,
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: Vec<(String, f32)>,
}

/// A hash of a piece's letters.
type Letters = u64;

fn letters_of(text: &str) -> Letters {
    xxh3_64(text.as_bytes())
}

/// The id and the score of each run of letters that is a piece.
type PieceScores = FxHashMap<Letters, Option<(u32, f32)>>;

/// The best way to split a word up to one of its characters.
#[derive(Clone, Copy)]
struct Split {
    score: f64,
    /// Where its last piece starts, in characters, and that piece.
    last_start: usize,
    last_piece: u32,
}

pub struct Pieces {
    normalizer: NormalizerWrapper,
    /// Both are in the order of ids.
    letters: Vec<Letters>,
    scores: Vec<f32>,
    unknown_score: f32,
}

impl Pieces {
    /// What `load` needs, from the published tokenizer.
    pub fn prepare(folder: &Path) -> Result<[Part; 3]> {
        let path = folder.join("tokenizer.json");
        let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let damaged = || format!("{} is damaged; delete it, and it is downloaded again", path.display());
        let Definition { normalizer, model } = serde_json::from_str(&text).with_context(damaged)?;
        let (letters, scores): (Vec<Letters>, Vec<f32>) =
            model.vocab.iter().map(|(piece, score)| (letters_of(piece), *score)).unzip();
        let normalizer = normalizer.get().as_bytes();
        Ok([
            Part::new("pieces.letters".into(), Dtype::U64, &[letters.len()], &letters),
            Part::new("pieces.scores".into(), Dtype::F32, &[scores.len()], &scores),
            Part::new("pieces.normalizer".into(), Dtype::U8, &[normalizer.len()], normalizer),
        ])
    }

    pub fn load(prepared: &Weights) -> Result<Self> {
        let scores: Vec<f32> = prepared.table("pieces.scores")?.whole()?;
        Ok(Self {
            normalizer: serde_json::from_slice(&prepared.table("pieces.normalizer")?.whole()?)?,
            letters: prepared.table("pieces.letters")?.whole()?,
            unknown_score: scores.iter().copied().fold(0.0, f32::min) - 10.0,
            scores,
        })
    }

    /// The first `limit` tokens of each text.
    pub fn encode(&self, texts: &[&str], limit: usize) -> Result<Vec<Vec<u32>>> {
        let texts: Vec<Vec<String>> = texts.iter().map(|text| self.words_of(text, limit)).collect::<Result<_>>()?;
        let scores = self.scores_for(texts.iter().flatten());
        let ids_of =
            |words: &Vec<String>| words.iter().flat_map(|word| self.split(word, &scores)).take(limit).collect();
        Ok(texts.iter().map(ids_of).collect())
    }

    fn words_of(&self, text: &str, limit: usize) -> Result<Vec<String>> {
        let mut text = NormalizedString::from(text.chars().take(MAX_CHARS).collect::<String>());
        self.normalizer.normalize(&mut text).map_err(|error| anyhow!("cannot normalise a line: {error}"))?;
        Ok(text.get().split_whitespace().take(limit).map(|word| format!("▁{word}")).collect())
    }

    /// One pass over the vocabulary takes less time than making a map of it would.
    fn scores_for<'w>(&self, words: impl Iterator<Item = &'w String>) -> PieceScores {
        let mut scores = PieceScores::default();
        for word in words {
            let edges = edges_of(word);
            for end in 1..edges.len() {
                scores.extend(starts_before(end).map(|start| (letters_of(&word[edges[start]..edges[end]]), None)));
            }
        }
        for ((letters, score), id) in self.letters.iter().zip(&self.scores).zip(0..).skip(FIRST_PIECE as usize) {
            if let Some(known) = scores.get_mut(letters) {
                *known = Some((id, *score));
            }
        }
        scores
    }

    /// The likeliest split of one word, by Viterbi's method.
    fn split(&self, word: &str, scores: &PieceScores) -> Vec<u32> {
        let edges = edges_of(word);
        let mut best = vec![Split { score: 0.0, last_start: 0, last_piece: UNKNOWN }];
        for end in 1..edges.len() {
            let choices = starts_before(end).filter_map(|start| {
                let known = scores.get(&letters_of(&word[edges[start]..edges[end]])).copied().flatten();
                let (id, score) = known.or((start + 1 == end).then_some((UNKNOWN, self.unknown_score)))?;
                Some(Split { score: best[start].score + f64::from(score), last_start: start, last_piece: id })
            });
            let choice = choices.reduce(|a, b| if b.score > a.score { b } else { a });
            best.extend(choice);
        }
        let mut ids = Vec::new();
        let mut at = best.len() - 1;
        while at > 0 {
            ids.push(best[at].last_piece);
            at = best[at].last_start;
        }
        ids.dedup_by(|a, b| *a == UNKNOWN && *b == UNKNOWN);
        ids.reverse();
        ids
    }
}

/// Where each character starts, and where the last one ends.
fn edges_of(word: &str) -> Vec<usize> {
    word.char_indices().map(|(at, _)| at).chain([word.len()]).collect()
}

fn starts_before(end: usize) -> Range<usize> {
    end.saturating_sub(LONGEST_PIECE)..end
}
