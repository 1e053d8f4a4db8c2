//! Goes through the notes, and makes one promotion of each lasting statement.

use std::collections::HashSet;

use super::copy::{self, can_stand_alone};
use super::signs;
use crate::claims::{Statement, Words};
use crate::ids::FragmentId;
use crate::judge::memory::Memory;
use crate::judge::sameness::{Gist, Wordings};
use crate::judge::verdict::{Conflict, Promotion, Theme};
use crate::text::Cue;
use crate::workspace::tags::Priority;

/// The share of a line's words that an entry must have for memory to know it already.
const KNOWN: f32 = 0.7;

pub fn theme(note: &Statement) -> Theme {
    let has = |cue: Cue| note.cues.has(cue);
    if has(Cue::Lesson) || has(Cue::LessonTitle) || note.holder_cues.has(Cue::LessonTitle) {
        Theme::Lesson
    } else if has(Cue::Decision) {
        Theme::Decision
    } else if has(Cue::Preference) {
        Theme::Preference
    } else if has(Cue::Rule) || note.holder_cues.has(Cue::RuleTitle) {
        Theme::Rule
    } else {
        Theme::Fact
    }
}

pub fn priority(note: &Statement) -> Priority {
    let stands = note.cues.has_any(&[Cue::Rule, Cue::Personal, Cue::Infrastructure]);
    note.fragment.priority.unwrap_or(match theme(note) {
        _ if note.cues.has(Cue::Experiment) => Priority::P2,
        Theme::Decision | Theme::Lesson | Theme::Fact if !stands => Priority::P1,
        _ => Priority::P0,
    })
}

/// Whether long-term memory has this already.
pub fn is_known(memory: &Memory, note: &Statement) -> bool {
    let stress = [Cue::LessonTitle, Cue::Rule, Cue::Decision, Cue::Preference];
    let words = Words::of(note.tokens.iter().filter(|token| !token.cues.has_any(&stress)));
    let mut near = memory.sharing_a_word(note).into_iter().map(|at| memory.entries[at]);
    near.any(|entry| words.share_in(&entry.reach) >= KNOWN && words.shared_with(&entry.mentions) > 0.0)
}

/// One promotion for each lasting statement, with every line that says it. A line that corrects an entry is none.
pub fn find<'s>(memory: &Memory<'s>, notes: &[&'s Statement<'s>], conflicts: &[Conflict]) -> Vec<Promotion<'s>> {
    let mut taken: HashSet<FragmentId> = conflicts.iter().map(|conflict| conflict.evidence.fragment.id).collect();
    let mut promotions: Vec<Promotion> = Vec::new();
    let mut wordings: Wordings<usize> = Wordings::default();
    let mut echoes: Vec<&Statement> = Vec::new();
    for (at, note) in notes.iter().copied().enumerate() {
        if taken.contains(&note.fragment.id) {
            continue;
        }
        let Some(promotion) = promote(note, notes.get(at + 1).copied()) else {
            echoes.extend((note.cues.has_any(&[Cue::Rule, Cue::Preference]) && can_stand_alone(note)).then_some(note));
            continue;
        };
        taken.extend(note.children.iter().chain(promotion.notes.iter().copied()).map(|line| line.id));
        let gist = Gist::of(&note.fragment.plain);
        if let Some(first) = wordings.same_as(&gist).first() {
            promotions[**first].notes.extend(promotion.notes);
        } else if !is_known(memory, note) {
            wordings.add(gist, promotions.len());
            promotions.push(promotion);
        }
    }
    for echo in echoes {
        if let Some(first) = wordings.same_as(&Gist::of(&echo.fragment.plain)).first() {
            promotions[**first].notes.push(echo.fragment);
        }
    }
    promotions
}

/// What a line would add to memory, alone or with the line after it.
fn promote<'s>(note: &'s Statement<'s>, next: Option<&'s Statement<'s>>) -> Option<Promotion<'s>> {
    let alone = |score: f32| Promotion {
        notes: vec![note.fragment],
        text: copy::as_entry(note),
        theme: theme(note),
        priority: priority(note),
        score,
        beside: None,
    };
    if signs::heads_one_lesson(note) && copy::is_short_section(note) {
        let lines = [note.fragment].into_iter().chain(note.children);
        return Some(Promotion { notes: lines.collect(), ..alone(signs::SECTION_SCORE) });
    }
    if !can_stand_alone(note) {
        return None;
    }
    if let Some(sign) = signs::strongest(note) {
        return Some(alone(sign.score));
    }
    let remedy = next.filter(|next| signs::is_cause_and_remedy(note, next) && can_stand_alone(next))?;
    Some(Promotion {
        notes: vec![note.fragment, remedy.fragment],
        text: format!("{}\n  - {}", copy::as_entry(note), copy::as_entry(remedy).replace('\n', "\n  ")),
        theme: Theme::Lesson,
        ..alone(signs::REMEDY_SCORE)
    })
}
