//! Finds the pieces that say what another one says: whole sections, and single lines in other words.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::nature::{Nature, Reading};
use crate::jobs::twins::{are_opposed, is_short_label, lifetime_of, numbers, stands_alone, words_trade_places};
use crate::markdown::Inline;
use crate::text::terms::{Terms, stems};
use crate::text::{Cue, fold, pattern, reading_length, relative_dates, without_cues};
use crate::workspace::{Fragment, Piece, Section};

/// The share of the fuller line's words that its repeat must have.
const LIKENESS: f32 = 0.6;
/// Shorter lines say too little to be told apart from their place.
const MIN_LETTERS: usize = 10;
/// A line is compared with at most so many others.
const MAX_COMPARED: usize = 200;

/// The positions of two pieces that say the same.
#[derive(Clone, Copy, Debug)]
pub struct Twins {
    pub copy: usize,
    pub kept: usize,
}

/// In the order of the copies. No kept piece is a copy itself.
pub fn repeats_in(reading: &Reading) -> Vec<Twins> {
    let mut kept_for: Vec<Option<usize>> = vec![None; reading.outline.pieces.len()];
    find_repeated_sections(reading, &mut kept_for);
    find_repeated_lines(reading, &mut kept_for);
    let last_kept = |copy: usize| std::iter::successors(kept_for[copy], |kept| kept_for[*kept]).last();
    (0..kept_for.len()).filter_map(|copy| Some(Twins { copy, kept: last_kept(copy)? })).collect()
}

/// A section that has nothing which an earlier one under the same headings lacks.
fn find_repeated_sections(reading: &Reading, kept_for: &mut [Option<usize>]) {
    let outline = &reading.outline;
    let text_of = |at: usize| outline.source(&outline.pieces[at]).trim();
    let mut earlier: HashMap<(&[String], &str), Vec<&Section>> = HashMap::new();
    for section in outline.sections.iter().filter(|section| section.has_heading()) {
        let namesakes = earlier.entry((&section.heading.headings, &section.heading.plain)).or_default();
        let originals_in = |first: &&Section| {
            let is_copy_of = |copy: usize, at: usize| {
                outline.pieces[at].key == outline.pieces[copy].key && text_of(at) == text_of(copy)
            };
            let original = |copy: usize| first.pieces.clone().find(|at| is_copy_of(copy, *at) && !reading.pinned[copy]);
            section.pieces.clone().map(original).collect::<Option<Vec<usize>>>()
        };
        match namesakes.iter().take(MAX_COMPARED).find_map(originals_in) {
            Some(originals) => section.pieces.clone().zip(originals).for_each(|(copy, at)| kept_for[copy] = Some(at)),
            None => namesakes.push(section),
        }
    }
}

/// One item or paragraph, with what it is compared by.
struct Line<'r> {
    at: usize,
    piece: &'r Piece<'r>,
    fragment: &'r Fragment,
    /// Single words and Chinese characters, without those that only stress it.
    words: Terms,
    /// What its headings say that it is about.
    subject: Terms,
    /// Lower for a line that is surer to stay.
    rank: u8,
}

fn find_repeated_lines(reading: &Reading, kept_for: &mut [Option<usize>]) {
    let uncopied = (0..kept_for.len()).filter(|at| kept_for[*at].is_none());
    let mut lines: Vec<Line> = uncopied.filter_map(|at| Line::of(reading, at)).collect();
    lines.sort_by_key(|line| {
        let fullness = Reverse(reading_length(&line.fragment.plain));
        (Reverse(line.words.len()), line.rank, lifetime_of(line.fragment), line.subject.len(), fullness)
    });
    // For each word, the lines that have it and stay.
    let mut kept: HashMap<&str, Vec<&Line>> = HashMap::new();
    for line in &lines {
        let holders = line.words.iter().map(|word| kept.get(word.as_str()).map_or(&[][..], Vec::as_slice));
        let of_rarest_word = holders.min_by_key(|holders| holders.len()).unwrap_or_default();
        match of_rarest_word.iter().take(MAX_COMPARED).find(|other| line.repeats(other) && !reading.pinned[line.at]) {
            Some(twin) => kept_for[line.at] = Some(twin.at),
            None => line.words.iter().for_each(|word| kept.entry(word).or_default().push(line)),
        }
    }
}

impl<'r> Line<'r> {
    /// A log has the same line again for each day, and "yesterday" is another day in each line.
    fn of(reading: &'r Reading, at: usize) -> Option<Self> {
        let piece = &reading.outline.pieces[at];
        let fragment =
            piece.only_line().filter(|line| stands_alone(line) && reading_length(&line.plain) >= MIN_LETTERS)?;
        let rank = match reading.natures[at] {
            Nature::Standing => 0,
            Nature::Rule => 1,
            Nature::Detail => 2,
            Nature::Log(_) | Nature::Debris => return None,
        };
        let words = telling_words(&fragment.plain);
        let subject = reading.titles_over(piece).flat_map(|title| title.subject.iter().cloned()).collect();
        let can_be_compared = words.len() >= 2 && relative_dates(&fragment.plain).is_empty();
        can_be_compared.then_some(Self { at, piece, fragment, words, subject, rank })
    }

    fn repeats(&self, fuller: &Self) -> bool {
        self.words.is_subset(&fuller.words)
            && self.words.len() as f32 >= LIKENESS * fuller.words.len() as f32
            && self.rank >= fuller.rank
            && lifetime_of(self.fragment) >= lifetime_of(fuller.fragment)
            && self.is_covered_in_its_place_by(fuller)
            && !are_opposed(self.fragment, fuller.fragment)
            && !words_trade_places(self.fragment, fuller.fragment)
            && values_in(&self.fragment.text).is_subset(&values_in(&fuller.fragment.text))
            && (self.words == fuller.words || !Cue::Condition.is_in(&fold(&fuller.fragment.plain)))
    }

    /// Under two subjects the same words are two facts, and numbered steps may have one step twice.
    fn is_covered_in_its_place_by(&self, other: &Self) -> bool {
        let is_numbered = self.piece.wording.starts_with(|c: char| c.is_ascii_digit());
        if self.piece.sections == other.piece.sections {
            return !is_numbered;
        }
        let is_general = other.subject.is_empty() && !is_short_label(self.fragment) && self.words.len() >= 3;
        !is_numbered && (self.subject == other.subject || is_general)
    }
}

pub fn telling_words(text: &str) -> Terms {
    let stress = [Cue::Standing, Cue::Stress, Cue::Owner];
    let folded = stress.into_iter().fold(fold(text), |text, cue| without_cues(&text, &[cue]));
    stems(&folded).collect()
}

/// What must be the same to the letter: numbers, code, the targets of links, and the signs and small words that
/// turn a line's sense.
pub fn values_in(text: &str) -> BTreeSet<String> {
    pattern!(
        SIGN =
            r"(?i)[<>≤≥±%$€£¥✅❌✓✗→←]|\B[+-]\d|\b(?:on|off|up|out|over|under|or|he|she|his|her)\b|[或他她]|\w+://\S+"
    );
    let inline = Inline::of(text);
    let code = inline.code.iter().map(|span| text[span.clone()].to_owned());
    let signs = SIGN.find_iter(text).map(|sign| sign.as_str().to_lowercase());
    let targets = inline.links.iter().map(|link| link.target.clone());
    numbers(text).into_iter().map(str::to_owned).chain(code).chain(signs).chain(targets).collect()
}
