//! Puts the certain findings together.

use std::collections::HashSet;

use anyhow::Result;

use super::sentence::Sentence;
use super::{changed_values, labelled_lines, lifted_safeguards};
use crate::base::{Fingerprint, FragmentId};
use crate::config::Engine;
use crate::jobs::reflect::{Briefing, Judge, Memory, Statement, Unjudged, Verdicts};
use crate::review::Risk;

/// Change this with the rules, so that they read the latest notes again.
const EDITION: &str = "certain 1";

pub struct RuleJudge {
    pub engine: Engine,
}

impl Judge for RuleJudge {
    fn engine(&self) -> Engine {
        self.engine
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of([EDITION])
    }

    fn judge<'s>(
        &mut self,
        memory: &Memory<'s>,
        lines: Unjudged<'_, 's>,
        _: &Briefing,
    ) -> Result<Option<Verdicts<'s>>> {
        let new: HashSet<FragmentId> = lines.entries.iter().chain(lines.notes).map(|line| line.fragment.id).collect();
        let mut verdicts = verdicts_on(memory);
        verdicts.conflicts.retain(|conflict| new.contains(&conflict.evidence.fragment.id));
        verdicts.promotions.retain(|promotion| promotion.notes.iter().any(|note| new.contains(&note.id)));
        Ok(Some(Verdicts { entries: lines.entries.len(), notes: lines.notes.len(), ..verdicts }))
    }
}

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
    Verdicts { conflicts, promotions, ..Verdicts::default() }
}
