//! Folded text as terms: English stems, and Chinese characters alone and in pairs.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};

use super::lexicon::{base_form, is_stop};
use super::{fold, is_cjk};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A word, a pair of Chinese characters, or a character that stands alone.
    Word,
    /// One character of a longer Chinese run.
    Part,
    /// A function word, or a pair that holds one.
    Stop,
}

/// Calls `emit` with each word and each single Chinese character, and where it stands.
fn split<'a>(folded: &'a str, mut emit: impl FnMut(&'a str, Range<usize>)) {
    let mut start: Option<usize> = None;
    for (at, c) in folded.char_indices().chain([(folded.len(), ' ')]) {
        // `c++` and `c#` are words of their own.
        let is_suffix =
            || matches!(c, '+' | '#') && start.is_some_and(|from| matches!(&folded[from..at], "c" | "c+" | "f"));
        if (c.is_alphanumeric() && !is_cjk(c)) || is_suffix() {
            start.get_or_insert(at);
            continue;
        }
        if let Some(from) = start.take() {
            emit(&folded[from..at], from..at);
        }
        if is_cjk(c) {
            emit(&folded[at..at + c.len_utf8()], at..at + c.len_utf8());
        }
    }
}

/// Words and single Chinese characters in order, with their places.
pub fn words(folded: &str) -> Vec<(&str, Range<usize>)> {
    let mut all = Vec::new();
    split(folded, |word, place| all.push((word, place)));
    all
}

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(base_form(word)).into_owned()
}

/// Calls `emit` with every term of folded text, in order.
pub fn each(folded: &str, mut emit: impl FnMut(&str, Kind)) {
    // Stemming is most of the cost of indexing, and words repeat.
    thread_local!(static STEMS: RefCell<HashMap<String, (String, Kind)>> = RefCell::default());
    let words = words(folded);
    let is_han = |at: usize| words[at].0.starts_with(is_cjk);
    let joins_next =
        |at: usize| at + 1 < words.len() && is_han(at) && is_han(at + 1) && words[at].1.end == words[at + 1].1.start;
    let is_content_pair = |at: usize| joins_next(at) && !is_stop(words[at].0) && !is_stop(words[at + 1].0);
    STEMS.with_borrow_mut(|stems| {
        if stems.len() > 100_000 {
            stems.clear();
        }
        for (at, (word, place)) in words.iter().enumerate() {
            if is_han(at) {
                let in_pair = is_content_pair(at) || (at > 0 && is_content_pair(at - 1));
                emit(
                    word,
                    if is_stop(word) {
                        Kind::Stop
                    } else if in_pair {
                        Kind::Part
                    } else {
                        Kind::Word
                    },
                );
                if joins_next(at) {
                    let pair = &folded[place.start..words[at + 1].1.end];
                    emit(pair, if is_content_pair(at) && !is_stop(pair) { Kind::Word } else { Kind::Stop });
                }
            } else if let Some((stem, kind)) = stems.get(*word) {
                emit(stem, *kind);
            } else {
                let (stem, kind) = (stem(word), if is_stop(word) { Kind::Stop } else { Kind::Word });
                emit(&stem, kind);
                stems.insert((*word).to_owned(), (stem, kind));
            }
        }
    });
}

pub type Terms = BTreeSet<String>;

/// The terms of any text that carry meaning.
pub fn content(text: &str) -> Terms {
    let mut terms = Terms::new();
    each(&fold(text), |term, kind| {
        if kind == Kind::Word {
            terms.insert(term.to_owned());
        }
    });
    terms
}

/// The share of `part` that `whole` also has.
pub fn coverage(part: &Terms, whole: &Terms) -> f32 {
    part.iter().filter(|term| whole.contains(*term)).count() as f32 / part.len().max(1) as f32
}

/// The smaller of the two coverages: 1 only when both say the same.
pub fn likeness(a: &Terms, b: &Terms) -> f32 {
    coverage(a, b).min(coverage(b, a))
}

/// The text's words alone, so that copies which differ in case, script or punctuation are equal.
pub fn wording(text: &str) -> String {
    words(&fold(text)).into_iter().map(|(word, _)| word).collect::<Vec<_>>().join(" ")
}

/// Where `name` stands in `folded` as a whole word. Both are folded.
pub fn find_word(folded: &str, name: &str) -> Option<Range<usize>> {
    let is_latin = |c: char| c.is_alphanumeric() && !is_cjk(c);
    let mut places = folded.match_indices(name).map(|(at, _)| at..at + name.len()).filter(|_| !name.is_empty());
    places.find(|place| {
        let joins_left = folded[..place.start].ends_with(is_latin) && name.starts_with(is_latin);
        let joins_right = folded[place.end..].starts_with(is_latin) && name.ends_with(is_latin);
        !joins_left && !joins_right
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_stems_and_chinese_pairs() {
        let terms: Vec<_> = content("She bought the C++ books 貓的名字").into_iter().collect();
        assert_eq!(terms, ["book", "buy", "c++", "名字", "猫"]);
    }

    #[test]
    fn a_latin_name_ends_at_chinese_but_not_inside_a_word() {
        assert_eq!(find_word("用go写", "go"), Some(3..5));
        assert_eq!(find_word("google", "go"), None);
    }
}
