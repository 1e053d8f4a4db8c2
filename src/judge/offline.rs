//! The judge that needs no model: the named rules, and the signs of a lesson.

use anyhow::Result;

use super::contract::{Briefing, Judge, Unjudged};
use super::lessons;
use super::memory::Memory;
use super::order::Order;
use super::pair::Pair;
use super::rules::{self, RULES};
use super::verdict::{Conflict, Verdicts};
use crate::claims::Statement;
use crate::config::Engine;
use crate::ids::Fingerprint;
use crate::layout::Role;
use crate::text::word_lists;

/// This many lines are judged between two commits.
const PORTION: usize = 2000;

pub struct RuleJudge {
    pub engine: Engine,
}

impl Judge for RuleJudge {
    fn engine(&self) -> Engine {
        self.engine
    }

    /// A rule's examples stand for its code, as a change of behaviour comes with a new example.
    fn fingerprint(&self) -> Fingerprint {
        let rules = RULES.iter().flat_map(|rule| [rule.name, rule.examples]);
        Fingerprint::of(rules.chain([lessons::EXAMPLES]).chain(word_lists()))
    }

    fn judge<'s>(
        &mut self,
        memory: &Memory<'s>,
        lines: Unjudged<'_, 's>,
        _: &Briefing,
    ) -> Result<Option<Verdicts<'s>>> {
        if !lines.entries.is_empty() {
            let conflicts = between_entries(memory, lines.entries);
            return Ok(Some(Verdicts { conflicts, entries: lines.entries.len(), ..Verdicts::default() }));
        }
        let portion = &lines.notes[..lines.notes.len().min(PORTION)];
        let conflicts: Vec<Conflict> = portion.iter().flat_map(|note| conflicts_with(memory, note)).collect();
        let promotions = lessons::find(memory, portion, &conflicts);
        Ok(Some(Verdicts { conflicts, promotions, notes: portion.len(), ..Verdicts::default() }))
    }
}

fn conflicts_with<'s>(memory: &Memory<'s>, note: &'s Statement<'s>) -> Vec<Conflict<'s>> {
    let entries = memory.sharing_a_word(note).into_iter().map(|at| memory.entries[at]);
    let conflict = |entry| rules::first_conflict(&Pair { entry, note, memory }, memory.order(note, entry));
    let mut conflicts: Vec<Conflict> = entries.filter_map(conflict).collect();
    // Where "Staging" and "Production" hold the same line, a note that names one leaves the other alone.
    let is_named = |entry: &Statement| entry.umbrella.are_all_in(&note.mentions);
    let named: Vec<&Statement> = conflicts.iter().map(|found| found.entry).filter(|entry| is_named(entry)).collect();
    let is_passed_over = |entry: &Statement| {
        let is_unmentioned = !entry.umbrella.is_empty() && entry.umbrella.shared_with(&note.reach) == 0.0;
        is_unmentioned && named.iter().any(|twin| entry.words.are_all_in(&twin.mentions))
    };
    conflicts.retain(|found| !is_passed_over(found.entry));
    conflicts
}

/// The conflicts within long-term memory, for which `evidence` has the lines that are new in it.
fn between_entries<'s>(memory: &Memory<'s>, evidence: &[&'s Statement<'s>]) -> Vec<Conflict<'s>> {
    let mut conflicts = Vec::new();
    for note in evidence.iter().copied().filter(|line| line.role.is_kept_memory()) {
        for entry in memory.sharing_a_word(note).into_iter().map(|at| memory.entries[at]) {
            // With no dates to go by, only the core files are held against each other. Pages are full of variants.
            let may_speak = note.role == Role::Core && entry.role == Role::Core;
            let order = memory.order(note, entry);
            // A line of an index only repeats its topic file, which speaks to the others itself.
            let is_hearsay = note.sums_up.as_ref().is_some_and(|topic| *topic != entry.fragment.path);
            if is_hearsay || are_related(entry, note) || (matches!(order, Order::Unknown) && !may_speak) {
                continue;
            }
            conflicts.extend(rules::first_conflict(&Pair { entry, note, memory }, order));
        }
    }
    conflicts
}

/// Lines of one list name like things, and a line and its parts are one thought. Only their own dates can set them
/// against each other.
fn are_related(a: &Statement, b: &Statement) -> bool {
    let holds = |outer: &Statement, inner: &Statement| outer.fragment.extent.contains(&inner.fragment.lines.start);
    let is_of_one_day = a.fragment.date.is_some()
        && a.fragment.date == b.fragment.date
        && a.fragment.headings.get(..2) == b.fragment.headings.get(..2);
    let is_one_section =
        a.fragment.headings == b.fragment.headings || (is_of_one_day && a.stages().all(|(_, stage)| !stage.is_open()));
    let are_dated_apart = a.fragment.date.zip(b.fragment.date).is_some_and(|(a, b)| a != b);
    let is_one_entry = a.fragment.path == b.fragment.path && a.separated_entry == b.separated_entry;
    is_one_entry && (holds(a, b) || holds(b, a) || (is_one_section && !are_dated_apart))
}
