//! BM25 over lines. A line is short, so its headings, its date and the lines beside it count too.

use anyhow::Result;

use super::Index;
use super::line::LineId;
use super::tokens::{self, Wanted};

/// What a term is worth in the lines one and two places before and after, against 1 in the line itself.
const NEIGHBOURS: [(i64, f32); 4] = [(-2, 0.3), (-1, 0.6), (1, 0.4), (2, 0.3)];
const IN_CONTEXT: f32 = 0.8;
const AS_PART: f32 = 0.3;
/// BM25's k1 and b.
const SATURATION: f32 = 1.5;
const LENGTH_PENALTY: f32 = 0.2;

/// Which of the query's terms a line has, one bit for each.
#[derive(Clone, Copy)]
struct Match {
    id: LineId,
    own: u64,
    around: u64,
}

impl Index {
    pub(super) fn postings(&self, token: &str) -> Result<Vec<LineId>> {
        self.matching(&format!("\"{token}\""))
    }

    fn matching(&self, expression: &str) -> Result<Vec<LineId>> {
        let mut query = self.db.prepare_cached("SELECT rowid FROM words WHERE words MATCH ?")?;
        Ok(query.query_map([expression], |row| row.get(0).map(LineId))?.collect::<Result<_, _>>()?)
    }

    /// The score of every line that matches, in the order of ids.
    pub(super) fn bm25(&self, query: &str) -> Result<Vec<(LineId, f32)>> {
        let (lines, words): (f32, f32) =
            self.db.query_row("SELECT lines, words FROM state", [], |row| row.try_into())?;
        let mut terms: Vec<(Wanted, Vec<LineId>, Vec<LineId>)> = Vec::new();
        for wanted in tokens::of_query(query) {
            let mut own = wanted.own.as_deref().map(|own| self.postings(own)).transpose()?.unwrap_or_default();
            // A long word that no line has may be the start of one, as "postgres" is of "postgresql".
            if let Some(start) =
                wanted.own.as_deref().filter(|word| own.is_empty() && word.len() >= 6 && word.is_ascii())
            {
                own = self.matching(&format!("\"{start}\"*"))?;
            }
            terms.push((wanted.clone(), own, self.postings(&wanted.around)?));
        }
        let asked_parts = terms.iter().filter(|term| term.0.is_part).count() as u32;
        terms.retain(|(_, own, around)| own.len() + around.len() > 0);
        terms.sort_by_key(|(wanted, own, around)| (wanted.is_part, own.len() + around.len()));
        terms.truncate(64);
        let (mut matches, mut weights, mut parts) = (Vec::new(), Vec::new(), 0_u64);
        for (at, (wanted, own, around)) in terms.iter().enumerate() {
            let count = ((own.len() + around.len()) as f32).min(lines);
            weights
                .push((1.0 + (lines - count + 0.5) / (count + 0.5)).ln() * if wanted.is_part { AS_PART } else { 1.0 });
            parts |= u64::from(wanted.is_part) << at;
            matches.extend(own.iter().map(|id| Match { id: *id, own: 1 << at, around: 0 }));
            matches.extend(around.iter().map(|id| Match { id: *id, own: 0, around: 1 << at }));
        }
        matches.sort_by_key(|found| found.id);
        matches.dedup_by(|next, kept| {
            let is_same = next.id == kept.id;
            if is_same {
                (kept.own, kept.around) = (kept.own | next.own, kept.around | next.around);
            }
            is_same
        });
        // Single characters make a match only where no whole word does, and then at least half of them.
        let has_words = terms.iter().any(|term| !term.0.is_part);
        let counts = |found: &Match| {
            if has_words {
                (found.own | found.around) & !parts != 0
            } else {
                found.own.count_ones() * 2 >= asked_parts.max(1) + u32::from(asked_parts == 2)
            }
        };
        let average = (words / lines).max(1.0);
        let scored = matches.iter().enumerate().filter(|(_, found)| counts(found)).map(|(at, found)| {
            let near = &matches[at.saturating_sub(2)..matches.len().min(at + 3)];
            (
                found.id,
                score(found, near, &weights, 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * found.id.length() / average),
            )
        });
        Ok(scored.collect())
    }
}

fn score(found: &Match, near: &[Match], weights: &[f32], relative_length: f32) -> f32 {
    let beside = |offset: i64| {
        near.iter().find(|other| other.id.place() == found.id.place() + offset).map_or(0, |other| other.own)
    };
    let neighbours = NEIGHBOURS.map(|(offset, worth)| (beside(offset), worth));
    let terms = weights.iter().enumerate().map(|(at, weight)| {
        let worth = |(terms, worth): (u64, f32)| if terms >> at & 1 == 1 { worth } else { 0.0 };
        // The lines beside it can stand in for a word, but never beat a line that has it.
        let frequency =
            neighbours.into_iter().chain([(found.own, 1.0), (found.around, IN_CONTEXT)]).map(worth).fold(0.0, f32::max);
        weight * frequency * (SATURATION + 1.0) / (frequency + SATURATION * relative_length)
    });
    terms.sum()
}
