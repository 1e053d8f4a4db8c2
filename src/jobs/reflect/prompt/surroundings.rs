//! Decides what a second look is shown: the lines of some findings as they stand, and what was written since.

use std::collections::{BTreeSet, HashSet};

use super::batch::{Batch, Numbered};
use super::packing::Packer;
use super::sheet::{shares_section, tokens_of};
use crate::base::{FragmentId, WorkspacePath};
use crate::config::Role;
use crate::jobs::reflect::memory::Memory;
use crate::jobs::reflect::nearness::TermIndex;
use crate::jobs::reflect::statement::{Lines, Statement};
use crate::review::{Evidence, Suggestion};

/// A cited line comes with so many on each side, and with so many later ones on its subject.
const NEIGHBOURS: usize = 3;
const LATER_LINES: usize = 4;
/// The shares of a question, in percent, for other entries and for the other lines that were written since.
const OTHER_ENTRIES: usize = 12;
const OTHER_NOTES: usize = 10;

/// A finding with its lines.
pub struct Case<'s> {
    pub item: &'s Suggestion,
    pub target: Option<&'s Statement<'s>>,
    pub evidence: Vec<&'s Statement<'s>>,
}

impl<'s> Case<'s> {
    /// There is none if its lines are not among those that reflect reads.
    pub fn of(item: &'s Suggestion, memory: &Memory<'s>) -> Option<Self> {
        let lines = || memory.entries.iter().chain(&memory.headings).chain(&memory.notes).copied();
        let line_at = |path: &WorkspacePath, number: usize| {
            lines().find(|line| line.fragment.path == *path && line.fragment.line() == number)
        };
        let cited = |seen: &Evidence| line_at(&seen.citation.path, seen.citation.line);
        let target = match &item.target {
            Some(entry) => Some(line_at(&entry.path, entry.line)?),
            None => None,
        };
        let evidence: Vec<&Statement> = item.evidence.iter().filter_map(cited).collect();
        (!evidence.is_empty()).then_some(Self { item, target, evidence })
    }

    pub fn lines(&self) -> impl Iterator<Item = &'s Statement<'s>> {
        self.target.into_iter().chain(self.evidence.iter().copied())
    }
}

/// No outside text is in it, so nothing that rests on such text can be found again, whatever the finding cites.
pub fn batch_for<'s>(cases: &[Case<'s>], memory: &Memory<'s>, budget: usize) -> Batch<'s> {
    let own_lines: Vec<&Statement> = cases.iter().flat_map(Case::lines).collect();
    let packer = Packer::new(memory, budget);
    let units =
        own_lines.iter().filter_map(|line| first_prose_of(line, &memory.entries)).flat_map(|at| packer.unit_of(at));
    let ending = cases
        .iter()
        .filter(|case| case.item.steps.iter().any(|step| step.removed().is_some()))
        .filter_map(|case| case.target);
    let inside: HashSet<FragmentId> = ending.flat_map(|target| target.children).map(|line| line.id).collect();
    let in_sections = (0..memory.entries.len()).filter(|at| inside.contains(&memory.entries[*at].fragment.id));
    let mut entries: Numbered = units.chain(in_sections).map(|at| (at, memory.entries[at])).collect();
    packer.add_near_entries(
        &mut entries,
        &Lines { entries: own_lines, notes: Vec::new() },
        budget * OTHER_ENTRIES / 100,
    );
    let targets: HashSet<FragmentId> = cases.iter().filter_map(|case| Some(case.target?.fragment.id)).collect();
    entries.retain(|_, entry| !entry.fragment.is_outside || targets.contains(&entry.fragment.id));
    let notes = notes_for(cases, &memory.notes, budget * OTHER_NOTES / 100).into_iter().map(|at| memory.notes[at]);
    Batch::new(entries, Lines { entries: Vec::new(), notes: notes.filter(|note| !note.fragment.is_outside).collect() })
}

/// The position of a line among some, or for a heading that of the first line under it.
pub fn first_prose_of(line: &Statement, lines: &[&Statement]) -> Option<usize> {
    let own = line.fragment;
    lines.iter().position(|other| other.fragment.path == own.path && own.extent.contains(&other.fragment.lines.start))
}

fn notes_for(cases: &[Case], notes: &[&Statement], mut room: usize) -> BTreeSet<usize> {
    let index = TermIndex::of(notes);
    let mut chosen = BTreeSet::new();
    for case in cases {
        let cited: Vec<usize> = case
            .evidence
            .iter()
            .filter(|line| line.role == Role::Note)
            .filter_map(|line| first_prose_of(line, notes))
            .collect();
        for at in &cited {
            let around = at.saturating_sub(NEIGHBOURS)..notes.len().min(at + 1 + NEIGHBOURS);
            let is_related = |other: &usize| {
                shares_section(notes[*at], notes[*other]) || (notes[*at].fragment.is_heading() && other > at)
            };
            chosen.extend(around.filter(is_related));
        }
        let is_later = |at: usize| cited.iter().min().is_none_or(|first| at > *first) && notes[at].fragment.is_prose();
        for line in case.lines().take(2) {
            let later = index.nearest(line, LATER_LINES, |at| is_later(at) && !chosen.contains(&at));
            chosen.extend(later.into_iter().map(|(at, _)| at));
        }
    }
    // Words miss a paraphrase, so the room that is left goes to the latest lines.
    let found_on = cases.iter().map(|case| case.item.opened).min();
    for at in (0..notes.len()).rev().take_while(|at| notes[*at].fragment.date >= found_on) {
        let Some(left) = room.checked_sub(tokens_of(notes[at], at.checked_sub(1).map(|above| notes[above]))) else {
            break;
        };
        room = left;
        chosen.insert(at);
    }
    chosen
}
