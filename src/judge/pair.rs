//! An entry beside a line that may contradict it, and the tests of whether both are about one thing.

use super::memory::Memory;
use crate::claims::measures::MeasureKind;
use crate::claims::{Claim, Statement, Token, TokenKind, Words};
use crate::layout::Role;

/// The specificity from which words name a subject with no help from a heading: two words, or a name and a little more.
pub const DISTINCT: f32 = 1.8;

/// A label such as "API port" recurs under many headings, so without a name it needs a word more.
const DISTINCT_LABEL: f32 = 1.5 * DISTINCT;

/// Words that more entries have than this are a theme of the workspace, and point at none of them.
const MOST_HOLDERS: usize = 2;

#[derive(Clone, Copy)]
pub struct Pair<'m, 's> {
    pub entry: &'s Statement<'s>,
    /// A line of a note, or another entry.
    pub note: &'s Statement<'s>,
    pub memory: &'m Memory<'s>,
}

/// How far two subjects are the same.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The share of the entry's subject that the note mentions.
    pub of_entry: f32,
    /// The share of the note's subject that the entry mentions.
    pub of_note: f32,
    /// The specificity of the telling words that both subjects have.
    pub shared: f32,
}

impl Pair<'_, '_> {
    /// Whether the evidence is long-term memory too.
    pub fn is_within_memory(&self) -> bool {
        self.note.role != Role::Note
    }

    /// How far two claims are about one thing, or `None` where something shows that they are about two.
    pub fn fit(&self, in_entry: &Claim, in_note: &Claim) -> Option<Fit> {
        self.fit_of(&in_entry.subject.with(&in_entry.attribute), &in_note.subject.with(&in_note.attribute))
    }

    pub fn fit_of(&self, in_entry: &Words, in_note: &Words) -> Option<Fit> {
        // A subject of vague words, such as "Status", is its heading's.
        let with_umbrella = |subject: &Words, line: &Statement| {
            if subject.telling().is_empty() { subject.with(&line.umbrella) } else { subject.clone() }
        };
        let in_entry = with_umbrella(in_entry, self.entry);
        let in_note = with_umbrella(in_note, self.note);
        let shared = in_entry.shared_with(&in_note.as_mentions()).max(in_note.shared_with(&in_entry.as_mentions()));
        let fit =
            Fit { of_entry: in_entry.share_in(&self.note.reach), of_note: in_note.share_in(&self.entry.reach), shared };
        let names_differ = !in_entry.names().missing_from(&self.note.reach).is_empty()
            && !in_note.names().missing_from(&self.entry.reach).is_empty();
        let is_distinct = || {
            let common = in_entry.telling().found_in(&self.note.reach);
            let is_label_only =
                self.entry.leans_on_umbrella && !self.note.umbrella.is_empty() && common.names().is_empty();
            shared >= if is_label_only { DISTINCT_LABEL } else { DISTINCT }
        };
        let is_placed = self.umbrellas_agree() || is_distinct();
        (is_placed && !names_differ && !self.numbers_differ() && !self.has_rival_qualifiers()).then_some(fit)
    }

    /// Whether few entries of the file have these words. Lines that lack them do not count, however many there are.
    pub fn singles_out(&self, words: &Words) -> bool {
        self.memory.holders(words, &self.entry.fragment.path, MOST_HOLDERS + 1) <= MOST_HOLDERS
    }

    /// Whether the two lines can stand under one subject. They cannot if either has a heading or a parent of its own
    /// that the other knows nothing of.
    pub fn umbrellas_agree(&self) -> bool {
        let is_known = |line: &Statement, other: &Statement| {
            let names = line.umbrella.names();
            line.umbrella.share_in(&other.reach) >= 0.5 || (!names.is_empty() && names.share_in(&other.reach) >= 0.6)
        };
        let entry_is_free = self.entry.umbrella.is_empty() || !self.entry.leans_on_umbrella;
        is_known(self.entry, self.note)
            || (entry_is_free && (self.note.umbrella.is_empty() || is_known(self.note, self.entry)))
    }

    /// Whether the first word that both share follows a different one in each, as in "staging cluster" and
    /// "production cluster".
    pub fn has_rival_qualifiers(&self) -> bool {
        let qualifier = |line: &Statement, other: &Statement| {
            let is_shared = |token: &Token| token.is_content() && token.words.are_all_in(&other.mentions);
            let at = line.tokens.iter().position(is_shared)?;
            let before = line.tokens[..at].last().filter(|before| before.is_content() && !before.is_past_verb())?;
            let is_foreign = !before.words.telling().is_empty() && before.words.shared_with(&other.reach) == 0.0;
            is_foreign.then(|| line.tokens[at].text.clone())
        };
        qualifier(self.entry, self.note).is_some_and(|shared| Some(shared) == qualifier(self.note, self.entry))
    }

    /// Whether one is about "phase 2" and the other about "phase 3".
    pub fn numbers_differ(&self) -> bool {
        let numbered = |line: &Statement| {
            let is_numbered = |token: &&Token| token.kind == TokenKind::Numbered;
            Words::of(line.tokens.iter().filter(is_numbered))
        };
        let in_entry = numbered(self.entry);
        let in_note = numbered(self.note);
        !in_entry.is_empty() && !in_note.is_empty() && in_entry.shared_with(&in_note.as_mentions()) == 0.0
    }

    /// Whether a value is news: the note does not hold the entry's value too, nor the entry the note's.
    pub fn is_news(&self, in_entry: &Claim, in_note: &Claim) -> bool {
        !holds_value(self.note, self.entry, in_entry) && !has_value(self.entry, self.note, in_note)
    }
}

/// Whether `line` puts forward the value of a claim that `source` makes.
pub fn holds_value(line: &Statement, source: &Statement, claim: &Claim) -> bool {
    has_value(line, source, claim) && !gives_up(line, source, claim)
}

fn has_value(line: &Statement, source: &Statement, claim: &Claim) -> bool {
    match claim.measure() {
        Some(value) => line.measures().any(|(_, own)| own.is_comparable(value) && own.agrees_with(value)),
        None => source.value_words(claim).are_all_in(&line.mentions),
    }
}

/// Whether `line` names the value of a claim that `source` makes as one that no longer holds.
pub fn gives_up(line: &Statement, source: &Statement, claim: &Claim) -> bool {
    line.claims.iter().any(|own| own.is_former && is_same_value(line, own, source, claim))
}

/// Names are the same if one is a part of the other, as "Opus" is of "Claude Opus".
pub fn is_same_value(line: &Statement, own: &Claim, source: &Statement, claim: &Claim) -> bool {
    if let Some((a, b)) = own.measure().zip(claim.measure()) {
        // In "500 → 400 hours" the unit is written once.
        let lacks_unit = own.is_former && a.kind == MeasureKind::Number && b.kind != MeasureKind::Number;
        let digits = source.written(&claim.span).trim_matches(|c: char| !c.is_ascii_digit());
        return a.agrees_with(b) || (lacks_unit && digits == line.written(&own.span));
    }
    if own.name().is_none() || claim.name().is_none() {
        return false;
    }
    let a = line.value_words(own);
    let b = source.value_words(claim);
    let is_within = |part: &Words, whole: &Words| !part.telling().is_empty() && part.are_all_in(&whole.as_mentions());
    is_within(&a, &b) || is_within(&b, &a)
}
