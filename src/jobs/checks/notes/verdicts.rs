//! Puts the certain findings together.

use std::collections::HashSet;

use super::sentence::Sentence;
use super::{changed_values, labelled_lines, lifted_safeguards};
use crate::base::FragmentId;
use crate::jobs::reflect::{Memory, Statement, Verdicts};
use crate::review::Risk;

/// Change this with the checks, so that they read the latest notes again.
pub const EDITION: &str = "certain 1";

/// All that is certain, by the last line on each subject.
pub fn verdicts_on<'s>(memory: &Memory<'s>) -> Verdicts<'s> {
    let read = |line: &&'s Statement<'s>| Sentence::of(line);
    let entries: Vec<Sentence> = memory.entries.iter().filter_map(read).collect();
    let notes: Vec<Sentence> = memory.notes.iter().filter_map(read).collect();

    let mut conflicts = changed_values::find(memory, &entries, &notes);
    for lifted in lifted_safeguards::find_lifted(memory, &entries, &notes) {
        let mut of_its_entry =
            conflicts.iter_mut().filter(|found| found.entry.fragment.id == lifted.entry.fragment.id).peekable();
        if of_its_entry.peek().is_some() {
            of_its_entry.for_each(|found| found.risk = Risk::High);
        } else {
            conflicts.push(lifted);
        }
    }

    let corrections: HashSet<FragmentId> = conflicts.iter().map(|conflict| conflict.evidence.fragment.id).collect();
    let mut promotions =
        labelled_lines::promotions_in(&memory.notes, memory.entries.iter().map(|entry| entry.fragment));
    let changed =
        changed_values::changed_later(&notes, promotions.iter().flat_map(|promotion| &promotion.notes).copied());
    promotions.retain(|promotion| {
        !promotion.notes.iter().any(|note| corrections.contains(&note.id) || changed.contains(&note.id))
    });
    Verdicts { conflicts, promotions }
}
