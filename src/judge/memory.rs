//! The entries that can be contradicted, and a way to find those that a line may be about.

use std::collections::HashMap;

use super::order::Order;
use crate::claims::{Statement, Term, Words};
use crate::layout::WorkspacePath;
use crate::workspace::Fragment;

/// Says whether the first line was written after the second.
type OrderOfLines<'s> = &'s dyn Fn(&Fragment, &Fragment) -> Order;

pub struct Memory<'s> {
    pub entries: Vec<&'s Statement<'s>>,
    chronology: OrderOfLines<'s>,
    /// The entries that have each term, as positions in `entries`.
    postings: HashMap<Term, Vec<usize>>,
}

impl<'s> Memory<'s> {
    pub fn new(statements: impl IntoIterator<Item = &'s Statement<'s>>, chronology: OrderOfLines<'s>) -> Self {
        let entries: Vec<&Statement> = statements.into_iter().filter(|entry| entry.fragment.is_prose()).collect();
        let mut postings: HashMap<Term, Vec<usize>> = HashMap::new();
        for (at, entry) in entries.iter().enumerate() {
            for term in entry.keys() {
                postings.entry(term).or_default().push(at);
            }
        }
        Self { entries, chronology, postings }
    }

    /// Some lines that every other line counts as later than.
    pub fn of_earlier_lines(statements: impl IntoIterator<Item = &'s Statement<'s>>) -> Self {
        Self::new(statements, &|_, _| Order::Later)
    }

    pub fn order(&self, line: &Statement, entry: &Statement) -> Order {
        (self.chronology)(line.fragment, entry.fragment)
    }

    /// The position of every entry that shares a word or an address with a line. None is left out for a better one,
    /// so what is found about two lines does not depend on the others.
    pub fn sharing_a_word(&self, line: &Statement) -> Vec<usize> {
        let terms = line.keys().chain(line.mentions.terms());
        let mut found: Vec<usize> = terms.filter_map(|term| self.postings.get(&term)).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// How many entries of a file have all of some words, counted up to `most`.
    pub fn holders(&self, words: &Words, path: &WorkspacePath, most: usize) -> usize {
        let postings = words.terms().map(|term| self.postings.get(&term).map_or(&[][..], Vec::as_slice));
        let rarest = postings.min_by_key(|entries| entries.len()).unwrap_or_default();
        let entries = rarest.iter().map(|at| self.entries[*at]);
        entries.filter(|entry| entry.fragment.path == *path && words.are_all_in(&entry.reach)).take(most).count()
    }

    /// The positions of the wanted entries that share the most with a line, best first, and how much each shares.
    pub fn nearest(&self, line: &Statement, count: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let likeness = |entry: &Statement| {
            let shared = line.words.shared_with(&entry.reach) + entry.umbrella.shared_with(&line.reach);
            shared * (1.0 + entry.words.share_in(&line.reach))
        };
        let found = self.sharing_a_word(line).into_iter().filter(|at| is_wanted(*at));
        let mut scored: Vec<(usize, f32)> = found.map(|at| (at, likeness(self.entries[at]))).collect();
        scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        scored.truncate(count);
        scored
    }
}
