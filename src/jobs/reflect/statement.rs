//! An entry or a note's line, with what its file says about it.

use std::collections::HashSet;

use crate::base::{FragmentId, WorkspacePath};
use crate::config::Role;
use crate::workspace::layout::Place;
use crate::workspace::{Document, Fragment, IndexLine, Shape};

pub struct Statement<'a> {
    pub fragment: &'a Fragment,
    /// The lines that it holds, such as an item's children.
    pub children: &'a [Fragment],
    pub role: Role,
    /// It is an entry that tells of one day: a dated row or line, or a line in such a section.
    pub is_record: bool,
    /// For a line of an index, the topic file beside it that it stands for.
    pub sums_up: Option<WorkspacePath>,
    /// In a file with separators, how many stand above it.
    pub separated_entry: usize,
}

impl<'a> Statement<'a> {
    /// The headings and the prose of a document.
    pub fn each_of(document: &'a Document, role: Role) -> impl Iterator<Item = Self> {
        let separators = document.separators();
        let standing: Option<HashSet<FragmentId>> =
            (role != Role::Note).then(|| document.standing_prose().map(|line| line.id).collect());
        let worded = document.fragments.iter().filter(|line| line.shape != Shape::Code);
        worded.filter(|line| line.plain.contains(char::is_alphanumeric)).map(move |fragment| {
            let index_line = (fragment.place == Place::Core).then(|| IndexLine::of(fragment)).flatten();
            Self {
                fragment,
                children: document.inside(fragment),
                role,
                is_record: standing.as_ref().is_some_and(|standing| !standing.contains(&fragment.id)),
                sums_up: index_line.map(|line| line.topic).filter(|topic| !topic.contains('/')),
                separated_entry: separators.partition_point(|at| *at < fragment.lines.start),
            }
        })
    }
}

/// Some of the entries and of the notes.
#[derive(Clone, Default)]
pub struct Lines<'s> {
    /// To be held against the other entries. Those of the core files come first.
    pub entries: Vec<&'s Statement<'s>>,
    /// Oldest first, with their headings.
    pub notes: Vec<&'s Statement<'s>>,
}

impl<'s> Lines<'s> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.notes.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &'s Statement<'s>> {
        self.entries.iter().chain(&self.notes).copied()
    }

    /// Takes off as many of each as `first` has.
    pub fn go_past(&mut self, first: &Self) {
        self.entries.drain(..first.entries.len());
        self.notes.drain(..first.notes.len());
    }
}
