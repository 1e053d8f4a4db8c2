//! Groups a line's tokens into clauses, each with the label that it stands under and the way in which it holds.

use std::ops::Range;

use super::claim::Mode;
use super::tokens::{Token, TokenKind};
use super::words::Words;
use crate::text::{Cue, Cues};

/// More tokens than this before a colon are a sentence, not a label.
const LONGEST_LABEL: usize = 12;

#[derive(Clone, Debug)]
pub struct Clause {
    /// Positions in the line's tokens.
    pub tokens: Range<usize>,
    /// The words before the colon that governs it, or its row's first cell.
    pub label: Words,
    /// The name of its column, in a row.
    pub column: Words,
    pub words: Words,
    pub cues: Cues,
    pub mode: Mode,
    /// It is the label of the clauses after it.
    pub is_label: bool,
    /// It stands in brackets.
    pub is_aside: bool,
    pub sentence: usize,
}

impl Clause {
    /// Whether it denies or forbids. Two denials cancel out, as in "never without asking".
    pub fn is_negative(&self, tokens: &[Token]) -> bool {
        let denies = |token: &Token| token.cues.has_any(&[Cue::Negation, Cue::Off, Cue::Ended]);
        let denials = tokens[self.tokens.clone()].chunk_by(|a, b| denies(a) == denies(b)).filter(|run| denies(&run[0]));
        denials.count() % 2 == 1
    }

    /// Its bytes in the fragment's text.
    pub fn span(&self, tokens: &[Token]) -> Range<usize> {
        tokens[self.tokens.start].span.start..tokens[self.tokens.end - 1].span.end
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Break {
    Sentence,
    Cell,
    Label,
    Clause,
}

/// Whether a token ends the clause that `before` makes up.
fn break_at(token: &Token, before: &[Token]) -> Option<Break> {
    let is_complete = || {
        before
            .iter()
            .any(|token| token.measure().is_some() || token.cues.has_any(&[Cue::Change, Cue::Ended, Cue::Done]))
    };
    if token.is_mark("|") {
        return Some(Break::Cell);
    }
    if token.is_mark(".;!?。") {
        return Some(Break::Sentence);
    }
    if token.is_mark(":—–-=") {
        return Some(Break::Label);
    }
    let joins_clauses = token.cues.has(Cue::Conjunction) || (token.text == "and" && is_complete());
    (token.is_mark(",()[]【】") || joins_clauses).then_some(Break::Clause)
}

/// `columns` has the words of each column's name, if the line is a row. `setting` is the mode that its headings give.
pub fn split(tokens: &[Token], columns: &[Words], setting: Mode) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut start = 0;
    let mut sentence = 0;
    let mut cell = 0;
    let mut is_aside = false;
    let mut label = Words::default();
    for at in 0..=tokens.len() {
        let ending = tokens.get(at).map_or(Some(Break::Sentence), |token| break_at(token, &tokens[start..at]));
        // A colon or a dash in a cell is part of its words.
        let Some(ending) = ending.filter(|ending| *ending != Break::Label || columns.is_empty()) else { continue };
        if start < at {
            let own = &tokens[start..at];
            clauses.push(Clause {
                tokens: start..at,
                label: label.clone(),
                column: columns.get(cell).cloned().unwrap_or_default(),
                words: Words::of(own),
                cues: own.iter().map(|token| token.cues).collect(),
                mode: setting,
                is_label: false,
                is_aside,
                sentence,
            });
        }
        let is_first_cell = ending == Break::Cell && label.is_empty() && !columns.is_empty();
        let is_colon = tokens.get(at).is_some_and(|token| token.is_mark(":"));
        let opens_line = label.is_empty() && sentence == 0;
        let ends_label = ending == Break::Label && columns.is_empty() && !is_aside && (is_colon || opens_line);
        if (is_first_cell || ends_label) && at + 1 < tokens.len() {
            label = take_label(&mut clauses, sentence).unwrap_or(label);
        }
        is_aside = tokens.get(at).is_some_and(|token| token.is_mark("(") || (is_aside && !token.is_mark(")")));
        cell += usize::from(ending == Break::Cell && at > 0);
        sentence += usize::from(matches!(ending, Break::Sentence | Break::Cell));
        start = at + 1;
    }
    set_modes(&mut clauses, tokens);
    clauses
}

/// Makes a label of the last clause and the brackets after it, and returns its words.
fn take_label(clauses: &mut [Clause], sentence: usize) -> Option<Words> {
    let last =
        clauses.iter_mut().rev().take_while(|clause| clause.sentence == sentence).find(|clause| !clause.is_aside)?;
    last.is_label = last.tokens.len() <= LONGEST_LABEL && !last.words.is_empty();
    last.is_label.then(|| last.words.clone())
}

/// "Before: 19 a day" and "Example: …" do not say how things are.
fn is_labelled_as_past(first: &Clause, tokens: &[Token]) -> bool {
    let has_colon = tokens.get(first.tokens.end).is_some_and(|next| next.is_mark(":"));
    has_colon
        && tokens[first.tokens.clone()]
            .iter()
            .all(|token| token.cues.has(Cue::PastLabel) || token.kind == TokenKind::Mark)
}

/// A plan or a report colours the rest of its sentence, and a question or a "for today" all of it.
fn set_modes(clauses: &mut [Clause], tokens: &[Token]) {
    for sentence in clauses.chunk_by_mut(|a, b| a.sentence == b.sentence) {
        let ending = sentence.last().and_then(|last| tokens.get(last.tokens.end));
        let has = |cue: Cue| sentence.iter().any(|clause| clause.cues.has(cue));
        let is_question = ending.is_some_and(|token| token.is_mark("?")) || has(Cue::Question);
        let mut mode = if is_question || has(Cue::Undecided) {
            Mode::Plan
        } else if has(Cue::Once) || is_labelled_as_past(&sentence[0], tokens) {
            Mode::Event
        } else {
            sentence[0].mode
        };
        for clause in sentence {
            if clause.cues.has(Cue::Plan) {
                mode = Mode::Plan;
            } else if clause.cues.has(Cue::Reported) {
                mode = Mode::Quotation;
            }
            let own = &tokens[clause.tokens.clone()];
            let is_quoted =
                own[0].is_mark("\"“「") && own[own.len() - 1].kind == TokenKind::Mark && !clause.cues.has(Cue::Onward);
            clause.mode = match mode {
                Mode::State if clause.cues.has(Cue::Past) => Mode::Event,
                Mode::State if is_quoted && clause.label.is_empty() => Mode::Quotation,
                mode => mode,
            };
        }
    }
}
