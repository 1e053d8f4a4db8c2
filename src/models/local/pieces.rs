//! Text to token ids, for a SentencePiece unigram vocabulary.
//!
//! The tokenizers crate normalises the text. Its trie over 250,000 pieces takes more memory than a model, so the
//! best split is found here, over a plain map.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokenizers::{NormalizedString, Normalizer, NormalizerWrapper};

/// The ids below this are control tokens, which no text may spell.
const FIRST_PIECE: u32 = 4;
const UNKNOWN: u32 = 3;
const LONGEST_PIECE: usize = 16;
const MAX_CHARS: usize = 2000;

#[derive(Deserialize)]
struct Definition<'a> {
    #[serde(borrow)]
    normalizer: &'a RawValue,
    model: Vocabulary<'a>,
}

#[derive(Deserialize)]
struct Vocabulary<'a> {
    vocab: Vec<(Cow<'a, str>, f32)>,
}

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
    scores: HashMap<Box<str>, (u32, f32)>,
    unknown_score: f32,
}

impl Pieces {
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join("tokenizer.json");
        let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let damaged = || format!("{} is damaged; delete it, and it is downloaded again", path.display());
        let Definition { normalizer, model } = serde_json::from_str(&text).with_context(damaged)?;
        let unknown_score = model.vocab.iter().map(|(_, score)| *score).fold(0.0, f32::min) - 10.0;
        let pieces = model.vocab.into_iter().zip(0..).skip(FIRST_PIECE as usize);
        let scores = pieces.map(|((piece, score), id)| (piece.into(), (id, score))).collect();
        Ok(Self { normalizer: serde_json::from_str(normalizer.get()).with_context(damaged)?, scores, unknown_score })
    }

    /// The first `limit` tokens of a text.
    pub fn encode(&self, text: &str, limit: usize) -> Result<Vec<u32>> {
        let mut text = NormalizedString::from(text.chars().take(MAX_CHARS).collect::<String>());
        self.normalizer.normalize(&mut text).map_err(|error| anyhow!("cannot normalise a line: {error}"))?;
        Ok(text.get().split_whitespace().flat_map(|word| self.split(&format!("▁{word}"))).take(limit).collect())
    }

    /// The likeliest split of one word, by Viterbi's method.
    fn split(&self, word: &str) -> Vec<u32> {
        let edges: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
        let mut best = vec![Split { score: 0.0, last_start: 0, last_piece: UNKNOWN }];
        for end in 1..edges.len() {
            let choices = (end.saturating_sub(LONGEST_PIECE)..end).filter_map(|start| {
                let known = self.scores.get(&word[edges[start]..edges[end]]).copied();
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
