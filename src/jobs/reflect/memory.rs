//! What new lines are held against.

use std::cell::OnceCell;

use super::chronology::{Chronology, Order};
use super::nearness::TermIndex;
use super::statement::{Lines, Statement};
use crate::workspace::Fragment;

pub struct Memory<'s> {
    pub entries: Vec<&'s Statement<'s>>,
    /// Those of long-term memory, and then those of the notes.
    pub headings: Vec<&'s Statement<'s>>,
    /// Oldest first and up to the latest, judged or not, with their headings.
    pub notes: Vec<&'s Statement<'s>>,
    chronology: Chronology<'s>,
    entry_index: OnceCell<TermIndex>,
}

impl<'s> Memory<'s> {
    pub fn new(entries: &'s [Statement<'s>], notes: &'s [Statement<'s>], chronology: Chronology<'s>) -> Self {
        Self {
            entries: entries.iter().filter(|entry| entry.fragment.is_prose()).collect(),
            headings: entries.iter().chain(notes).filter(|line| line.fragment.is_heading()).collect(),
            notes: notes.iter().collect(),
            chronology,
            entry_index: OnceCell::new(),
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

    pub fn entry_index(&self) -> &TermIndex {
        self.entry_index.get_or_init(|| TermIndex::of(&self.entries))
    }
}
