//! Picks out whatever is written like a name. Most of it is none, which the tally shows.

use std::ops::Range;

use super::texts::Text;
use crate::markdown;
use crate::text::{
    ChineseWord, Cue, WordClass, chinese_words, dates, fold, is_filler, is_han, is_public_name, is_stop, is_vague,
    pattern, stem,
};

const MAX_BYTES: usize = 60;
/// A Chinese name of a thing has at most so many characters before its noun.
const MAX_CHARS_BEFORE: usize = 6;

/// The spellings in a text that may be names.
pub fn candidates_in<'t>(text: &'t Text) -> Vec<&'t str> {
    let mut found = latin_names(&text.written);
    found.extend(chinese_names(text));
    found.extend(labelled_name(text));
    found.extend(handles(&text.written));
    found.extend(chinese_title(text));
    found.extend(markdown::wiki_links(&text.line.citation.text));
    found.extend(text.line.labels.entity.as_deref());
    found.retain(|name| name.len() <= MAX_BYTES && name.chars().count() > 1 && name.contains(char::is_alphabetic));
    found
}

/// Whether a word cannot open or close a name.
fn is_no_name(word: &str) -> bool {
    let word = fold(word);
    let is_calendar = dates::month_number(&word).is_some() || word.trim_end_matches('s').ends_with("day");
    let is_a_version = word.trim_start_matches(['v', 'p']).starts_with(|c: char| c.is_ascii_digit());
    is_stop(&word) || is_calendar || is_a_version || is_filler(&stem(&word))
}

/// Runs of capitalised words, their parts, and identifiers such as `shop-api` and `web01`.
fn latin_names(text: &str) -> Vec<&str> {
    pattern!(RUN = r"\b\p{Lu}[\p{Latin}\d]*(?:[ -]\p{Lu}[\p{Latin}\d]*)*");
    pattern!(IDENTIFIER = r"\b[A-Za-z][A-Za-z\d]+(?:-[A-Za-z\d]+){0,3}\b");
    let mut found = Vec::new();
    for run in RUN.find_iter(text).map(|run| run.as_str()) {
        let ends = run.match_indices(' ').map(|(at, _)| at).chain([run.len()]);
        let words: Vec<(usize, usize)> =
            ends.scan(0, |start, end| Some((std::mem::replace(start, end + 1), end))).collect();
        // A long title may hold any word, as "Sunday Night Digest" does.
        found.extend((words.len() == 3 && !run.split(' ').any(|word| is_stop(&fold(word)))).then_some(run));
        for stretch in words.split(|(start, end)| is_no_name(&run[*start..*end])) {
            let parts = (1..=3).flat_map(|length| stretch.windows(length));
            found.extend(parts.map(|part| &run[part[0].0..part[part.len() - 1].1]));
        }
    }
    let is_coined = |word: &&str| word.contains(|c: char| c == '-' || c.is_ascii_digit()) || text.contains(is_han);
    found.extend(
        IDENTIFIER.find_iter(text).map(|word| word.as_str()).filter(is_coined).filter(|word| !is_no_name(word)),
    );
    // "GitHub Pages" is public too, but people do call their own things "AI" something.
    let opens_in_public = |name: &str| name.split([' ', '-']).next().is_some_and(|first| is_public_name(&fold(first)));
    found.retain(|name| !opens_in_public(name.strip_prefix("AI ").unwrap_or(name)));
    found
}

/// What is called with an @.
fn handles(text: &str) -> impl Iterator<Item = &str> {
    pattern!(HANDLE = r"@(\p{Han}{2,4})(?:\P{Han}|$)");
    HANDLE.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

/// What stands after a label such as "Name:" or 客戶：.
fn labelled_name<'t>(text: &'t Text) -> Option<&'t str> {
    pattern!(
        LABELLED = r"^[^\p{L}]*([\p{L} ]{1,20})[:：] ?(\p{Han}{2,12}公司|\p{Han}{2,8}|\p{Latin}[\p{Latin}\d_-]*(?: \p{Lu}[\p{Latin}\d]*){0,2}) ?(?:$|[(（,，/—])"
    );
    let (_, [label, name]) = LABELLED.captures(&text.written)?.extract();
    let label = fold(label);
    let nouns = [Cue::OwnPerson, Cue::OwnClient, Cue::OwnProject, Cue::OwnMachine];
    let is_a_noun = nouns.iter().any(|noun| noun.ends(&label));
    (is_a_noun && !is_no_name(name) && !is_public_name(&fold(name)) && !Cue::Planned.is_in(&fold(name))).then_some(name)
}

/// All of a heading or of a row's first cell. Chinese has no capitals, but a thing's name heads what is said of it.
fn chinese_title<'t>(text: &'t Text) -> Option<&'t str> {
    pattern!(TITLE = r"^[^\p{L}]*([\p{Han}A-Z][\p{Han}A-Za-z ]{3,22}\p{Han}) ?(?:[(（|]|[^\p{L}]*$)");
    if !text.is_heading && !text.written.starts_with('|') {
        return None;
    }
    let (_, [title]) = TITLE.captures(&text.written)?.extract();
    let folded = fold(title);
    let words = chinese_words(&folded);
    let tells_which = words.iter().filter(|word| !is_vague(word.text)).count() > 1;
    (tells_which && words.iter().all(|word| !is_stop(word.text))).then_some(title)
}

fn chinese_names<'t>(text: &'t Text) -> Vec<&'t str> {
    let folded = &text.folded.text;
    let words = chinese_words(folded);
    let mut places = Vec::new();
    for run in words.chunk_by(|a, b| a.end() == b.start) {
        places.extend(short_names(run));
        places.extend((0..run.len()).flat_map(|last| names_of_things(&run[..=last])));
    }
    places.retain(|place| !is_public_name(&folded[place.clone()]));
    places.into_iter().map(|place| &text.written[text.folded.source(place)]).collect()
}

fn is_content(word: &ChineseWord) -> bool {
    !is_stop(word.text) && !is_filler(word.text)
}

/// What the dictionary has as a name, what has a familiar prefix, and two characters that make no word.
fn short_names(run: &[ChineseWord]) -> Vec<Range<usize>> {
    let length = |word: &ChineseWord| word.text.chars().count();
    let is_a_name = |word: &&ChineseWord| {
        word.class == WordClass::Name || (word.text.starts_with(['阿', '小', '老']) && length(word) == 2)
    };
    let strays = run.windows(2).filter(|pair| pair.iter().all(|word| length(word) == 1 && is_content(word)));
    let known = run.iter().filter(is_a_name).map(|word| word.start..word.end());
    known.chain(strays.map(|pair| pair[0].start..pair[1].end())).collect()
}

/// If the last word is a noun such as 系统 or 公司, that with each of the words before it.
fn names_of_things(run: &[ChineseWord]) -> Vec<Range<usize>> {
    let Some((last, before)) = run.split_last() else { return Vec::new() };
    if !Cue::OwnProject.ends(last.text) && !Cue::OwnClient.ends(last.text) {
        return Vec::new();
    }
    let before = before.iter().rev().take_while(|word| last.start - word.start <= MAX_CHARS_BEFORE * '字'.len_utf8());
    let firsts = before.take_while(|word| is_content(word) && word.class != WordClass::Function);
    firsts.filter(|first| !is_vague(first.text)).map(|first| first.start..last.end()).collect()
}
