//! Decides what goes into one question: the core files whole where they fit, the next lines to judge, and the other
//! entries that are nearest to those.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::batch::{Batch, Numbered};
use super::sheet::{shares_section, tokens_of, tokens_of_all};
use crate::base::FragmentId;
use crate::config::Role;
use crate::jobs::reflect::memory::Memory;
use crate::jobs::reflect::statement::{Lines, Statement};
use crate::workspace::Shape;

/// Shares of a question, in percent: the most that the core files may take whole, and what is kept for other entries
/// beside them. Where they do not fit, the lines to judge get a share, and entries get what the reading leaves.
const WHOLE_CORE: usize = 70;
const OTHER_ENTRIES: usize = 5;
const LINES_WITHOUT_CORE: usize = 35;
/// The reading's pages, tasks and related lines get so many tokens fewer than the new lines, and so many at least.
pub const LEAST_FOR_THE_READING: usize = 1100;
/// Other entries get a token for so many of the new lines.
const TOKENS_FOR_ONE_OF_ENTRIES: usize = 4;
/// Each line proposes this many entries, and the best so many of all are sent however small the question is.
const NEAREST: usize = 4;
/// A near entry comes with its whole section, if that takes no more tokens than this.
const SHORT_SECTION: usize = 250;

#[derive(Default)]
pub struct Cost {
    pub questions: usize,
    pub tokens: usize,
}

pub struct Packer<'m, 's> {
    memory: &'m Memory<'s>,
    /// The tokens of one question.
    pub budget: usize,
    /// How many entries the core files have. They come first in memory.
    core_entries: usize,
    core_tokens: usize,
}

impl<'m, 's> Packer<'m, 's> {
    pub fn new(memory: &'m Memory<'s>, budget: usize) -> Self {
        let core_entries = memory.entries.iter().take_while(|entry| entry.role == Role::Core).count();
        Self { memory, budget, core_entries, core_tokens: tokens_of_all(&memory.entries[..core_entries]) }
    }

    fn share(&self, percent: usize) -> usize {
        self.budget * percent / 100
    }

    fn is_core_whole(&self) -> bool {
        self.core_tokens <= self.share(WHOLE_CORE)
    }

