//! What later notes do to a finding: they may confirm the entry after all, or take a promotion back.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::memory::Memory;
use super::order::Order;
use super::pair::{Pair, holds_value};
use super::rules;
use super::verdict::{Conflict, Mending, Reason};
use crate::claims::{Claim, Mode, Statement};
use crate::ids::FragmentId;
use crate::text::Cue;
use crate::workspace::Fragment;

/// An entry that was found untrue, in these bytes if they are known.
pub struct Contested<'s> {
    pub entry: &'s Statement<'s>,
    pub span: Option<Range<usize>>,
}

/// For each contested entry, the last of the notes that says it again.
pub fn last_confirmations<'s>(contested: &[Contested<'s>], notes: &[&'s Statement<'s>]) -> Vec<Option<&'s Fragment>> {
    // Many notes may contest the same bytes.
    let key = |one: &Contested| (one.entry.fragment.id, one.span.clone());
    let mut last: HashMap<(FragmentId, Option<Range<usize>>), Option<&Fragment>> = HashMap::new();
    let distinct: Vec<&Contested> = contested.iter().filter(|one| last.insert(key(one), None).is_none()).collect();
    let memory = Memory::of_earlier_lines(distinct.iter().map(|one| one.entry));
    for note in notes.iter().filter(|_| !distinct.is_empty()) {
        let near = memory.sharing_a_word(note).into_iter().map(|at| distinct[at]);
        for one in near.filter(|one| reaffirms(&Pair { entry: one.entry, note, memory: &memory }, one.span.as_ref())) {
            last.insert(key(one), Some(note.fragment));
        }
    }
    contested.iter().map(|one| last[&key(one)]).collect()
}

fn reaffirms(pair: &Pair, contested: Option<&Range<usize>>) -> bool {
    let is_contested = |claim: &&Claim| contested.map_or(claim.measure().is_some(), |span| claim.span == *span);
    let claims: Vec<&Claim> = pair.entry.claims.iter().filter(is_contested).collect();
    let is_repeated = if claims.is_empty() {
        repeats_the_words(pair, contested)
    } else {
        claims.iter().all(|in_entry| repeats(pair, in_entry))
    };
    is_repeated && rules::first_conflict(pair, Order::Later).is_none()
}

fn repeats(pair: &Pair, in_entry: &Claim) -> bool {
    let subject = in_entry.subject.with(&in_entry.attribute);
    // Most lines share only a stray word with the entry, and this spares them the full test.
    if !subject.telling().is_empty() && subject.share_in(&pair.note.reach) < 0.5 {
        return false;
    }
    let fits = |in_note: &Claim| pair.fit(in_entry, in_note).is_some_and(|fit| fit.of_entry >= 0.5 && fit.shared > 0.0);
    match in_entry.stage() {
        Some(_) => pair.note.stages().any(|(in_note, stage)| stage.is_open() && fits(in_note)),
        None => {
            holds_value(pair.note, pair.entry, in_entry)
                && pair.note.claims.iter().any(|in_note| in_note.holds() && fits(in_note))
        }
    }
}

fn repeats_the_words(pair: &Pair, contested: Option<&Range<usize>>) -> bool {
    let Pair { entry, note, .. } = pair;
    let is_negative = |line: &Statement| line.clauses.iter().any(|clause| clause.is_negative(&line.tokens));
    let mut contested =
        entry.tokens.iter().filter(|token| contested.is_some_and(|span| span.contains(&token.span.start)));
    entry.words.share_in(&note.reach) >= 0.8
        && contested.all(|token| !token.is_content() || token.words.are_all_in(&note.mentions))
        && is_negative(entry) == is_negative(note)
        && note.clauses.iter().all(|clause| clause.mode == Mode::State)
}

