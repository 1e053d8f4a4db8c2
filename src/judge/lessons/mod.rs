//! Picks the notes that state something lasting which long-term memory lacks.

mod copy;
mod signs;

use std::collections::HashSet;

use super::sameness::{Gist, Wordings};
use super::{Conflict, Memory, Promotion, Theme};
use crate::claims::Statement;
use crate::text::Cue;
use crate::workspace::FragmentId;
use crate::workspace::tags::Priority;
pub use copy::can_stand_alone;
pub use signs::EXAMPLES;

/// The share of a line's words that an entry must have for memory to know it already.
const KNOWN: f32 = 0.7;

pub fn theme(note: &Statement) -> Theme {
    let has = |cue: Cue| note.cues.has(cue);
    match () {
        _ if has(Cue::Lesson) || has(Cue::LessonTitle) || note.holder_cues.has(Cue::LessonTitle) => Theme::Lesson,
        _ if has(Cue::Decision) => Theme::Decision,
        _ if has(Cue::Preference) => Theme::Preference,
        _ if has(Cue::Rule) || note.holder_cues.has(Cue::RuleTitle) => Theme::Rule,
        _ => Theme::Fact,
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
    let words = crate::claims::Words::of(note.tokens.iter().filter(|token| !token.cues.has_any(&stress)));
    let mut near = memory.sharing_a_word(note).into_iter().map(|at| memory.entries[at]);
    near.any(|entry| words.share_in(&entry.reach) >= KNOWN && words.shared_with(&entry.mentions) > 0.0)
}

/// One promotion for each lasting statement, with every line that says it. A line that corrects an entry is none.
pub fn find<'s>(memory: &Memory<'s>, notes: &[&'s Statement<'s>], conflicts: &[Conflict]) -> Vec<Promotion<'s>> {
    let mut taken: HashSet<FragmentId> = conflicts.iter().map(|conflict| conflict.evidence.fragment.id).collect();
    let mut promotions: Vec<Promotion> = Vec::new();
    let mut wordings: Wordings<usize> = Wordings::default();
    let mut others: Vec<&Statement> = Vec::new();
    for note in notes.iter().copied().filter(|note| can_stand_alone(note)) {
        if taken.contains(&note.fragment.id) {
            continue;
        }
        let Some(sign) = signs::strongest(note) else {
            others.push(note);
            continue;
        };
        taken.extend(note.children.iter().map(|child| child.id));
        let gist = Gist::of(&note.fragment.plain);
        if let Some(at) = wordings.same_as(&gist).first() {
            promotions[**at].notes.push(note.fragment);
        } else if !is_known(memory, note) {
            wordings.add(gist, promotions.len());
            promotions.push(Promotion {
                notes: vec![note.fragment],
                text: copy::as_entry(note),
                theme: theme(note),
                priority: priority(note),
                score: sign.score,
            });
        }
    }
    for note in others.into_iter().filter(|note| note.cues.has_any(&[Cue::Rule, Cue::Preference])) {
        if let Some(at) = wordings.same_as(&Gist::of(&note.fragment.plain)).first() {
            promotions[**at].notes.push(note.fragment);
        }
    }
    promotions
}
