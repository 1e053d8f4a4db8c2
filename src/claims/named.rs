//! The claims whose value is a name: the tool, person or place that fills a slot.

use std::ops::Range;

use super::claim::{Claim, Value};
use super::clauses::Clause;
use super::measured::claim;
use super::tokens::{Token, TokenKind};
use super::words::Words;
use crate::text::Cue;

/// The most ordinary words that pass for a name, where their place says that they are a value.
const LONGEST_PLAIN_NAME: usize = 3;

pub fn claims(tokens: &[Token], clauses: &[Clause]) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut follows_label = false;
    for clause in clauses {
        let own = &tokens[clause.tokens.clone()];
        let places = name_places(own, follows_label || !clause.column.is_empty() && !clause.is_label);
        for place in &places {
            let name: Vec<&str> = own[place.clone()].iter().map(|token| token.text.as_str()).collect();
            let mut found = claim(own, place.clone(), Value::Name(name.join(" ")), clause);
            // The subject is all that is not this value, nor the one that it replaces or is replaced by.
            let is_value = |at: &usize| {
                let is_other_side = |other: &Range<usize>| {
                    let other = claim(own, other.clone(), Value::Name(String::new()), clause);
                    other.is_former || (found.is_former && other.is_change)
                };
                place.contains(at) || places.iter().any(|other| other.contains(at) && is_other_side(other))
            };
            let rest = (0..own.len()).filter(|at| !is_value(at)).map(|at| &own[at]);
            found.subject = Words::of(rest).with(&clause.label);
            found.attribute = clause.column.clone();
            claims.push(found);
        }
        follows_label = clause.is_label || (follows_label && clause.is_aside);
    }
    claims
}

/// The runs of tokens that are names. `is_value` says that the clause is a label's value or a cell.
fn name_places(own: &[Token], is_value: bool) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    let mut at = 0;
    while at < own.len() {
        let plain =
            own[at..].iter().take_while(|token| token.is_content() && token.kind != TokenKind::Numbered).count();
        let names = own[at..].iter().take_while(|token| token.is_name()).count();
        let before = own[..at].last();
        let is_turn = |token: &Token| token.is_mark("→") || token.cues.has_any(&[Cue::From, Cue::Former, Cue::Latter]);
        let has_change = own.iter().any(|token| token.is_mark("→") || token.cues.has_any(&[Cue::Change, Cue::Former]));
        let is_whole_value = is_value && at == 0 && own.get(plain).is_none_or(|next| next.is_mark("→"));
        let is_in_slot = is_whole_value || (has_change && before.is_some_and(is_turn));
        let is_plain_name =
            is_in_slot && plain <= LONGEST_PLAIN_NAME && !own[at..at + plain].iter().any(Token::is_name);
        let length = if names == 0 && is_plain_name { plain } else { names };
        places.extend((length > 0).then_some(at..at + length));
        at += length.max(1);
    }
    places
}