/// The lines that a later one of the notes has overtaken.
pub fn overtaken<'s>(lines: &[&'s Statement<'s>], notes: &[&'s Statement<'s>]) -> HashSet<FragmentId> {
    let lessons = Memory::of_earlier_lines(lines.iter().copied());
    let mut found = HashSet::new();
    let tells_of_change = |note: &&&Statement| {
        note.cues.has_any(&[Cue::Change, Cue::Ended, Cue::Onward, Cue::Former, Cue::Negation])
            || note.claims.iter().any(|claim| claim.is_former)
    };
    for note in notes.iter().filter(tells_of_change) {
        for entry in lessons.sharing_a_word(note).into_iter().map(|at| lessons.entries[at]) {
            let pair = Pair { entry, note, memory: &lessons };
            // Lessons grow with the notes, so one common word must not be enough to compare them in full.
            let is_about_it =
                || entry.words.shared_with(&note.mentions) > 1.0 || entry.words.share_in(&note.mentions) >= 0.3;
            if is_after(note.fragment, entry.fragment)
                && !found.contains(&entry.fragment.id)
                && is_about_it()
                && (gives_up_a_word(&pair) || rules::first_conflict(&pair, Order::Later).is_some())
            {
                found.insert(entry.fragment.id);
            }
        }
    }
    found
}

/// An entry whose value a note has changed.
pub struct Change<'s> {
    pub entry: &'s Statement<'s>,
    pub contested: Range<usize>,
    pub note: &'s Statement<'s>,
    pub new_value: String,
}

/// The later notes that change such a value again, as "from 1350 to 1400" does after "from 1200 to 1350". They need
/// not name the entry's value, so no rule finds them. The owner words the edit.
pub fn changes_again<'s>(mut changes: Vec<Change<'s>>, notes: &[&'s Statement<'s>]) -> Vec<Conflict<'s>> {
    let mut conflicts = Vec::new();
    let mut seen = HashSet::new();
    let notes = notes.iter().copied().filter(|note| note.claims.iter().any(|claim| claim.is_former));
    let notes: Vec<&Statement> = notes.collect();
    while let Some(change) = changes.pop() {
        let gives_it_up = |note: &&&Statement| {
            let is_the_value = |claim: &Claim| claim.is_former && note.written(&claim.span) == change.new_value;
            is_after(note.fragment, change.note.fragment) && note.claims.iter().any(is_the_value)
        };
        let next = notes.iter().filter(gives_it_up).find_map(|note| {
            let memory = Memory::of_earlier_lines([change.note]);
            let found = rules::first_conflict(&Pair { entry: change.note, note, memory: &memory }, Order::Later)?;
            let Reason::Value { new, .. } = found.reason.clone() else { return None };
            Some((found, new))
        });
        let Some((found, new)) = next else { continue };
        let old = change.entry.written(&change.contested).to_owned();
        if old != new && seen.insert((change.entry.fragment.id, found.evidence.fragment.id)) {
            conflicts.push(Conflict {
                entry: change.entry,
                contested: Some(change.contested.clone()),
                reason: Reason::Value { old, new: new.clone() },
                mending: Mending::Ask,
                ..found
            });
            changes.push(Change { note: found.evidence, new_value: new, ..change });
        }
    }
    conflicts
}

/// "Switched thumbnails from magick" takes back any line about thumbnails that has magick, even in lower case.
fn gives_up_a_word(pair: &Pair) -> bool {
    let Pair { entry, note, .. } = pair;
    note.names()
        .filter(|in_note| in_note.is_former && in_note.mode == Mode::State && in_note.cues.has(Cue::Change))
        .any(|former| {
            let names_successor =
                note.names().any(|new| new.is_change && note.value_words(new).are_all_in(&entry.mentions));
            note.value_words(former).are_all_in(&entry.mentions)
                && former.subject.shared_with(&entry.reach) > 0.0
                && !names_successor
        })
}

/// Whether a note's line was written after another. Of two files of one day, neither is known to be.
pub fn is_after(line: &Fragment, other: &Fragment) -> bool {
    line.date > other.date || (line.path == other.path && line.line() > other.line())
}
