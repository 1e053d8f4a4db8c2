//! Picks the hits among the matching lines: long-term memory before notes, and each line once.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::lexical::Scored;
use crate::layout::{Layout, Place};
use crate::store::index::{Index, Line};
use crate::workspace::tags::Priority;

const BEST_STANDING: f32 = 1.2;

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

pub fn best_hits(index: &Index, mut found: Vec<Scored>, query: &Query) -> Result<Vec<Hit>> {
    found.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.id.cmp(&a.id)));
    let long_term = index.files_that_are_no_notes()?;
    let wording_of = |line: &Line| (line.heading.clone(), line.citation.text.clone());
    let mut hits: Vec<Hit> = Vec::new();
    let mut wordings = HashSet::new();
    let mut lowest_taken = 0.0;
    for Scored { id, score } in found {
        let has_room = wordings.len() < query.limit.saturating_mul(3);
        // Past that, only a line of better standing can still get in.
        if has_room {
            lowest_taken = score;
        } else if score * BEST_STANDING < lowest_taken || !long_term.contains(&id.file()) {
            continue;
        }
        let Some(line) = index.line(id)? else { continue };
        if query.skips_instructions && line.place == Place::Instructions {
            continue;
        }
        wordings.insert(wording_of(&line));
        hits.push(Hit { score: (score * standing(&line, index.layout) * 1000.0).round() / 1000.0, line });
    }
    hits.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then(b.line.date.cmp(&a.line.date)).then(a.line.id.cmp(&b.line.id))
    });
    // A line that was copied from day to day is shown once.
    hits.retain(|hit| wordings.remove(&wording_of(&hit.line)));
    hits.truncate(query.limit);
    Ok(hits)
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
        1.15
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
