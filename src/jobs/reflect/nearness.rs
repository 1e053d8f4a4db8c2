//! Finds the lines that another may be about, by the words that they share.

use std::collections::HashMap;

use super::statement::Statement;
use crate::text::terms::{Terms, content};

#[derive(Default)]
pub struct TermIndex {
    /// The positions of the lines that have each term.
    holders: HashMap<String, Vec<usize>>,
    /// How many terms each line has.
    lengths: Vec<usize>,
}

impl TermIndex {
    pub fn of(lines: &[&Statement]) -> Self {
        let mut index = Self::default();
        for (at, line) in lines.iter().enumerate() {
            let terms = terms_of(line);
            index.lengths.push(terms.len());
            terms.into_iter().for_each(|term| index.holders.entry(term).or_default().push(at));
        }
        index
    }

    /// The positions of the wanted lines that share the most with one, best first, and how much each shares. A rare
    /// term counts for more, and a long line for less.
    pub fn nearest(&self, line: &Statement, count: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let mut shared: HashMap<usize, f32> = HashMap::new();
        for holders in terms_of(line).iter().filter_map(|term| self.holders.get(term)) {
            let rarity = (1.0 + self.lengths.len() as f32 / holders.len() as f32).ln();
            for at in holders.iter().filter(|at| is_wanted(**at)) {
                *shared.entry(*at).or_default() += rarity / (10.0 + self.lengths[*at] as f32).sqrt();
            }
        }
        let mut scored = Vec::from_iter(shared);
        scored.sort_by(|(a_at, a), (b_at, b)| b.total_cmp(a).then(a_at.cmp(b_at)));
        scored.truncate(count);
        scored
    }
}

fn terms_of(line: &Statement) -> Terms {
    let fragment = line.fragment;
    content(&format!("{} {}", fragment.titles().last().unwrap_or_default(), fragment.plain))
}
