//! Answers a query, step by step: what it asks for, which lines fit, and which of those are hits.

use anyhow::Result;
use jiff::Span;
use jiff::civil::Date;

use super::embedder::{Embedder, Fetch, ModelSupply};
use super::fusing::{Cosines, fuse, select_days};
use super::hit::Hit;
use super::lexical::bm25;
use super::query::{Purpose, Query};
use super::ranking::{Scored, best_hits};
use super::relevance::Signs;
use super::request::Request;
use super::superseded::HitMarker;
use super::tokens;
use super::vector::Vector;
use crate::base::{Warnings, explain};
use crate::config::Engine;
use crate::store::index::{Index, Line, LineId};
use crate::text::dates::Days;

/// So many hits are asked whether they bear on a message.
const SIGNS_FROM_HITS: usize = 10;

/// Keeps the embedder between queries. A new one searches by words alone.
#[derive(Default)]
pub struct Searcher {
    embedder: Option<Embedder>,
}

impl Searcher {
    /// Gets ready to search this index by meaning too, and says which engine will answer.
    pub fn load_embedder(&mut self, index: &Index, supply: &ModelSupply, warnings: &Warnings) -> Result<Engine> {
        if !index.has_vectors()? {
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

    pub fn search(&self, index: &Index, query: &Query, marker: &HitMarker) -> Result<Vec<Hit>> {
        self.search_for(&Request::read(query.text, marker.today, index)?, index, query, marker)
    }

    /// The same for a query whose text has been read already.
    pub fn search_for(&self, request: &Request, index: &Index, query: &Query, marker: &HitMarker) -> Result<Vec<Hit>> {
        let words = bm25(index, request)?;
        let cosines = if request.has_a_subject() { self.cosines(index, query.text)? } else { Vec::new() };
        let dated = lines_of_days(index, &request.days, marker.today)?;
        let mut scores = fuse(&words, &cosines, request);
        // An appointment on another day is no answer about what is coming.
        if request.days.iter().any(|days| days.first >= marker.today)
            && request.days.iter().all(|days| days.last >= marker.today)
        {
            let of_other_days =
                index.ids_with_token(tokens::NAMES_A_DAY)?.into_iter().filter(|id| dated.binary_search(id).is_err());
            for id in of_other_days {
                scores.remove(&id);
            }
        }
        select_days(&mut scores, &dated, request);
        let found = scores.into_iter().map(|(id, score)| Scored { id, score }).collect();
        let hits = best_hits(index, with_labels(index, found, query)?, query, request, marker)?;
        if query.purpose != Purpose::Context {
            return Ok(hits);
        }
        let best = || hits.iter().take(SIGNS_FROM_HITS).map(|hit| hit.line.id);
        let cosine_of = |line: LineId| cosines.binary_search_by_key(&line, |(id, _)| *id).ok().map(|at| cosines[at].1);
        let signs = Signs {
            shared: best().map(|line| words.shared_with(line)).fold(0.0, f32::max),
            unknown: words.unknown,
            cosine: best().filter_map(cosine_of).reduce(f32::max),
            has_notes_of_today: !dated.is_empty(),
            has_notes_of_a_past_day: !dated.is_empty() && request.days.iter().any(|days| days.first < marker.today),
        };
        Ok(if signs.show_relevance_to(request) { hits } else { Vec::new() })
    }

    /// The lines whose meaning is at least so near to a text, the nearest first.
    pub fn nearest(&self, index: &Index, text: &str, least_cosine: f32, limit: usize) -> Result<Vec<Line>> {
        let mut cosines = self.cosines(index, text)?;
        cosines.retain(|(_, cosine)| *cosine >= least_cosine);
        cosines.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        cosines.into_iter().take(limit).filter_map(|(id, _)| index.line(id).transpose()).collect()
    }

    fn cosines(&self, index: &Index, text: &str) -> Result<Cosines> {
        let Some(embedder) = &self.embedder else { return Ok(Vec::new()) };
        let wanted = Vector::of(&embedder.embed(&[text])?.concat());
        index.score_vectors(|stored| wanted.cosine(stored))
    }
}

/// The lines that were written on some days, and those that name one of them which is not past, in the order of ids.
fn lines_of_days(index: &Index, periods: &[Days], today: Date) -> Result<Vec<LineId>> {
    let mut ids: Vec<LineId> = Vec::new();
    for days in periods {
        ids.extend(index.ids_dated(*days)?);
        let coming = days.first.max(today).series(Span::new().days(1)).take_while(|day| *day <= days.last);
        let tokens: Vec<String> = coming.map(tokens::naming).collect();
        if !tokens.is_empty() {
            ids.extend(index.ids_with_one_of(&tokens)?);
        }
    }
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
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
