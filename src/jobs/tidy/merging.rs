//! A strong model's one wording for several lines: the check against those lines, and the step that writes it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::classifying::{ClassedFile, Nature};
use super::tidier::Tidier;
use crate::jobs::repeats::durability_of;
use crate::llm::faithful;
use crate::review::{EntryRef, Step};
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

/// The positions of pieces that a strong model has merged, and the step that rewords the one that stays.
pub struct WordedTwins {
    pub kept: usize,
    pub copies: Vec<usize>,
    pub rewording: Step,
}

impl WordedTwins {
    pub fn has(&self, piece: usize) -> bool {
        self.kept == piece || self.copies.contains(&piece)
    }
}

impl Tidier<'_> {
    /// The merges whose lines are all still there, and are neither logs nor pinned. The line that is surest to stay
    /// takes the new words.
    pub(super) fn worded_twins(&self, classed: &ClassedFile) -> Vec<WordedTwins> {
        let pieces = &classed.outline.pieces;
        let mut found: Vec<WordedTwins> = Vec::new();
        for merge in &self.opinions.merges {
            let is_free = |at: &usize| {
                let is_lasting = !classed.natures[*at].is_log() && classed.natures[*at] != Nature::Debris;
                is_lasting && !classed.pinned[*at] && !found.iter().any(|twins| twins.has(*at))
            };
            let with_line = |at: usize| Some((at, pieces[at].only_line()?));
            let named = (0..pieces.len()).filter(|at| merge.pieces.contains(&pieces[*at].key));
            let mut lines: Vec<(usize, &Fragment)> = named.filter(is_free).filter_map(with_line).collect();
            lines.sort_by_key(|(at, line)| {
                (Reverse(durability_of(line, self.lifetimes)), classed.natures[*at] != Nature::Standing)
            });
            let is_whole = merge.pieces.iter().all(|key| lines.iter().any(|(at, _)| pieces[*at].key == *key));
            if let [(kept, line), copies @ ..] = &lines[..]
                && is_whole
                && !copies.is_empty()
            {
                let text = tags::reworded(&line.text, &merge.text);
                let rewording = Step::Rewrite { entry: EntryRef::of(line), text, date: None };
                found.push(WordedTwins { kept: *kept, copies: copies.iter().map(|(at, _)| *at).collect(), rewording });
            }
        }
        found
    }
}
