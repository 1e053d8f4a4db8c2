//! Folded text as terms: English stems, and Chinese characters, kana and Korean syllables alone and in pairs.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::fold::{Folded, fold};
use super::lexicon::{is_filler, is_stop, is_vague, stem};
use super::script::{is_cjk, is_jamo, opens_syllable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    /// A word, a pair of Chinese characters, or a character that stands alone.
    Word,
    /// One character of a longer Chinese run.
    Part,
    /// A function word, or a pair that holds one.
    Stop,
}

/// A word or a single Chinese character.
#[derive(Clone, Debug)]
pub struct Word<'t> {
    pub text: &'t str,
    pub place: Range<usize>,
}

impl Word<'_> {
    fn is_a_character(&self) -> bool {
        is_of_characters(self.text)
    }
}

/// Whether a term is a character or a pair of them, and no stem.
pub fn is_of_characters(term: &str) -> bool {
    term.starts_with(|c| is_cjk(c) || is_jamo(c))
}

/// Korean joins its endings to a word, so there each syllable counts as a Chinese character does.
fn with_syllables_apart<'t>(folded: &'t str, words: Vec<Word<'t>>) -> Vec<Word<'t>> {
    if !folded.contains(is_jamo) {
        return words;
    }
    let mut parts = Vec::new();
    for word in words {
        let is_edge = |at: &usize| {
            let (before, after) = folded.split_at(*at);
            after.starts_with(opens_syllable) || (before.ends_with(is_jamo) && !after.starts_with(is_jamo))
        };
        let inner = word.text.char_indices().skip(1).map(|(at, _)| word.place.start + at).filter(is_edge);
        let edges: Vec<usize> = [word.place.start].into_iter().chain(inner).chain([word.place.end]).collect();
        parts.extend(edges.windows(2).map(|edge| Word { text: &folded[edge[0]..edge[1]], place: edge[0]..edge[1] }));
    }
    parts
}

/// The words of folded text, in order.
pub fn words(folded: &str) -> Vec<Word<'_>> {
    let word_at = |place: Range<usize>| Word { text: &folded[place.clone()], place };
    let mut found = Vec::with_capacity(folded.len() / 3);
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
            found.push(word_at(from..at));
        }
        if is_cjk(c) {
            found.push(word_at(at..at + c.len_utf8()));
        }
    }
    found
}

/// The stems and single Chinese characters of folded text, in order and without function words.
pub fn stems(folded: &str) -> impl Iterator<Item = String> {
    words(folded).into_iter().filter(|word| !is_stop(word.text)).map(|word| stem(word.text))
}

/// Calls `emit` with every term of folded text, in order.
pub fn for_each_term(folded: &str, mut emit: impl FnMut(&str, TermKind)) {
    let words = with_syllables_apart(folded, words(folded));
    for (at, word) in words.iter().enumerate() {
        if word.is_a_character() {
            emit_character(folded, &words, at, &mut emit);
        } else {
            emit_stem(word.text, &mut emit);
        }
    }
}

/// The unbroken runs of Chinese characters, kana and Korean syllables in folded text.
pub fn character_runs(folded: &str) -> Vec<Vec<&str>> {
    let mut characters = with_syllables_apart(folded, words(folded));
    characters.retain(Word::is_a_character);
    let runs = characters.chunk_by(|a, b| a.place.end == b.place.start);
    runs.map(|run| run.iter().map(|character| character.text).collect()).collect()
}

/// Emits a character, and the pair that it opens.
fn emit_character(folded: &str, words: &[Word], at: usize, emit: &mut impl FnMut(&str, TermKind)) {
    let pair_at = |at: usize| {
        let [first, second] = words.get(at..at + 2)? else { return None };
        let are_joined = first.is_a_character() && second.is_a_character() && first.place.end == second.place.start;
        are_joined.then(|| &folded[first.place.start..second.place.end])
    };
    let opens_content_pair =
        |at: usize| pair_at(at).is_some() && !is_stop(words[at].text) && !is_stop(words[at + 1].text);
    let character = words[at].text;
    if is_stop(character) {
        emit(character, TermKind::Stop);
    } else if opens_content_pair(at) || (at > 0 && opens_content_pair(at - 1)) {
        emit(character, TermKind::Part);
    } else {
        emit(character, TermKind::Word);
    }
    if let Some(pair) = pair_at(at) {
        emit(pair, if opens_content_pair(at) && !is_stop(pair) { TermKind::Word } else { TermKind::Stop });
    }
}

/// Stemming is most of the cost of indexing, and words repeat, so the stems are kept.
fn emit_stem(word: &str, emit: &mut impl FnMut(&str, TermKind)) {
    thread_local!(static STEMS: RefCell<FxHashMap<String, (String, TermKind)>> = RefCell::default());
    STEMS.with_borrow_mut(|stems| {
        if let Some((stem, kind)) = stems.get(word) {
            return emit(stem, *kind);
        }
        if stems.len() > 100_000 {
            stems.clear();
        }
        let stem = stem(word);
        let kind = if is_stop(word) { TermKind::Stop } else { TermKind::Word };
        emit(&stem, kind);
        stems.insert(word.to_owned(), (stem, kind));
    });
}

pub type Terms = BTreeSet<String>;

/// The terms of any text that carry meaning.
pub fn content(text: &str) -> Terms {
    let mut terms = Terms::new();
    for_each_term(&fold(text), |term, kind| {
        if kind == TermKind::Word {
            terms.insert(term.to_owned());
        }
    });
    terms
}

/// Those of them that could tell one subject from another. Numbers cannot.
pub fn telling(text: &str) -> Terms {
    let mut terms = content(text);
    terms.retain(|term| !is_vague(term) && !is_filler(term) && term.contains(char::is_alphabetic));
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
pub fn words_only(text: &str) -> String {
    words(&fold(text)).into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
}

/// A term as a text spells it.
pub fn as_written(term: &str, text: &str) -> String {
    let folded = Folded::new(text);
    let place = if is_of_characters(term) {
        find_word(&folded.text, term)
    } else {
        words(&folded.text).into_iter().find(|word| stem(word.text) == term).map(|word| word.place)
    };
    place.map_or(term, |place| &text[folded.source(place)]).to_owned()
}

/// Where `name` stands in `folded` as a whole word. Both are folded.
pub fn find_word(folded: &str, name: &str) -> Option<Range<usize>> {
    let is_latin = |c: char| c.is_alphanumeric() && !is_cjk(c) && !is_jamo(c);
    let mut places = folded.match_indices(name).map(|(at, _)| at..at + name.len()).filter(|_| !name.is_empty());
    places.find(|place| {
        let joins_left = folded[..place.start].ends_with(is_latin) && name.starts_with(is_latin);
        let joins_right = folded[place.end..].starts_with(is_latin) && name.ends_with(is_latin);
        let ends_in_a_syllable = folded[place.end..].starts_with(|c| is_jamo(c) && !opens_syllable(c));
        !joins_left && !joins_right && !ends_in_a_syllable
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
