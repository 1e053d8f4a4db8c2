//! What new lines are held against, and a way to find the entries that a line may be about.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::chronology::{Chronology, Order};
use super::statement::{Lines, Statement};
use crate::text::terms::{Terms, content};
use crate::workspace::Fragment;

pub struct Memory<'s> {
    pub entries: Vec<&'s Statement<'s>>,
    /// Those of long-term memory, and then those of the notes.
    pub headings: Vec<&'s Statement<'s>>,
    /// Oldest first and up to the latest, judged or not, with their headings.
    pub notes: Vec<&'s Statement<'s>>,
    chronology: Chronology<'s>,
    postings: OnceCell<TermIndex>,
}

struct TermIndex {
    /// The positions of the entries that have each term.
    holders: HashMap<String, Vec<usize>>,
    /// How many terms each entry has.
    lengths: Vec<usize>,
}

impl<'s> Memory<'s> {
    pub fn new(entries: &'s [Statement<'s>], notes: &'s [Statement<'s>], chronology: Chronology<'s>) -> Self {
        Self {
            entries: entries.iter().filter(|entry| entry.fragment.is_prose()).collect(),
            headings: entries.iter().chain(notes).filter(|line| line.fragment.is_heading()).collect(),
            notes: notes.iter().collect(),
            chronology,
            postings: OnceCell::new(),
        }
    }

    pub fn lines_where(&self, is_entry: impl Fn(&Statement) -> bool, is_note: impl Fn(&Fragment) -> bool) -> Lines<'s> {
        Lines {
            entries: self.entries.iter().copied().filter(|entry| is_entry(entry)).collect(),
            notes: self.notes.iter().copied().filter(|note| is_note(note.fragment)).collect(),
        }
    }

    pub fn order(&self, line: &Statement, entry: &Statement) -> Order {
        self.chronology.order(line.fragment, entry.fragment)
    }

    /// The positions of the wanted entries that share the most with a line, best first, and how much each shares. A rare
    /// term counts for more, and a long entry for less.
    pub fn nearest(&self, line: &Statement, count: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let TermIndex { holders, lengths } = self.postings.get_or_init(|| self.postings());
        let mut shared: HashMap<usize, f32> = HashMap::new();
        for holders in terms_of(line).iter().filter_map(|term| holders.get(term)) {
            let rarity = (1.0 + self.entries.len() as f32 / holders.len() as f32).ln();
            for at in holders.iter().filter(|at| is_wanted(**at)) {
                *shared.entry(*at).or_default() += rarity / (10.0 + lengths[*at] as f32).sqrt();
            }
        }
        let mut scored = Vec::from_iter(shared);
        scored.sort_by(|(a_at, a), (b_at, b)| b.total_cmp(a).then(a_at.cmp(b_at)));
        scored.truncate(count);
        scored
    }

    fn postings(&self) -> TermIndex {
        let mut postings = TermIndex { holders: HashMap::new(), lengths: Vec::new() };
        for (at, entry) in self.entries.iter().enumerate() {
            let terms = terms_of(entry);
            postings.lengths.push(terms.len());
            terms.into_iter().for_each(|term| postings.holders.entry(term).or_default().push(at));
        }
        postings
    }
}

fn terms_of(line: &Statement) -> Terms {
    let fragment = line.fragment;
    content(&format!("{} {}", fragment.titles().last().unwrap_or_default(), fragment.plain))
}
