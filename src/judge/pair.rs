//! An entry beside a line that may contradict it, and the tests of whether both are about one thing.

use crate::claims::{Claim, Statement, Token, TokenKind, Words};
use crate::workspace::Role;

/// The weight from which words name a subject with no help from a heading: two words, or a name and a little more.
pub const DISTINCT: f32 = 1.8;

/// When a line was written, beside the entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Later,
    Unknown,
    Earlier,
}

#[derive(Clone, Copy)]
pub struct Pair<'s> {
    pub entry: &'s Statement<'s>,
    /// A line of a note, or another entry.
    pub note: &'s Statement<'s>,
}

/// How far two subjects are the same.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The share of the entry's subject that the note mentions.
    pub of_entry: f32,
    /// The share of the note's subject that the entry mentions.
    pub of_note: f32,
    /// The weight of the telling words that both subjects have.
    pub shared: f32,
}

impl Pair<'_> {
    /// Whether the evidence is long-term memory too.
    pub fn is_within_memory(&self) -> bool {
        self.note.role != Role::Note
    }

    /// How far two claims are about one thing, or `None` where something shows that they are about two.
    pub fn fit(&self, held: &Claim, said: &Claim) -> Option<Fit> {
        self.fit_of(&held.subject.with(&held.attribute), &said.subject.with(&said.attribute))
    }

    pub fn fit_of(&self, held: &Words, said: &Words) -> Option<Fit> {
        // A subject of vague words, such as "Status", is its heading's.
        let with_owner = |subject: &Words, line: &Statement| {
            if subject.telling().is_empty() { subject.with(&line.owner) } else { subject.clone() }
        };
        let held = with_owner(held, self.entry);
        let said = with_owner(said, self.note);
        let shared = held.shared_with(&said.as_mentions()).max(said.shared_with(&held.as_mentions()));
        let fit = Fit { of_entry: held.share_in(&self.note.reach), of_note: said.share_in(&self.entry.reach), shared };
        let names_differ = !held.names().missing_from(&self.note.reach).is_empty()
            && !said.names().missing_from(&self.entry.reach).is_empty();
        let is_placed = shared >= DISTINCT || self.owners_agree();
        (is_placed && !names_differ && !self.numbers_differ()).then_some(fit)
    }

    /// Whether the two lines can stand under one subject. They cannot if each has a heading or a parent of its own
    /// that the other knows nothing of.
    pub fn owners_agree(&self) -> bool {
        let entry_is_known = self.entry.owner.shared_with(&self.note.reach) > 0.0;
        let note_is_known = self.note.owner.shared_with(&self.entry.reach) > 0.0;
        let entry_is_free = self.entry.owner.is_empty() || !self.entry.leans_on_owner;
        entry_is_known || (entry_is_free && (note_is_known || self.note.owner.is_empty()))
    }

    /// Whether one is about "phase 2" and the other about "phase 3".
    fn numbers_differ(&self) -> bool {
        let numbered = |line: &Statement| {
            let is_numbered = |token: &&Token| token.kind == TokenKind::Numbered;
            Words::of(line.tokens.iter().filter(is_numbered))
        };
        let held = numbered(self.entry);
        let said = numbered(self.note);
        !held.is_empty() && !said.is_empty() && held.shared_with(&said.as_mentions()) == 0.0
    }

    /// Whether a value is news: the note does not hold the entry's value too, nor the entry the note's.
    pub fn is_news(&self, held: &Claim, said: &Claim) -> bool {
        !holds_value(self.note, self.entry, held) && !has_value(self.entry, self.note, said)
    }
}

/// Whether `line` puts forward the value of a claim that `source` makes.
pub fn holds_value(line: &Statement, source: &Statement, claim: &Claim) -> bool {
    has_value(line, source, claim) && !gives_up(line, source, claim)
}

fn has_value(line: &Statement, source: &Statement, claim: &Claim) -> bool {
    match claim.measure() {
        Some(value) => line.measures().any(|(_, own)| own.is_comparable(value) && own.agrees_with(value)),
        None => source.value_words(claim).share_in(&line.mentions) > 0.99,
    }
}

/// Whether `line` names the value of a claim that `source` makes as one that no longer holds.
pub fn gives_up(line: &Statement, source: &Statement, claim: &Claim) -> bool {
    line.claims.iter().any(|own| own.is_former && is_same_value(line, own, source, claim))
}

/// Names are the same if one is a part of the other, as "Opus" is of "Claude Opus".
pub fn is_same_value(line: &Statement, own: &Claim, source: &Statement, claim: &Claim) -> bool {
    if let Some((a, b)) = own.measure().zip(claim.measure()) {
        return a.agrees_with(b);
    }
    if own.name().is_none() || claim.name().is_none() {
        return false;
    }
    let a = line.value_words(own);
    let b = source.value_words(claim);
    let is_within = |part: &Words, whole: &Words| !part.telling().is_empty() && part.share_in(&whole.as_mentions()) > 0.99;
    is_within(&a, &b) || is_within(&b, &a)
}
