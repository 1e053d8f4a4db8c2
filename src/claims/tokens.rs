//! Cuts a line into words, measures and marks, each with its bytes and the cues that it is part of.

use std::ops::Range;

use super::measures::{self, Measure, MeasureKind};
use super::words::{self, Mentions, Term, Words};
use crate::text::{Cue, Cues, Folded, SPLITTER, base_form, is_cjk, is_stop, pattern};

/// Cues whose words say how a thing stands, and not which thing it is.
const NOT_CONTENT: [Cue; 17] = [
    Cue::Change,
    Cue::Onward,
    Cue::Ended,
    Cue::Negation,
    Cue::Unchanged,
    Cue::Reverted,
    Cue::Addition,
    Cue::Former,
    Cue::Latter,
    Cue::Planned,
    Cue::Waiting,
    Cue::UnderWay,
    Cue::Done,
    Cue::Broken,
    Cue::Working,
    Cue::On,
    Cue::Off,
];

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    /// A capitalised word, an identifier, a code span, or a Latin word in a Chinese line.
    Name,
    /// A noun with the number that tells which one is meant, such as "phase 2".
    Numbered,
    Stop,
    Measure(Measure),
    /// Punctuation, an arrow or an emoji.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Folded. Every arrow is `→`.
    pub text: String,
    /// In the fragment's text.
    pub span: Range<usize>,
    pub cues: Cues,
    pub words: Words,
    is_code: bool,
}

impl Token {
    pub fn is_content(&self) -> bool {
        match &self.kind {
            TokenKind::Word | TokenKind::Name => !self.cues.has_any(&NOT_CONTENT),
            TokenKind::Numbered => true,
            TokenKind::Stop | TokenKind::Measure(_) | TokenKind::Mark => false,
        }
    }

    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Name && self.is_content()
    }

    /// Whether it is an English verb in the past, as reports of work open with.
    pub fn is_past_verb(&self) -> bool {
        let is_irregular = base_form(&self.text) != self.text && !self.text.ends_with('s');
        self.kind == TokenKind::Word && (is_irregular || (self.text.ends_with("ed") && !self.text.ends_with("eed")))
    }

    pub fn is_mark(&self, marks: &str) -> bool {
        self.kind == TokenKind::Mark && marks.contains(&self.text)
    }

    pub fn measure(&self) -> Option<&Measure> {
        if let TokenKind::Measure(measure) = &self.kind { Some(measure) } else { None }
    }

    /// Whether it is spelled as no ordinary word is, so that it can only mean one thing.
    pub fn is_identifier(&self) -> bool {
        self.is_code
            || self.measure().is_some_and(Measure::is_address)
            || (self.is_name() && self.text.contains(['_', '.', '-']))
    }
}

/// A token before it is classed, by its place in the folded text.
struct Piece {
    place: Range<usize>,
    kind: TokenKind,
    is_code: bool,
}

pub fn read(bare: &str) -> Vec<Token> {
    let folded = Folded::new(bare);
    let is_chinese = bare.contains(is_cjk);
    let pieces = cut(&folded.text);
    let cues = cues_of(&folded.text, &pieces);
    let mut tokens: Vec<Token> = Vec::new();
    for (piece, cues) in pieces.into_iter().zip(cues) {
        let span = folded.source(piece.place.clone());
        let text = match &folded.text[piece.place] {
            "->" | "=>" | "⇒" | "➜" => "→",
            text => text,
        };
        let opens_sentence = tokens.last().is_none_or(|last| last.kind == TokenKind::Mark && !last.is_mark(",:→(/+&|"));
        let kind = match piece.kind {
            TokenKind::Word if is_stop(text) => TokenKind::Stop,
            TokenKind::Word if is_name(&bare[span.clone()], opens_sentence, is_chinese) => TokenKind::Name,
            kind => kind,
        };
        let words = match &kind {
            TokenKind::Word | TokenKind::Name => words::of_token(text, kind == TokenKind::Name),
            TokenKind::Numbered => words::of_numbered(text),
            TokenKind::Measure(measure) if measure.kind == MeasureKind::Rhythm => words::of_token(text, false),
            _ => Words::default(),
        };
        tokens.push(Token { kind, text: text.to_owned(), span, cues, words, is_code: piece.is_code });
    }
    tokens
}

fn is_name(written: &str, opens_sentence: bool, is_chinese: bool) -> bool {
    let has_capital = written.chars().skip(usize::from(opens_sentence)).any(char::is_uppercase);
    let is_identifier = written.contains(|c: char| c.is_ascii_digit() || c == '_' || c == '.');
    !written.starts_with(is_cjk) && (has_capital || is_identifier || is_chinese)
}

