//! Picks the hits among the matching lines: long-term memory before notes, what holds before what it has overtaken, and each thing once.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::hit::Hit;
use super::query::{Purpose, Query};
use super::repeats;
use super::request::Request;
use super::superseded::HitMarker;
use crate::store::index::{Index, Line, LineId};
use crate::workspace::layout::{Layout, Place};
use crate::workspace::tags::Priority;

const BEST_STANDING: f32 = 1.2;
/// What is left of the score of a line that has been overtaken.
const OVERTAKEN: f32 = 0.8;
/// A later copy of a line stands in for it, if it has this share of its score.
const NEARLY_AS_GOOD: f32 = 0.7;
/// At least so many lines are weighed, so that one which overtakes a hit is among them.
const FEWEST_CANDIDATES: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub id: LineId,
    pub score: f32,
}

pub fn best_hits(
    index: &Index,
    found: Vec<Scored>,
    query: &Query,
    request: &Request,
    marker: &HitMarker,
) -> Result<Vec<Hit>> {
    let mut hits = candidates(index, found, query, marker)?;
    if query.purpose == Purpose::Copies {
        return Ok(hits);
    }
    marker.date(&mut hits)?;
    for hit in &mut hits {
        hit.score *= standing(&hit.line, index.layout);
    }
    sort(&mut hits);
    repeats::drop_from(&mut hits);
    marker.mark(&mut hits, index)?;
    // Whoever asks about a day wants what was true then.
    if request.days.is_empty() {
        if query.tags.is_empty() && query.scope.is_none() {
            add_successors(&mut hits, index, marker)?;
        }
        put_successors_first(&mut hits);
    }
    hits.truncate(query.limit);
    hits.iter_mut().for_each(|hit| hit.score = (hit.score * 1000.0).round() / 1000.0);
    Ok(hits)
}

fn sort(hits: &mut [Hit]) {
    hits.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then(b.line.date.cmp(&a.line.date)).then(a.line.id.cmp(&b.line.id))
    });
}

/// The lines with the best scores. Of one that was copied from day to day, only the latest copy is among them.
fn candidates(index: &Index, mut found: Vec<Scored>, query: &Query, marker: &HitMarker) -> Result<Vec<Hit>> {
    found.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.id.cmp(&a.id)));
    let wanted = query.limit.saturating_mul(2).max(FEWEST_CANDIDATES);
    let long_term = if found.len() > wanted { index.files_that_are_no_notes()? } else { HashSet::new() };
    let mut hits: Vec<Hit> = Vec::new();
    let mut places = HashMap::new();
    let mut lowest_taken = 0.0;
    for Scored { id, score } in found {
        // Past that, only a line of better standing can still get in.
        if hits.len() < wanted {
            lowest_taken = score;
        } else if score * BEST_STANDING < lowest_taken || !long_term.contains(&id.file()) {
            continue;
        }
        let Some(mut line) = index.line(id)? else { continue };
        line.outside = marker.is_outside(&line);
        // The agent has its instructions, and only needs to hear which of them are untrue.
        let is_loaded = line.place == Place::Instructions && marker.outdated_by(&line).is_none();
        if query.purpose == Purpose::Context && (line.outside || is_loaded) {
            continue;
        }
        let wording = (line.heading.clone(), line.citation.text.clone(), line.place.is_long_term(), line.outside);
        let at = *places.entry(wording).or_insert(hits.len());
        match hits.get_mut(at) {
            None => hits.push(Hit::new(line, score)),
            Some(copy) if line.date > copy.line.date && score >= NEARLY_AS_GOOD * copy.score => {
                *copy = Hit::new(line, copy.score)
            }
            Some(_) => {}
        }
    }
    Ok(hits)
}

/// What has overtaken a hit is one too, whether or not it has the query's words.
fn add_successors(hits: &mut Vec<Hit>, index: &Index, marker: &HitMarker) -> Result<()> {
    let mut at = 0;
    while at < hits.len() {
        let is_missing = |successor: &&Line| hits.iter().all(|hit| hit.line.id != successor.id);
        if let Some(successor) = hits[at].superseded_by.as_ref().filter(is_missing) {
            let mut added = [Hit::new(successor.clone(), 0.0)];
            marker.date(&mut added)?;
            marker.mark(&mut added, index)?;
            hits.extend(added);
        }
        at += 1;
    }
    Ok(())
}

/// A successor takes the rank of the line that it has overtaken. The oldest go first, so that a rank is handed on.
fn put_successors_first(hits: &mut [Hit]) {
    hits.sort_by_key(|hit| hit.written.not_after);
    for at in 0..hits.len() {
        let Some(successor) = hits[at].superseded_by.as_ref().map(|line| line.id) else { continue };
        let score = hits[at].score;
        hits[at].score *= OVERTAKEN;
        for hit in hits.iter_mut().filter(|hit| hit.line.id == successor) {
            hit.score = hit.score.max(score);
        }
    }
    sort(hits);
}

/// How much a line's place in memory adds. It decides between close matches, and never lifts a weak one.
fn standing(line: &Line, layout: &dyn Layout) -> f32 {
    if line.citation.path.is_under(layout.pages_folder()) && is_signpost(line) {
        0.3
    } else if line.archived {
        0.95
    } else if line.priority == Some(Priority::P0) {
        BEST_STANDING
    } else if line.place.is_long_term() {
        1.1
    } else {
        1.0
    }
}

/// Whether a line is only a link or an alias, which names something and says nothing about it.
fn is_signpost(line: &Line) -> bool {
    let text = &line.citation.text;
    let is_link = text.starts_with('[') && text.ends_with(".md)") && text.matches("](").count() == 1;
    is_link || ["Aliases", "別名", "别名"].iter().any(|title| line.heading.ends_with(title))
}
