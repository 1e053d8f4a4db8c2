//! What later notes do to a finding: they may confirm the entry after all, or take a promotion back.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::pair::{Pair, holds_value};
use super::{Memory, Order, rules};
use crate::claims::{Claim, Mode, Statement};
use crate::text::Cue;
use crate::workspace::{Fragment, FragmentId};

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
    let memory = Memory::new(distinct.iter().map(|one| one.entry), &|_, _| Order::Later);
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
        claims.iter().all(|held| repeats(pair, held))
    };
    is_repeated && rules::first_conflict(pair, Order::Later).is_none()
}

fn repeats(pair: &Pair, held: &Claim) -> bool {
    let fits = |said: &Claim| pair.fit(held, said).is_some_and(|fit| fit.of_entry >= 0.5 && fit.shared > 0.0);
    match held.stage() {
        Some(_) => pair.note.stages().any(|(said, stage)| stage.is_open() && fits(said)),
        None => {
            holds_value(pair.note, pair.entry, held) && pair.note.claims.iter().any(|said| said.holds() && fits(said))
        }
    }
}

fn repeats_the_words(pair: &Pair, contested: Option<&Range<usize>>) -> bool {
    let Pair { entry, note, .. } = pair;
    let is_negative = |line: &Statement| line.clauses.iter().any(|clause| clause.is_negative(&line.tokens));
    let mut contested =
        entry.tokens.iter().filter(|token| contested.is_some_and(|span| span.contains(&token.span.start)));
    entry.words.share_in(&note.reach) >= 0.8
        && contested.all(|token| !token.is_content() || token.words.share_in(&note.mentions) > 0.99)
        && is_negative(entry) == is_negative(note)
        && note.clauses.iter().all(|clause| clause.mode == Mode::State)
}

/// The lines that a later one of the notes has overtaken.
pub fn overtaken<'s>(lines: &[&'s Statement<'s>], notes: &[&'s Statement<'s>]) -> HashSet<FragmentId> {
    let lessons = Memory::new(lines.iter().copied(), &|_, _| Order::Later);
    let mut found = HashSet::new();
    let tells_of_change = |note: &&&Statement| {
        note.cues.has_any(&[Cue::Change, Cue::Ended, Cue::Onward, Cue::Former, Cue::Negation])
            || note.claims.iter().any(|claim| claim.is_former)
    };
    for note in notes.iter().filter(tells_of_change) {
        for entry in lessons.sharing_a_word(note).into_iter().map(|at| lessons.entries[at]) {
            let pair = Pair { entry, note, memory: &lessons };
            if is_after(note.fragment, entry.fragment)
                && (gives_up_a_word(&pair) || rules::first_conflict(&pair, Order::Later).is_some())
            {
                found.insert(entry.fragment.id);
            }
        }
    }
    found
}

/// "Switched thumbnails from magick" takes back any line about thumbnails that has magick, even in lower case.
fn gives_up_a_word(pair: &Pair) -> bool {
    let Pair { entry, note, .. } = pair;
    note.names().filter(|said| said.is_former && said.mode == Mode::State && said.cues.has(Cue::Change)).any(|former| {
        let names_successor =
            note.names().any(|new| new.is_change && note.value_words(new).share_in(&entry.mentions) > 0.99);
        note.value_words(former).share_in(&entry.mentions) > 0.99
            && former.subject.shared_with(&entry.reach) > 0.0
            && !names_successor
    })
}

/// Whether a note's line was written after another. Of two files of one day, neither is known to be.
pub fn is_after(line: &Fragment, other: &Fragment) -> bool {
    line.date > other.date || (line.path == other.path && line.line() > other.line())
}
