//! Whether a note speaks of an entry in other words.
//!
//! Few shared words prove little, so this is only for a short entry that states one fact, and only where no other
//! entry of its file answers to those words as well.

use super::pair::{DISTINCT, Pair};
use crate::claims::{Clause, Mode, Stage, Statement, Token, Words};
use crate::layout::Role;
use crate::text::Cue;

/// The most specificity of an entry that states one fact.
pub const ONE_FACT: f32 = 9.0;

#[derive(Clone, Debug)]
pub struct Topic {
    /// The telling words that both have.
    pub shared: Words,
    /// The share of the entry's words that the note's clause has.
    pub of_entry: f32,
    /// The share of the clause's words that the entry has.
    pub of_note: f32,
}

/// What a clause of the note has in common with the entry, if that points at this entry alone.
pub fn shared_topic(pair: &Pair, in_note: &Clause) -> Option<Topic> {
    if in_note.mode != Mode::State
        || pair.is_within_memory()
        || pair.note.is_heading()
        || !states_one_fact(pair.entry)
        || !is_plainly_told(pair)
    {
        return None;
    }
    let in_entry = pair.entry.words.telling();
    let in_entry = if pair.entry.leans_on_umbrella { in_entry.with(&pair.entry.umbrella) } else { in_entry };
    let spoken = spoken_of(pair.note, in_note);
    let shared = in_entry.found_in(&spoken.as_mentions());
    if shared.specificity() < 1.0 || !pair.singles_out(&shared) || pair.has_rival_qualifiers() || pair.numbers_differ()
    {
        return None;
    }
    // Every line of a page shares its subject, so that alone points at none of them.
    if pair.entry.words.shared_with(&shared.as_mentions()) == 0.0 && pair.entry.role == Role::Page {
        return None;
    }
    if pair.entry.leans_on_umbrella && !pair.umbrellas_agree() && shared.specificity() < DISTINCT {
        return None;
    }
    let of_entry = pair.entry.words.share_in(&pair.note.reach);
    Some(Topic { shared, of_entry, of_note: spoken.share_in(&pair.entry.reach) })
}

/// In a log of technical work, a line is about its heading, and its words meet an entry's by chance.
fn is_plainly_told(pair: &Pair) -> bool {
    let note = pair.note;
    let identifiers = note.tokens.iter().filter(|token| token.is_identifier()).count();
    let own_reach = pair.entry.mentions.with(&pair.entry.umbrella.as_mentions());
    let is_free = note.umbrella.is_empty()
        || note.umbrella.share_in(&own_reach) >= 0.6
        || (note.depth <= 1 && note.umbrella.specificity() <= 2.0);
    let label =
        note.clauses.first().filter(|first| first.is_label).map(|label| label.words.telling()).unwrap_or_default();
    let is_labelled_for_it = label.shared_with(&pair.entry.mentions) >= 2.0;
    (is_labelled_for_it || is_free && (identifiers == 0 || (identifiers <= 2 && note.depth <= 1)))
        && pair.entry.role.is_kept_memory()
}

/// A lesson or a report of work done stays true, whatever changes later.
fn states_one_fact(entry: &Statement) -> bool {
    let is_report =
        entry.stages().any(|(_, stage)| stage == Stage::Done) || entry.tokens.first().is_some_and(Token::is_past_verb);
    let is_lesson = entry.cues.has(Cue::LessonTitle) || entry.holder_cues.has(Cue::LessonTitle);
    entry.words.specificity() <= ONE_FACT
        && !is_report
        && !is_lesson
        && !entry.is_record
        && !entry.fragment.is_lead_in()
}

/// A clause's words with its label, and with the clause before it where it has next to none.
fn spoken_of(note: &Statement, in_note: &Clause) -> Words {
    let own = in_note.words.with(&in_note.label);
    let before = note.clauses.iter().rfind(|other| other.tokens.end <= in_note.tokens.start && !other.words.is_empty());
    match before.filter(|_| own.telling().specificity() < 2.0) {
        Some(before) => own.with(&before.words),
        None => own,
    }
}
