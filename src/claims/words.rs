//! Weighted words, and the test of whether another line mentions them.
//!
//! A word's weight follows from the word alone, never from how often a workspace has it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Token, TokenKind};
use crate::text::{is_cjk, is_stop, is_vague, terms};

const NAME: f32 = 1.5;
const WORD: f32 = 1.0;
const CHARACTER: f32 = 0.5;
const VAGUE: f32 = 0.3;

/// An English stem, or one or two Chinese characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u64);

impl Term {
    pub(super) fn of(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Self(hasher.finish())
    }
}

#[derive(Clone, Copy, Debug)]
struct Word {
    term: Term,
    weight: f32,
    is_name: bool,
    is_vague: bool,
}

/// What a line or a part of it is about.
#[derive(Clone, Debug, Default)]
pub struct Words(Vec<Word>);

/// All that a line mentions. Chinese is held as characters and pairs, as two lines may be cut into words differently.
#[derive(Clone, Debug, Default)]
pub struct Mentions(Vec<Term>);

fn pairs(chinese: &str) -> Vec<Term> {
    let characters: Vec<char> = chinese.chars().collect();
    characters.windows(2).map(|pair| Term::of(&String::from_iter(pair))).collect()
}

/// The parts of a token such as `self-model`, or the pairs of a long Chinese word, which share its weight.
pub(super) fn of_token(text: &str, is_name: bool) -> Words {
    if text.chars().all(is_cjk) {
        let is_vague = is_vague(text);
        let terms = if text.chars().count() == 1 { vec![Term::of(text)] } else { pairs(text) };
        let whole = match text.chars().count() {
            _ if is_vague => VAGUE,
            1 => CHARACTER,
            2 | 3 => WORD,
            _ => NAME,
        };
        let weight = whole / terms.len() as f32;
        return Words(terms.into_iter().map(|term| Word { term, weight, is_name, is_vague }).collect());
    }
    let parts = terms::words(text);
    let is_compound = parts.len() > 1;
    let word = |part: &str| {
        let stem = terms::stem(part);
        let is_vague = is_vague(&stem) || is_stop(part);
        let weight = match () {
            _ if is_vague => VAGUE,
            _ if part.chars().count() == 1 || part.starts_with(|c: char| c.is_ascii_digit()) => CHARACTER,
            _ if is_name && !is_compound => NAME,
            _ => WORD,
        };
        Word { term: Term::of(&stem), weight, is_name: is_name && !is_vague, is_vague }
    };
    Words(parts.into_iter().map(|(part, _)| word(part)).collect())
}

/// A token such as "phase 2", whose parts mean nothing alone.
pub(super) fn of_numbered(text: &str) -> Words {
    Words(vec![Word { term: Term::of(&text.replace(' ', "")), weight: NAME, is_name: true, is_vague: false }])
}

impl Words {
    /// The words of these tokens that say what is talked about.
    pub fn of<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Self {
        Self::joined(tokens.into_iter().filter(|token| token.is_content()).map(|token| &token.words))
    }

    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut words: Vec<Word> = parts.into_iter().flat_map(|part| &part.0).copied().collect();
        words.sort_by_key(|word| word.term);
        words.dedup_by_key(|word| word.term);
        Self(words)
    }

    pub fn with(&self, other: &Self) -> Self {
        Self::joined([self, other])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn weight(&self) -> f32 {
        self.0.iter().map(|word| word.weight).sum()
    }

    /// Those that could tell one subject from another.
    pub fn telling(&self) -> Self {
        self.filtered(|word| !word.is_vague)
    }

    pub fn names(&self) -> Self {
        self.filtered(|word| word.is_name)
    }

    pub fn found_in(&self, mentions: &Mentions) -> Self {
        self.filtered(|word| mentions.has(word.term))
    }

    pub fn missing_from(&self, mentions: &Mentions) -> Self {
        self.filtered(|word| !mentions.has(word.term))
    }

    /// The weight of the telling words that are mentioned.
    pub fn shared_with(&self, mentions: &Mentions) -> f32 {
        self.0.iter().filter(|word| !word.is_vague && mentions.has(word.term)).map(|word| word.weight).sum()
    }

    /// The share of their weight that is mentioned. It is 0 if there are none.
    pub fn share_in(&self, mentions: &Mentions) -> f32 {
        let found: f32 = self.0.iter().filter(|word| mentions.has(word.term)).map(|word| word.weight).sum();
        found / self.weight().max(f32::EPSILON)
    }

    /// Whether there are some, and all of them are mentioned.
    pub fn are_all_in(&self, mentions: &Mentions) -> bool {
        self.share_in(mentions) > 0.99
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.0.iter().map(|word| word.term)
    }

    pub fn as_mentions(&self) -> Mentions {
        Mentions::sorted(self.terms().collect())
    }

    fn filtered(&self, keep: impl Fn(&Word) -> bool) -> Self {
        Self(self.0.iter().copied().filter(keep).collect())
    }
}

impl Mentions {
    pub fn of(tokens: &[Token]) -> Self {
        let mut terms: Vec<Term> = tokens.iter().flat_map(|token| token.words.terms()).collect();
        let is_chinese = |token: &Token| token.kind != TokenKind::Mark && token.text.chars().all(is_cjk);
        for run in tokens.chunk_by(|a, b| is_chinese(a) && is_chinese(b)).filter(|run| is_chinese(&run[0])) {
            let text: String = run.iter().map(|token| token.text.as_str()).collect();
            terms.extend(pairs(&text));
            terms.extend(text.chars().map(|c| Term::of(c.encode_utf8(&mut [0; 4]))));
        }
        Self::sorted(terms)
    }

    pub fn with(&self, other: &Self) -> Self {
        Self::sorted([&self.0[..], &other.0[..]].concat())
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.0.iter().copied()
    }

    fn has(&self, term: Term) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    fn sorted(mut terms: Vec<Term>) -> Self {
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }
}
