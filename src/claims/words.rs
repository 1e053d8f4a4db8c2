//! Weighted words, and the test of whether another line mentions them.
//!
//! A word's specificity follows from the word alone, never from how often a workspace has it.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::text::{is_cjk, is_stop, is_vague, stem, terms};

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
    specificity: f32,
    is_name: bool,
    is_vague: bool,
}

/// What a line or a part of it is about.
#[derive(Clone, Debug, Default)]
pub struct Words(Vec<Word>);

/// All that a line mentions. Chinese is held as characters and pairs, as two lines may be cut into words differently.
#[derive(Clone, Debug, Default)]
pub struct Mentions(Vec<Term>);

pub(super) fn pairs(chinese: &str) -> Vec<Term> {
    let characters: Vec<char> = chinese.chars().collect();
    characters.windows(2).map(|pair| Term::of(&String::from_iter(pair))).collect()
}

/// The parts of a token such as `self-model`, or the pairs of a long Chinese word, which share its specificity.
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
        let specificity = whole / terms.len() as f32;
        return Words(terms.into_iter().map(|term| Word { term, specificity, is_name, is_vague }).collect());
    }
    let parts = terms::words(text);
    let is_compound = parts.len() > 1;
    let word = |part: &str| {
        let stem = stem(part);
        let is_vague = is_vague(&stem) || is_stop(part);
        let specificity = if is_vague {
            VAGUE
        } else if part.chars().count() == 1 || part.starts_with(|c: char| c.is_ascii_digit()) {
            CHARACTER
        } else if is_name && !is_compound {
            NAME
        } else {
            WORD
        };
        Word { term: Term::of(&stem), specificity, is_name: is_name && !is_vague, is_vague }
    };
    Words(parts.into_iter().map(|part| word(part.text)).collect())
}

/// A token such as "phase 2", whose parts mean nothing alone.
pub(super) fn of_numbered(text: &str) -> Words {
    Words(vec![Word { term: Term::of(&text.replace(' ', "")), specificity: NAME, is_name: true, is_vague: false }])
}

impl Words {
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

    pub fn specificity(&self) -> f32 {
        self.0.iter().map(|word| word.specificity).sum()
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

    /// The specificity of the telling words that are mentioned.
    pub fn shared_with(&self, mentions: &Mentions) -> f32 {
        self.0.iter().filter(|word| !word.is_vague && mentions.has(word.term)).map(|word| word.specificity).sum()
    }

    /// The share of their specificity that is mentioned. It is 0 if there are none.
    pub fn share_in(&self, mentions: &Mentions) -> f32 {
        let found: f32 = self.0.iter().filter(|word| mentions.has(word.term)).map(|word| word.specificity).sum();
        found / self.specificity().max(f32::EPSILON)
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
    pub fn with(&self, other: &Self) -> Self {
        Self::sorted([&self.0[..], &other.0[..]].concat())
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.0.iter().copied()
    }

    fn has(&self, term: Term) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    pub(super) fn sorted(mut terms: Vec<Term>) -> Self {
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }
}
