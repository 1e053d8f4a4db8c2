//! Checks a strong model's wording for several lines against those lines.

use std::collections::BTreeSet;

use crate::llm::faithful;
use crate::text::terms::{Terms, coverage, find_word, stems};
use crate::text::{Cue, fold, pattern};
use crate::workspace::markdown::Inline;
use crate::workspace::sameness::tokens;
use crate::workspace::{Fragment, tags};

/// The share of each merged line's words that the new wording must have.
const WORDS_KEPT: f32 = 0.5;

/// The wording, if it adds no fact and keeps each name, value and denial of the lines.
pub fn checked_wording(text: &str, lines: &[&Fragment], most_shown: usize) -> Option<String> {
    pattern!(NAME = r"\p{Lu}\w*");
    let [first, _, ..] = lines else { return None };
    let text = faithful(text, &lines.iter().map(|line| line.text.clone()).collect::<Vec<_>>())?;
    let folded = fold(&text);
    let words_of = |folded: &str| stems(folded).collect::<Terms>();
    let is_kept = |line: &&Fragment| {
        let own = fold(&line.plain);
        let mut names = NAME.find_iter(&line.plain).filter(|name| name.start() > 0);
        let was_shown_whole = line.text.chars().count() <= most_shown && !line.has_secret();
        was_shown_whole
            && !line.is_outside
            && line.is_ticked == first.is_ticked
            && Cue::Negation.is_in(&folded) == Cue::Negation.is_in(&own)
            && values_in(&line.text).is_subset(&values_in(&text))
            && names.all(|name| find_word(&folded, &fold(name.as_str())).is_some())
            && coverage(&words_of(&own), &words_of(&folded)) >= WORDS_KEPT
    };
    lines.iter().all(is_kept).then_some(text)
}

/// What must be the same to the letter: numbers, paths, signs, code and the targets of links.
fn values_in(text: &str) -> BTreeSet<String> {
    let untagged = tags::of_entry(text).map_or(text, |tag| &text[tag.place.end..]);
    let inline = Inline::of(untagged);
    let is_a_value = |token: &String| token.contains(|c: char| !c.is_alphabetic() && !"'-".contains(c));
    let values = tokens(untagged).into_iter().map(|token| token.folded).filter(is_a_value);
    let code = inline.code.iter().map(|span| untagged[span.clone()].to_owned());
    values.chain(code).chain(inline.links.iter().map(|link| link.target.clone())).collect()
}