fn cut(folded: &str) -> Vec<Piece> {
    pattern!(CODE = r"`([^`]+)`");
    let mut pieces = Vec::new();
    let mut from = 0;
    for inner in CODE.captures_iter(folded).filter_map(|code| code.get(1)) {
        cut_prose(folded, from..inner.start() - 1, &mut pieces);
        let whole = measures::find(inner.as_str()).pop().filter(|(_, place)| place.len() == inner.len());
        let kind = whole.map_or(TokenKind::Name, |(measure, _)| TokenKind::Measure(measure));
        pieces.push(Piece { place: inner.range(), is_code: kind == TokenKind::Name, kind });
        from = inner.end() + 1;
    }
    cut_prose(folded, from..folded.len(), &mut pieces);
    pieces
}

fn cut_prose(folded: &str, part: Range<usize>, pieces: &mut Vec<Piece>) {
    let text = &folded[part.clone()];
    let mut fixed: Vec<(TokenKind, Range<usize>)> =
        Cue::Numbered.places(text).map(|place| (TokenKind::Numbered, place)).collect();
    // "Stage 2.5" and "day 10:00" number nothing.
    fixed.retain(|(_, place)| {
        !text[place.end..]
            .strip_prefix(['.', ':', ','])
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    });
    fixed.extend(measures::find(text).into_iter().map(|(measure, place)| (TokenKind::Measure(measure), place)));
    fixed.sort_by_key(|(_, place)| place.start);
    fixed.dedup_by(|(_, inner), (_, outer)| inner.start < outer.end);
    let mut from = part.start;
    for (kind, place) in fixed {
        cut_words(folded, from..part.start + place.start, pieces);
        from = part.start + place.end;
        pieces.push(Piece { place: part.start + place.start..from, kind, is_code: false });
    }
    cut_words(folded, from..part.end, pieces);
}

fn cut_words(folded: &str, part: Range<usize>, pieces: &mut Vec<Piece>) {
    pattern!(PIECE = r"(?<han>\p{Han}+)|(?<word>[\p{L}\p{N}--\p{Han}]+(?:[-_./'][\p{L}\p{N}--\p{Han}]+)*)|[-=]>|\S");
    for found in PIECE.captures_iter(&folded[part.clone()]) {
        let Some(whole) = found.get(0) else { continue };
        let start = part.start + whole.start();
        let mut push = |place: Range<usize>, kind: TokenKind| pieces.push(Piece { place, kind, is_code: false });
        if found.name("han").is_some() {
            // Guessing at unknown words would join a "not" to its verb, as the dictionary does for a few.
            for word in SPLITTER.cut(whole.as_str(), false) {
                let place = start + word.byte_start..start + word.byte_end;
                let is_denial =
                    word.word.starts_with('不') && word.end - word.start == 2 && !Cue::NoDenial.is_in(word.word);
                let verb_start = place.start + if is_denial { '不'.len_utf8() } else { 0 };
                if is_denial {
                    push(place.start..verb_start, TokenKind::Word);
                }
                push(verb_start..place.end, TokenKind::Word);
            }
        } else {
            let kind = if found.name("word").is_some() { TokenKind::Word } else { TokenKind::Mark };
            push(start..start + whole.len(), kind);
        }
    }
}

/// The cues that each piece is part of. A cue inside a name, a code span or a longer word is none.
fn cues_of(folded: &str, pieces: &[Piece]) -> Vec<Cues> {
    let mut cues = vec![Cues::default(); pieces.len()];
    for cue in Cue::candidates(folded) {
        for place in cue.places(folded) {
            let first = pieces.partition_point(|piece| piece.place.end <= place.start);
            let end = pieces.partition_point(|piece| piece.place.start < place.end);
            let touched = &pieces[first..end.max(first)];
            let (Some(opening), Some(closing)) = (touched.first(), touched.last()) else { continue };
            let is_whole = opening.place.start >= place.start && closing.place.end <= place.end;
            let is_chinese_phrase = folded[place].chars().filter(|c| is_cjk(*c)).count() > 1;
            if (is_whole || is_chinese_phrase) && !opening.is_code {
                cues[first..end].iter_mut().for_each(|cues| cues.add(cue));
            }
        }
    }
    cues
}

impl Words {
    /// The words of these tokens that say what is talked about.
    pub fn of<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Self {
        Self::joined(tokens.into_iter().filter(|token| token.is_content()).map(|token| &token.words))
    }
}

impl Mentions {
    pub fn of(tokens: &[Token]) -> Self {
        let mut terms: Vec<Term> = tokens.iter().flat_map(|token| token.words.terms()).collect();
        let is_chinese = |token: &Token| token.kind != TokenKind::Mark && token.text.chars().all(is_cjk);
        for run in tokens.chunk_by(|a, b| is_chinese(a) && is_chinese(b)).filter(|run| is_chinese(&run[0])) {
            let text: String = run.iter().map(|token| token.text.as_str()).collect();
            terms.extend(words::pairs(&text));
            terms.extend(text.chars().map(|c| Term::of(c.encode_utf8(&mut [0; 4]))));
        }
        Self::sorted(terms)
    }
}
