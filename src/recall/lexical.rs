//! BM25 over lines. A line is short, so its headings, its date and the lines beside it count too.

use anyhow::Result;

use super::tokens::{self, Wanted};
use crate::store::index::{Index, LineId};

/// What a term is worth in the lines one and two places before and after, against 1 in the line itself.
const NEIGHBOURS: [(i64, f32); 4] = [(-2, 0.3), (-1, 0.6), (1, 0.4), (2, 0.3)];
const IN_CONTEXT: f32 = 0.8;
const AS_PART: f32 = 0.3;
/// BM25's k1 and b.
const SATURATION: f32 = 1.5;
const LENGTH_PENALTY: f32 = 0.2;
/// A match has one bit for each.
const MAX_TERMS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub id: LineId,
    pub score: f32,
}

/// The lines that have one term of the query: in their own words, or in their headings or date.
struct Postings {
    own: Vec<LineId>,
    around: Vec<LineId>,
    is_part: bool,
}

impl Postings {
    fn of(index: &Index, wanted: &Wanted) -> Result<Self> {
        let mut own = Vec::new();
        if let Some(word) = &wanted.own {
            own = index.ids_with_token(word)?;
            // A long word that no line has may be the start of one, as "postgres" is of "postgresql".
            if own.is_empty() && word.len() >= 6 && word.is_ascii() {
                own = index.ids_with_token_from(word)?;
            }
        }
        Ok(Self { own, around: index.ids_with_token(&wanted.around)?, is_part: wanted.is_part })
    }

    fn count(&self) -> usize {
        self.own.len() + self.around.len()
    }

    /// The rarer a term is among all lines, the more it counts.
    fn worth(&self, all_lines: f32) -> f32 {
        let count = (self.count() as f32).min(all_lines);
        let rarity = (1.0 + (all_lines - count + 0.5) / (count + 0.5)).ln();
        if self.is_part { rarity * AS_PART } else { rarity }
    }
}

/// Which of the query's terms a line has, one bit for each.
#[derive(Clone, Copy)]
struct Match {
    id: LineId,
    own: u64,
    around: u64,
}

/// The score of every line that matches, in the order of ids.
pub fn bm25(index: &Index, query: &str) -> Result<Vec<Scored>> {
    let (all_lines, all_words) = index.lines_and_words()?;
    let average_length = (all_words / all_lines).max(1.0);
    let mut terms: Vec<Postings> =
        tokens::of_query(query).iter().map(|wanted| Postings::of(index, wanted)).collect::<Result<_>>()?;
    let asked_parts = terms.iter().filter(|term| term.is_part).count() as u32;
    terms.retain(|term| term.count() > 0);
    terms.sort_by_key(|term| (term.is_part, term.count()));
    terms.truncate(MAX_TERMS);
    let worths: Vec<f32> = terms.iter().map(|term| term.worth(all_lines)).collect();

    // Single characters make a match only where no whole word does, and then at least half of them, or both of two.
    let whole_words: u64 = terms.iter().enumerate().map(|(at, term)| u64::from(!term.is_part) << at).sum();
    let is_enough = |found: &Match| match whole_words {
        0 => found.own.count_ones() * 2 >= asked_parts.max(1) + u32::from(asked_parts == 2),
        _ => (found.own | found.around) & whole_words != 0,
    };
    let matches = matches_of(&terms);
    let mut scored = Vec::new();
    for (at, found) in matches.iter().enumerate().filter(|(_, found)| is_enough(found)) {
        let near = &matches[at.saturating_sub(2)..matches.len().min(at + 3)];
        let relative_length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * found.id.length() / average_length;
        scored.push(Scored { id: found.id, score: score_of(found, near, &worths, relative_length) });
    }
    Ok(scored)
}

/// One for each line that has a term, in the order of ids.
fn matches_of(terms: &[Postings]) -> Vec<Match> {
    let mut matches = Vec::new();
    for (at, term) in terms.iter().enumerate() {
        matches.extend(term.own.iter().map(|id| Match { id: *id, own: 1 << at, around: 0 }));
        matches.extend(term.around.iter().map(|id| Match { id: *id, own: 0, around: 1 << at }));
    }
    matches.sort_by_key(|found| found.id);
    matches.dedup_by(|next, kept| {
        let is_same = next.id == kept.id;
        if is_same {
            kept.own |= next.own;
            kept.around |= next.around;
        }
        is_same
    });
    matches
}

fn score_of(found: &Match, near: &[Match], worths: &[f32], relative_length: f32) -> f32 {
    let terms_at = |offset: i64| {
        near.iter().find(|other| other.id.position() == found.id.position() + offset).map_or(0, |other| other.own)
    };
    let beside = NEIGHBOURS.map(|(offset, share)| (terms_at(offset), share));
    let mut score = 0.0;
    for (at, worth) in worths.iter().enumerate() {
        let places = beside.into_iter().chain([(found.own, 1.0), (found.around, IN_CONTEXT)]);
        let shares = places.filter(|(terms, _)| terms >> at & 1 == 1).map(|(_, share)| share);
        // The lines beside it can stand in for a word, but never beat a line that has it.
        let frequency = shares.fold(0.0, f32::max);
        score += worth * frequency * (SATURATION + 1.0) / (frequency + SATURATION * relative_length);
    }
    score
}
