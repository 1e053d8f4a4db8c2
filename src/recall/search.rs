//! Answers a query: BM25, fused with embeddings where they exist.

use std::collections::BTreeMap;

use anyhow::Result;

use super::lexical::{Scored, bm25};
use super::ranking::{Hit, Query, best_hits};
use super::tokens;
use super::vector::{Vector, quantise};
use crate::config::Engine;
use crate::models::{Embedder, Fetch, ModelSupply};
use crate::problem::explain;
use crate::store::index::{Index, LineId, VectorsVersion};
use crate::text::terms::content;
use crate::warnings::Warnings;

/// The cosine from which a line is a match without sharing a word.
const MEANS_THE_SAME: f32 = 0.45;
/// The same for a query of one word, whose vector is near to many things by chance.
const MEANS_THE_SAME_AS_A_WORD: f32 = 0.55;
/// What the closest meaning is worth, against 1 for the best match of words.
const MEANING: f32 = 0.5;

/// Keeps the embedder and the vectors between queries. A new one searches by words alone.
#[derive(Default)]
pub struct Searcher {
    embedder: Option<Embedder>,
    /// In the order of ids.
    lines: Vec<EmbeddedLine>,
    version: Option<VectorsVersion>,
}

struct EmbeddedLine {
    id: LineId,
    vector: Vector,
}

/// How well a line matches, each from 0 to 1.
#[derive(Default)]
struct Fit {
    by_words: f32,
    by_meaning: f32,
}

impl Searcher {
    /// Gets ready to search this index by meaning too, and says which engine will answer.
    pub fn load_meanings(&mut self, index: &Index, supply: &ModelSupply, warnings: &Warnings) -> Result<Engine> {
        let version = index.vectors_version()?;
        if version.is_none() || version != self.version {
            self.lines = index.embedded_lines(|id, bytes| EmbeddedLine { id, vector: Vector::from_bytes(bytes) })?;
            self.version = version;
        }
        if self.lines.is_empty() {
            return Ok(Engine::Rules);
        }
        if self.embedder.is_none() {
            match supply.embedder(Fetch::Never) {
                Ok(embedder) => self.embedder = Some(embedder),
                Err(error) => warnings.add(format!("searched by words only: {}", explain(&error))),
            }
        }
        Ok(if self.embedder.is_some() { Engine::Local } else { Engine::Rules })
    }

    pub fn search(&self, index: &Index, query: &Query) -> Result<Vec<Hit>> {
        let mut found = bm25(index, query.text)?;
        let best = found.iter().map(|line| line.score).fold(f32::MIN_POSITIVE, f32::max);
        for line in &mut found {
            line.score /= best;
        }
        let word_count = content(query.text).len();
        if let Some(embedder) = self.embedder.as_ref().filter(|_| word_count > 0) {
            let wanted = Vector::from_bytes(&quantise(&embedder.embed(&[query.text])?.concat()));
            let least_cosine = if word_count == 1 { MEANS_THE_SAME_AS_A_WORD } else { MEANS_THE_SAME };
            found = self.fuse(found, &wanted, least_cosine);
        }
        best_hits(index, with_labels(index, found, query)?, query)
    }

    fn fuse(&self, by_words: Vec<Scored>, wanted: &Vector, least_cosine: f32) -> Vec<Scored> {
        let cosines: Vec<f32> = self.lines.iter().map(|line| line.vector.cosine(wanted)).collect();
        let mean = cosines.iter().sum::<f32>() / cosines.len().max(1) as f32;
        let top = cosines.iter().copied().fold(MEANS_THE_SAME, f32::max);
        // A line that is too new to be embedded is taken to mean what its words say.
        let mut fits: BTreeMap<LineId, Fit> =
            by_words.into_iter().map(|line| (line.id, Fit { by_words: line.score, by_meaning: line.score })).collect();
        for (line, cosine) in self.lines.iter().zip(cosines) {
            if cosine >= least_cosine || fits.contains_key(&line.id) {
                fits.entry(line.id).or_default().by_meaning = ((cosine - mean) / (top - mean).max(0.1)).max(0.0);
            }
        }
        let fused = |fit: Fit| (fit.by_words + MEANING * fit.by_meaning) / (1.0 + MEANING);
        fits.into_iter().map(|(id, fit)| Scored { id, score: fused(fit) }).collect()
    }
}

/// The lines that have the query's tags and scope. A query without words finds all that do.
fn with_labels(index: &Index, mut found: Vec<Scored>, query: &Query) -> Result<Vec<Scored>> {
    for (at, label) in tokens::of_labels(query.tags, query.scope).iter().enumerate() {
        let labelled = index.ids_with_token(label)?;
        if at == 0 && query.text.trim().is_empty() {
            found = labelled.iter().map(|id| Scored { id: *id, score: 1.0 }).collect();
        }
        found.retain(|line| labelled.binary_search(&line.id).is_ok());
    }
    Ok(found)
}
