//! The claims whose value is a stage: planned, waiting, under way, done, dropped, broken or working.

use std::ops::Range;

use super::claim::{Claim, Mode, Stage, Value};
use super::clauses::Clause;
use super::markup;
use super::measures::MeasureKind;
use super::tokens::{Token, TokenKind};
use super::words::Words;
use crate::text::Cue;
use crate::workspace::{Fragment, Shape};

/// In the order in which they win within one clause: "fixed the broken link" is done.
const WORDS: [(Cue, Stage); 7] = [
    (Cue::Waiting, Stage::Waiting),
    (Cue::Planned, Stage::Planned),
    (Cue::UnderWay, Stage::UnderWay),
    (Cue::Ended, Stage::Dropped),
    (Cue::Done, Stage::Done),
    (Cue::Broken, Stage::Broken),
    (Cue::Working, Stage::Working),
];

const MARKS: [(&str, Stage); 4] =
    [("✅✔☑✓", Stage::Done), ("⏳⏸⌛", Stage::Waiting), ("🔄🚧", Stage::UnderWay), ("❌", Stage::Broken)];

/// The specificity from which a label names a piece of work by itself.
const NAMES_THE_WORK: f32 = 2.5;

/// `setting` is the stage that a heading or a parent item gives to the lines under it.
pub fn claims(fragment: &Fragment, tokens: &[Token], clauses: &[Clause], setting: Option<Stage>) -> Vec<Claim> {
    let Some(first) = clauses.iter().find(|clause| !clause.words.is_empty()).or(clauses.first()) else {
        return Vec::new();
    };
    let mut claims = Vec::new();
    let mut earlier_words = Words::default();
    for clause in clauses {
        let own = &tokens[clause.tokens.clone()];
        if let Some((stage, span)) = in_words(own) {
            let words = subject_words(own);
            // "Domain transfer: waiting for the code" and "Import (done)" are about what came before.
            let is_predicate =
                words.telling().is_empty() || (stage.is_open() && span.start == own[0].span.start) || clause.is_aside;
            let before =
                if clause.column.is_empty() { earlier_words.with(&clause.label) } else { clause.label.clone() };
            let subject = if is_predicate && !before.is_empty() { before } else { words };
            claims.push(claim(subject, stage, span, clause));
        }
        if !clause.words.is_empty() && !clause.is_aside {
            earlier_words = subject_words(own);
        }
    }
    let subject = || {
        // "Phase 2: stock import" and "Cron jobs: weekly report" name the work after the label.
        let own = subject_words(&tokens[first.tokens.clone()]);
        let detail = clauses.iter().find(|clause| clause.tokens.start > first.tokens.start && !clause.is_aside);
        let detail =
            detail.filter(|_| first.is_label && own.specificity() < NAMES_THE_WORK && fragment.shape != Shape::Row);
        detail.map_or_else(|| own.clone(), |detail| own.with(&subject_words(&tokens[detail.tokens.clone()])))
    };
    // "Owner: Ada" under a piece of work is no work of its own.
    let is_detail = fragment.parent.is_some() && clauses[0].is_label;
    let box_stage = fragment.is_ticked.map(|is_ticked| if is_ticked { Stage::Done } else { Stage::Planned });
    if let Some((stage, span)) = box_stage.zip(markup::checkbox(fragment)).or_else(|| in_marks(fragment, tokens)) {
        // A box or a mark speaks for the whole line, so words that say the opposite are about a detail.
        claims.retain(|claim| {
            claim.stage().is_some_and(|worded| worded.is_open() == stage.is_open() || worded.is_open())
        });
        let mode = if fragment.is_ticked == Some(true) { Mode::State } else { first.mode };
        claims.insert(0, Claim { mode, ..claim(subject(), stage, span, first) });
    } else if let Some(stage) = setting.filter(|_| fragment.shape == Shape::Item && !is_detail) {
        let is_settled = claims.iter().any(|claim| claim.stage().is_some_and(|stage| !stage.is_open()));
        claims.extend((!is_settled).then(|| claim(subject(), stage, 0..0, first)));
    }
    claims
}

/// Without verbs such as "fix" and "build", nor what the work is for, which a report of the result need not repeat.
fn subject_words(own: &[Token]) -> Words {
    let words = |tokens: &[Token]| Words::of(tokens.iter().filter(|token| !token.cues.has(Cue::TaskVerb)));
    let head = own.iter().position(|token| token.text == "for").map(|purpose| words(&own[..purpose]));
    head.filter(|head| head.telling().specificity() >= NAMES_THE_WORK).unwrap_or_else(|| words(own))
}

fn claim(subject: Words, stage: Stage, span: Range<usize>, clause: &Clause) -> Claim {
    Claim {
        subject,
        attribute: Words::default(),
        value: Value::Stage(stage),
        span,
        is_former: false,
        is_change: !stage.is_open(),
        mode: clause.mode,
        cues: clause.cues,
    }
}

fn in_words(own: &[Token]) -> Option<(Stage, Range<usize>)> {
    let (cue, stage) = WORDS.into_iter().find(|(cue, _)| own.iter().any(|token| token.cues.has(*cue)))?;
    let start = own.iter().position(|token| token.cues.has(cue))?;
    let length = own[start..].iter().take_while(|token| token.cues.has(cue)).count();
    let is_denied = own[..start].iter().any(|token| token.cues.has(Cue::Negation));
    let has_percentage =
        own.iter().filter_map(Token::measure).any(|value| value.kind == MeasureKind::Percent && value.norm != "100");
    let is_partly =
        own.iter().any(|token| token.cues.has(Cue::Partly)) || (has_percentage && own.len() <= start + length + 1);
    let stage = match stage {
        Stage::Done if is_partly && !is_denied => Stage::UnderWay,
        // "Ended at 09:50" and "dropped by 100" tell of a time and an amount.
        Stage::Dropped if has_reading(&own[start + length..]) => return None,
        _ if !is_denied => stage,
        Stage::Done => Stage::Waiting,
        Stage::Working => Stage::Broken,
        _ => return None,
    };
    Some((stage, own[start].span.start..own[start + length - 1].span.end))
}

/// Whether the tokens open with a small word and an amount or a time of day.
pub fn has_reading(tokens: &[Token]) -> bool {
    let [word, value, ..] = tokens else { return false };
    word.kind == TokenKind::Stop
        && value.measure().is_some_and(|value| value.kind != MeasureKind::Date && !value.is_address())
}

fn in_marks(fragment: &Fragment, tokens: &[Token]) -> Option<(Stage, Range<usize>)> {
    let mut marked = tokens.iter().filter_map(|token| {
        let (_, stage) = MARKS.into_iter().find(|(marks, _)| token.is_mark(marks))?;
        Some((stage, token.span.clone()))
    });
    let (stage, span) = marked.next()?;
    // A heading's emoji is mostly an ornament, and a line with several marks is about several things.
    let is_ornament = matches!(fragment.shape, Shape::Heading(_)) && stage != Stage::Done;
    (!is_ornament && marked.all(|(other, _)| other == stage)).then_some((stage, span))
}