    pub fn first_batch(&self, lines: &Lines<'s>) -> Batch<'s> {
        let judged = self.first_to_judge(lines);
        let new_entries: HashSet<FragmentId> = judged.entries.iter().map(|entry| entry.fragment.id).collect();
        let is_needed = |(at, entry): &(usize, &Statement)| {
            (self.is_core_whole() && *at < self.core_entries) || new_entries.contains(&entry.fragment.id)
        };
        let mut entries: Numbered = self.memory.entries.iter().copied().enumerate().filter(is_needed).collect();
        let used = tokens_of_all(&judged.notes) + tokens_of_all(&entries.values().copied().collect::<Vec<_>>());
        let left = self.budget.saturating_sub(used + self.room_for_the_reading(&judged));
        let in_step = tokens_of_all(&judged.all().collect::<Vec<_>>()) / TOKENS_FOR_ONE_OF_ENTRIES;
        let room = if self.is_core_whole() { left.min(self.share(OTHER_ENTRIES)).min(in_step) } else { left };
        self.add_near_entries(&mut entries, &judged, room);
        Batch::new(entries, judged)
    }

    /// It is a third of what the core files and the other entries leave, at most.
    pub fn room_for_the_reading(&self, judged: &Lines) -> usize {
        let free = if self.is_core_whole() { self.free_room() } else { self.share(LINES_WITHOUT_CORE) * 3 / 2 };
        tokens_of_all(&judged.notes).saturating_sub(LEAST_FOR_THE_READING).max(LEAST_FOR_THE_READING).min(free / 3)
    }

    fn free_room(&self) -> usize {
        self.budget - self.core_tokens - self.share(OTHER_ENTRIES)
    }

    /// Without the replies.
    pub fn cost(&self, lines: &Lines<'s>, prompt_tokens: usize) -> Cost {
        let mut lines = lines.clone();
        let mut cost = Cost::default();
        let all_entries = tokens_of_all(&self.memory.entries);
        while !lines.is_empty() {
            let judged = self.first_to_judge(&lines);
            let most_entries =
                if self.is_core_whole() { self.core_tokens + self.share(OTHER_ENTRIES) } else { self.budget };
            cost.questions += 1;
            cost.tokens += prompt_tokens
                + (tokens_of_all(&judged.notes) + self.room_for_the_reading(&judged) + all_entries.min(most_entries))
                    .min(self.budget);
            lines.go_past(&judged);
        }
        cost
    }

    /// The notes that fit, and then the entries. New entries of a whole core take no further room.
    fn first_to_judge(&self, lines: &Lines<'s>) -> Lines<'s> {
        let mut room = self.share(LINES_WITHOUT_CORE);
        let mut entries = 0;
        if self.is_core_whole() {
            room = self.free_room() * 2 / 3;
            entries = lines.entries.iter().take_while(|entry| entry.role == Role::Core).count();
        }
        let notes = &lines.notes[..first_cut(&lines.notes, room)];
        let rest = &lines.entries[entries..];
        if lines.notes.is_empty() {
            entries += first_cut(rest, room);
        } else if notes.len() == lines.notes.len() && tokens_of_all(notes) + tokens_of_all(rest) <= room {
            entries += rest.len();
        }
        Lines { entries: lines.entries[..entries].to_vec(), notes: notes.to_vec() }
    }

    /// Words miss a paraphrase or another language, so room that the nearest leave goes to the other entries in turn.
    pub fn add_near_entries(&self, entries: &mut Numbered<'s>, judged: &Lines, mut room: usize) {
        let all = &self.memory.entries;
        let nearest = self.nearest_to(judged, entries);
        let sure = nearest.len().min(NEAREST);
        for (turn, at) in nearest.into_iter().chain(0..all.len()).enumerate() {
            if entries.contains_key(&at) || (room == 0 && turn >= sure) {
                continue;
            }
            let unsent: Vec<usize> = self.unit_of(at).filter(|at| !entries.contains_key(at)).collect();
            let tokens = tokens_of_all(&unsent.iter().map(|at| all[*at]).collect::<Vec<_>>());
            if tokens <= room {
                entries.extend(unsent.into_iter().map(|at| (at, all[at])));
            } else if turn < sure {
                entries.insert(at, all[at]);
            }
            room = room.saturating_sub(tokens);
        }
    }

    /// The unsent entries that some line is near to, with those of the core files first and then the nearest.
    fn nearest_to(&self, judged: &Lines, sent: &Numbered) -> Vec<usize> {
        let mut best: HashMap<usize, f32> = HashMap::new();
        for line in judged.all() {
            for (at, likeness) in self.memory.entry_index().nearest(line, NEAREST, |at| !sent.contains_key(&at)) {
                let weight = if at < self.core_entries { 2.0 } else { 1.0 };
                let so_far = best.entry(at).or_default();
                *so_far = so_far.max(likeness * weight);
            }
        }
        let mut nearest: Vec<usize> = best.keys().copied().collect();
        nearest.sort_by(|a, b| best[b].total_cmp(&best[a]).then(a.cmp(b)));
        nearest
    }

    /// What an entry is read with: a short section, or else the item or the list with a lead-in that it is part of.
    pub fn unit_of(&self, at: usize) -> Range<usize> {
        let all = &self.memory.entries;
        let bounded_by = |kind: Boundary| {
            let is_bound = |cut: &usize| boundary_at(all, *cut) >= kind;
            let start = (1..=at).rev().find(is_bound).unwrap_or(0);
            start..(at + 1..all.len()).find(is_bound).unwrap_or(all.len())
        };
        let section = bounded_by(Boundary::Section);
        let is_short = section.len() < SHORT_SECTION && tokens_of_all(&all[section.clone()]) <= SHORT_SECTION;
        if is_short { section } else { bounded_by(Boundary::Item) }
    }
}

/// What begins at a line, from the worst place for a cut to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Boundary {
    Line,
    Item,
    Section,
    Chapter,
}

fn boundary_at(lines: &[&Statement], at: usize) -> Boundary {
    let above = lines[at - 1];
    let line = lines[at].fragment;
    if above.fragment.path != line.path || (matches!(line.shape, Shape::Heading(..=2)) && !above.fragment.is_heading())
    {
        Boundary::Chapter
    } else if above.fragment.is_heading() {
        Boundary::Line
    } else if lines[at].fragment.is_heading() || !shares_section(above, lines[at]) {
        Boundary::Section
    } else if line.parent.is_some()
        || above.fragment.is_lead_in()
        || (line.shape == Shape::Item && continues_list(above))
    {
        Boundary::Line
    } else {
        Boundary::Item
    }
}

/// Whether an item after this line is still in a list that has a lead-in.
fn continues_list(above: &Statement) -> bool {
    above.fragment.shape == Shape::Item && above.fragment.lead_in.is_some()
}

/// How many of the lines to take, and at least one. A section is cut only if it is too long for a question of its own.
pub fn first_cut(lines: &[&Statement], room: usize) -> usize {
    let mut tokens = 0;
    let fits = |at: &usize| {
        tokens += tokens_of(lines[*at], at.checked_sub(1).map(|above| lines[above]));
        tokens <= room
    };
    let fitting = (0..lines.len()).take_while(fits).count();
    if fitting == lines.len() {
        return fitting;
    }
    let last_cut = |kind: Boundary, from: usize| (from..=fitting).rev().find(|at| boundary_at(lines, *at) >= kind);
    let with_first_prose = lines.iter().position(|line| !line.fragment.is_heading()).map_or(lines.len(), |at| at + 1);
    last_cut(Boundary::Chapter, fitting / 2 + 1)
        .or_else(|| last_cut(Boundary::Section, 1))
        .or_else(|| last_cut(Boundary::Item, 1))
        .unwrap_or(fitting.max(with_first_prose))
}
