//! Answers a query: BM25, fused with embeddings where they exist.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::line::LineId;
use super::vectors::Loaded;
use super::{Index, Line, Vector, tokens};
use crate::config::Engine;
use crate::models::{self, Embedder, Fetch};
use crate::site::Site;
use crate::workspace::Place;
use crate::workspace::tags::Priority;

/// The cosine from which a line is a match without sharing a word.
const MEANS_THE_SAME: f32 = 0.45;
/// The same for a query of one word, whose vector is near to many things by chance.
const MEANS_THE_SAME_AS_A_WORD: f32 = 0.55;
/// What the closest meaning is worth, against 1 for the best match of words.
const MEANING: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Query<'a> {
    pub text: &'a str,
    pub limit: usize,
    pub tags: &'a [String],
    pub scope: Option<&'a str>,
    /// Leave out AGENTS.md and its like, which the agent has before it anyway.
    pub skips_instructions: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub line: Line,
    pub score: f32,
}

/// Keeps the embedder and the vectors between queries.
#[derive(Default)]
pub struct Searcher {
    embedder: Option<Embedder>,
    vectors: Loaded,
}

impl Searcher {
    /// Gets ready to search this index, and says which engine will answer.
    pub fn prepare(&mut self, site: &Site, index: &Index) -> Result<Engine> {
        if site.config.engine() == Engine::Rules {
            return Ok(Engine::Rules);
        }
        self.vectors.refresh(index)?;
        if self.embedder.is_none() && !self.vectors.lines.is_empty() {
            let loaded = models::embedder(site, Fetch::Never);
            self.embedder = loaded
                .inspect_err(|error| site.warn(format!("searched by words only: {}", crate::problem::explain(error))))
                .ok();
        }
        Ok(if self.embedder.is_some() && !self.vectors.lines.is_empty() { Engine::Local } else { Engine::Rules })
    }

    pub fn search(&self, index: &Index, query: &Query) -> Result<Vec<Hit>> {
        let mut scores = index.bm25(query.text)?;
        let best = scores.iter().map(|scored| scored.1).fold(f32::MIN_POSITIVE, f32::max);
        scores.iter_mut().for_each(|scored| scored.1 /= best);
        if let Some(embedder) = self.embedder.as_ref().filter(|_| !crate::text::terms::content(query.text).is_empty()) {
            let wanted = Vector::from_floats(&embedder.embed(&[query.text])?.concat());
            let is_one_word = crate::text::terms::content(query.text).len() < 2;
            scores = fuse(
                scores,
                &self.vectors.lines,
                &wanted,
                if is_one_word { MEANS_THE_SAME_AS_A_WORD } else { MEANS_THE_SAME },
            );
        }
        let labels = query
            .tags
            .iter()
            .map(|tag| tokens::label("tag", tag))
            .chain(query.scope.map(|scope| tokens::label("scope", scope)));
        for (at, label) in labels.enumerate() {
            let labelled = index.postings(&label)?;
            if at == 0 && query.text.trim().is_empty() {
                scores = labelled.iter().map(|id| (*id, 1.0)).collect();
            }
            scores.retain(|(id, _)| labelled.binary_search(id).is_ok());
        }
        best_hits(index, scores, query)
    }
}

fn fuse(words: Vec<(LineId, f32)>, lines: &[(LineId, Vector)], wanted: &Vector, floor: f32) -> Vec<(LineId, f32)> {
    let cosines: Vec<f32> = lines.iter().map(|(_, vector)| vector.cosine(wanted)).collect();
    let mean = cosines.iter().sum::<f32>() / cosines.len().max(1) as f32;
    let top = cosines.iter().copied().fold(MEANS_THE_SAME, f32::max);
    // A line that is too new to be embedded is taken to mean what its words say.
    let mut scores: BTreeMap<LineId, (f32, f32)> = words.into_iter().map(|(id, score)| (id, (score, score))).collect();
    for ((id, _), cosine) in lines.iter().zip(cosines) {
        if cosine >= floor || scores.contains_key(id) {
            scores.entry(*id).or_default().1 = ((cosine - mean) / (top - mean).max(0.1)).max(0.0);
        }
    }
    scores.into_iter().map(|(id, (words, meaning))| (id, (words + MEANING * meaning) / (1.0 + MEANING))).collect()
}

/// Whether a line on a page is only a link or an alias, which names something and says nothing about it.
fn is_signpost(line: &Line) -> bool {
    let text = &line.citation.text;
    let is_link = text.starts_with('[') && text.ends_with(".md)") && text.matches("](").count() == 1;
    line.citation.path.starts_with("reference/")
        && (is_link || ["Aliases", "別名", "别名"].iter().any(|title| line.heading.ends_with(title)))
}

/// How much a line's place in memory adds. It decides between close matches, and never lifts a weak one.
fn standing(line: &Line) -> f32 {
    match (line.citation.path.place().is_long_term(), line.priority) {
        _ if is_signpost(line) => 0.3,
        _ if line.archived => 0.95,
        (_, Some(Priority::P0)) => 1.2,
        (true, _) => 1.15,
        (false, _) => 1.0,
    }
}

fn best_hits(index: &Index, mut scores: Vec<(LineId, f32)>, query: &Query) -> Result<Vec<Hit>> {
    let limit = query.limit;
    scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    let mut long_term = index.db.prepare_cached("SELECT id FROM files WHERE path NOT GLOB 'memory/[0-9]*'")?;
    let long_term: HashSet<i64> = long_term.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let (mut hits, mut texts): (Vec<Hit>, HashSet<(String, String)>) = Default::default();
    let mut floor = 0.0;
    for (id, score) in scores {
        // Past the limit, only a line of better standing can still get in.
        let is_full = texts.len() >= limit.saturating_mul(3);
        if is_full && (score * 1.2 < floor || !long_term.contains(&(id.0 >> 32))) {
            continue;
        }
        for line in index.all_lines("lines.id = ?", [id.0])? {
            if query.skips_instructions && line.citation.path.place() == Place::Instructions {
                continue;
            }
            texts.insert((line.heading.clone(), line.citation.text.to_string()));
            hits.push(Hit { score: (score * standing(&line) * 1000.0).round() / 1000.0, line });
        }
        floor = if is_full { floor } else { score };
    }
    hits.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then(b.line.date.cmp(&a.line.date)).then(a.line.id.cmp(&b.line.id))
    });
    // A line that was copied from day to day is shown once.
    hits.retain(|hit| texts.remove(&(hit.line.heading.clone(), hit.line.citation.text.to_string())));
    hits.truncate(limit);
    Ok(hits)
}
