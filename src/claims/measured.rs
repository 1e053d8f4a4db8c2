//! The claims whose value is a measure: an amount, a time, a version or an address.

use std::ops::Range;

use super::claim::{Claim, Value};
use super::clauses::Clause;
use super::measures::{Measure, MeasureKind};
use super::tokens::{Token, TokenKind};
use super::words::Words;
use crate::text::Cue;

/// The most words that name what a number counts, as in "3 nightly backup jobs".
const LONGEST_NOUN: usize = 3;

pub fn claims(tokens: &[Token], clauses: &[Clause]) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    let mut earlier_words = Words::default();
    for clause in clauses {
        let own = &tokens[clause.tokens.clone()];
        for (at, token) in own.iter().enumerate() {
            let Some(measure) = token.measure() else { continue };
            let numbers_its_row = !clause.column.is_empty() && clause.tokens.start <= 1 && own.len() == 1;
            if is_a_difference(&own[..at], measure) || (numbers_its_row && measure.kind == MeasureKind::Number) {
                continue;
            }
            let counted =
                if matches!(measure.kind, MeasureKind::Number) { noun_after(&own[at + 1..]) } else { Words::default() };
            let opening = Words::of(&own[..at]);
            let subject = if opening.is_empty() { implied_subject(clause, &earlier_words) } else { opening };
            claims.push(Claim {
                subject: subject.with(&clause.label),
                attribute: counted.with(&clause.column),
                ..claim(own, at..at + 1, Value::Measure(measure.clone()), clause)
            });
        }
        if !clause.words.is_empty() && !clause.is_aside {
            earlier_words = clause.words.clone();
        }
    }
    claims
}

/// "Rose by $50" does not say what it rose to.
fn is_a_difference(before: &[Token], measure: &Measure) -> bool {
    let is_an_amount = !matches!(
        measure.kind,
        MeasureKind::Date | MeasureKind::Time | MeasureKind::Weekday | MeasureKind::Rhythm | MeasureKind::Version
    );
    let last = before.iter().rfind(|token| token.text != "了");
    // In Chinese, one word may hold both the verb and its "to".
    let is_a_step = |token: &Token| token.cues.has(Cue::Step) && (token.text == "by" || !token.cues.has(Cue::Latter));
    is_an_amount && !measure.is_address() && last.is_some_and(is_a_step)
}

fn noun_after(rest: &[Token]) -> Words {
    let is_part = |token: &&Token| token.is_content() || (token.kind == TokenKind::Stop && token.text == "个");
    Words::of(rest.iter().take_while(is_part).take(LONGEST_NOUN))
}

/// A claim with no subject yet, whose value is these tokens of a clause.
pub(super) fn claim(own: &[Token], value_at: Range<usize>, value: Value, clause: &Clause) -> Claim {
    let is_filler = |token: &&Token| ["the", "a", "an", "了", "\"", "“", "”", "~"].contains(&token.text.as_str());
    let before = own[..value_at.start].iter().rfind(|token| !is_filler(token));
    let after = own[value_at.end..].iter().find(|token| !is_filler(token));
    let follows = |cue: Cue| before.is_some_and(|token| token.cues.has(cue));
    let has_arrow = |token: Option<&Token>| token.is_some_and(|token| token.is_mark("→"));
    let is_measure = matches!(value, Value::Measure(_));
    let states_change = clause.cues.has(Cue::Change);

    // "From 9:00" alone says when something starts.
    let last_turn = own[..value_at.start].iter().rfind(|token| token.cues.has_any(&[Cue::From, Cue::Latter]));
    let turns_after = own[value_at.end..].iter().any(|token| token.cues.has(Cue::Latter));
    let is_left =
        states_change && last_turn.is_some_and(|turn| turn.cues.has(Cue::From)) && (turns_after || follows(Cue::From));
    let is_former = is_left || has_arrow(after) || follows(Cue::Former);
    let has_turned = last_turn.is_some_and(|turn| turn.cues.has(Cue::Latter));
    // "Model 3 → Model 4" repeats the name before the value.
    let follows_arrow = own[..value_at.start].iter().rev().take(2).any(|token| token.is_mark("→")) && is_measure;
    let is_change = has_arrow(before) || follows_arrow || (states_change && has_turned) || clause.cues.has(Cue::Onward);
    Claim {
        subject: Words::default(),
        attribute: Words::default(),
        value,
        span: own[value_at.start].span.start..own[value_at.end - 1].span.end,
        is_former,
        is_change: is_change && !is_former,
        mode: clause.mode,
        cues: clause.cues,
    }
}

/// What a measure that opens its clause belongs to, beside the clause's label.
fn implied_subject(clause: &Clause, earlier_words: &Words) -> Words {
    if clause.is_aside {
        return earlier_words.clone();
    }
    if !clause.label.is_empty() {
        return Words::default();
    }
    if clause.words.is_empty() { earlier_words.clone() } else { clause.words.clone() }
}
