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
        Self::of_terms(lines.iter().map(|line| terms_of(line)))
    }

    pub fn of_terms(lines: impl IntoIterator<Item = Terms>) -> Self {
        let mut index = Self::default();
        for (at, terms) in lines.into_iter().enumerate() {
            index.lengths.push(terms.len());
            terms.into_iter().for_each(|term| index.holders.entry(term).or_default().push(at));
        }
        index
    }

    /// The positions of the wanted lines that share the most with one, best first, and how much each shares. A rare
    /// term counts for more, and a long line for less.
    pub fn nearest(&self, line: &Statement, count: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        self.nearest_to(&terms_of(line), count, is_wanted)
    }

    pub fn nearest_to(&self, terms: &Terms, count: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let mut shared: HashMap<usize, f32> = HashMap::new();
        for holders in terms.iter().filter_map(|term| self.holders.get(term)) {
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

pub fn terms_of(line: &Statement) -> Terms {
    let fragment = line.fragment;
    content(&format!("{} {}", fragment.titles().last().unwrap_or_default(), fragment.plain))
}
