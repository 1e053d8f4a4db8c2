//! Cuts Chinese into words, by jieba's dictionary.

use std::sync::LazyLock;

use jieba_rs::Jieba;

static SPLITTER: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// What the dictionary says that a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordClass {
    /// The name of a person, a firm or a place.
    Name,
    Noun,
    /// A verb or an adjective.
    Other,
    /// A pronoun, a particle, an adverb, a measure word or the like.
    Function,
}

#[derive(Clone, Copy, Debug)]
pub struct ChineseWord<'t> {
    pub text: &'t str,
    pub class: WordClass,
}

/// The Chinese words of folded text, in order. Characters that make no known word stand alone.
pub fn chinese_words(folded: &str) -> Vec<ChineseWord<'_>> {
    if !folded.contains(super::is_han) {
        return Vec::new();
    }
    let tagged = SPLITTER.tag(folded, false).into_iter().filter(|word| word.word.chars().all(super::is_han));
    tagged.map(|word| ChineseWord { text: word.word, class: class_of(word.tag) }).collect()
}

fn class_of(tag: &str) -> WordClass {
    match tag {
        "nr" | "nrt" | "nrfg" | "ns" | "nt" | "nz" => WordClass::Name,
        "vn" | "j" | "l" | "eng" | "x" => WordClass::Noun,
        _ if tag.starts_with('n') => WordClass::Noun,
        _ if tag.starts_with(['r', 'u', 'y', 'p', 'c', 'd', 'm', 'q', 'e', 'o', 'f']) => WordClass::Function,
        _ => WordClass::Other,
    }
}
