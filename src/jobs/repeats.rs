//! The pieces of a file that surely say what another one says: whole sections, and lines with the same words.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use crate::base::{WordingKey, WorkspacePath};
use crate::config::Expire;
use crate::review::Repeat;
use crate::secrets::{self, Masked};
use crate::text::{pattern, reading_length, relative_dates};
use crate::workspace::layout::Place;
use crate::workspace::markdown::{Outline, Piece, Section};
use crate::workspace::sameness::wording;
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Shape};

/// Shorter lines say too little to be told apart from their place.
const MIN_LETTERS: usize = 10;
/// A section is compared with at most so many others.
const MAX_COMPARED: usize = 200;
const MAX_LABEL_LETTERS: usize = 24;
const MAX_QUOTE_CHARS: usize = 200;

/// The positions of two pieces that say the same.
#[derive(Clone, Copy, Debug)]
pub struct Twins {
    pub copy: usize,
    pub kept: usize,
}

impl Twins {
    /// `twin_moves_to` is the page that another suggestion would move the kept piece to.
    pub fn as_repeat(self, outline: &Outline, twin_moves_to: Option<WorkspacePath>) -> Repeat {
        let (copy, kept) = (&outline.pieces[self.copy], &outline.pieces[self.kept]);
        let twin = WordingKey::of([kept.wording.as_str()]);
        Repeat {
            piece: copy.key,
            twin_piece: kept.key,
            twin,
            twin_moves_to,
            goes: opening_of(copy),
            stays: opening_of(kept),
        }
    }
}

fn opening_of(piece: &Piece) -> Masked {
    piece.fragments.first().map_or_else(|| secrets::mask("…"), |line| line.citation().text.shortened(MAX_QUOTE_CHARS))
}

/// In the order of the copies. No kept piece is a copy itself. Only the pieces that `says_how_things_are` are compared
/// line by line, as a log has the same line again for each day.
pub fn repeats_in(outline: &Outline, lifetimes: &Expire, says_how_things_are: impl Fn(usize) -> bool) -> Vec<Twins> {
    let mut kept_for: Vec<Option<usize>> = vec![None; outline.pieces.len()];
    find_repeated_sections(outline, &mut kept_for);

    let fields = fields_of_records(outline);
    let stands_alone = |at: &usize| kept_for[*at].is_none() && says_how_things_are(*at) && !fields.contains(at);
    let mut lines: Vec<usize> = (0..kept_for.len()).filter(stands_alone).collect();
    lines.sort_by_key(|at| Reverse(outline.pieces[*at].fragments.first().map(|line| durability_of(line, lifetimes))));
    keep_those_that_share_their_words(outline, &mut lines);
    let mut first_with: HashMap<String, usize> = HashMap::new();
    for (at, statement) in lines.into_iter().filter_map(|at| Some((at, statement_of(outline, at)?))) {
        match first_with.entry(statement) {
            Entry::Occupied(kept) => kept_for[at] = Some(*kept.get()),
            Entry::Vacant(none) => drop(none.insert(at)),
        }
    }
    let last_kept = |copy: usize| std::iter::successors(kept_for[copy], |kept| kept_for[*kept]).last();
    (0..kept_for.len()).filter_map(|copy| Some(Twins { copy, kept: last_kept(copy)? })).collect()
}

/// Few lines do, so this spares working out what most of them state.
fn keep_those_that_share_their_words(outline: &Outline, lines: &mut Vec<usize>) {
    let mut with_words: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, line) in lines.iter().filter_map(|at| Some((*at, outline.pieces[*at].only_line()?))) {
        with_words.entry(wording(&line.text)).or_default().push(at);
    }
    let shared: HashSet<usize> = with_words.into_values().filter(|alike| alike.len() > 1).flatten().collect();
    lines.retain(|at| shared.contains(at));
}

/// The "label: value" lines of the sections that give one label several values. Such a section is a run of records, each
/// of which needs its own "Date:" and "Status:".
fn fields_of_records(outline: &Outline) -> HashSet<usize> {
    let field_at = |at: usize| {
        let (label, value) = outline.pieces[at].fragments.first()?.plain.split_once([':', '：'])?;
        (reading_length(label) <= MAX_LABEL_LETTERS).then_some((at, &outline.pieces[at].sections, label, value))
    };
    let fields: Vec<(usize, &Vec<usize>, &str, &str)> = (0..outline.pieces.len()).filter_map(field_at).collect();
    let mut first_values: HashMap<(&Vec<usize>, &str), &str> = HashMap::new();
    let varies =
        |(_, sections, label, value): &&_| *first_values.entry((*sections, *label)).or_insert(*value) != *value;
    let of_records: HashSet<&Vec<usize>> = fields.iter().filter(varies).map(|(_, sections, ..)| *sections).collect();
    fields.iter().filter(|(_, sections, ..)| of_records.contains(sections)).map(|(at, ..)| *at).collect()
}

/// Greater for the line that stays longer. One without a tag stays for ever, and P0 says so.
pub fn durability_of(line: &Fragment, lifetimes: &Expire) -> (Date, bool) {
    let by_priority = line.priority.and_then(|priority| priority.last_day(line.date.unwrap_or(Date::ZERO), lifetimes));
    (line.last_day(lifetimes).or(by_priority).unwrap_or(Date::MAX), line.priority == Some(Priority::P0))
}

/// A section that has nothing which an earlier one under the same headings lacks.
fn find_repeated_sections(outline: &Outline, kept_for: &mut [Option<usize>]) {
    let text_of = |at: usize| outline.source(&outline.pieces[at]).trim();
    let mut earlier: HashMap<(&[String], &str), Vec<&Section>> = HashMap::new();
    for section in outline.sections.iter().filter(|section| section.has_heading()) {
        let namesakes = earlier.entry((&section.heading.headings, &section.heading.text)).or_default();
        let originals_in = |first: &&Section| {
            let is_copy_of = |copy: usize, at: usize| {
                outline.pieces[at].key == outline.pieces[copy].key && text_of(at) == text_of(copy)
            };
            let original = |copy: usize| first.pieces.clone().find(|at| is_copy_of(copy, *at));
            section.pieces.clone().map(original).collect::<Option<Vec<usize>>>()
        };
        match namesakes.iter().take(MAX_COMPARED).find_map(originals_in) {
            Some(originals) => section.pieces.clone().zip(originals).for_each(|(copy, at)| kept_for[copy] = Some(at)),
            None => namesakes.push(section),
        }
    }
}

/// All that must be equal for a piece to repeat another: its subject, its words, its box and its comments.
///
/// There is none for a line that leans on its place: a numbered step, a lead-in, HTML, a quotation, or one with
/// "yesterday" in it.
fn statement_of(outline: &Outline, at: usize) -> Option<String> {
    pattern!(COMMENT = r"(?s)<!--.*?-->");
    let piece = &outline.pieces[at];
    let line = piece.only_line()?;
    let leans_on_its_place = piece.wording.starts_with(|c: char| c.is_ascii_digit())
        || line.is_lead_in()
        || line.text.starts_with('<')
        || line.is_outside
        || !relative_dates(&line.plain).is_empty();
    if leans_on_its_place || reading_length(&line.plain) < MIN_LETTERS {
        return None;
    }
    let comments: Vec<&str> = COMMENT.find_iter(&piece.wording).map(|comment| comment.as_str()).collect();
    let introduction =
        introduction_of(outline, at).filter(|_| line.shape == Shape::Item).map(|text| wording(&text.text));
    // On a page, each section is read by itself, and may need the same line as another.
    let section = (line.place != Place::Core).then_some(&piece.sections);
    Some(format!("{:?}", (line.subject(), introduction, wording(&line.text), section, comments)))
}

/// A paragraph over a list may name its subject, though it is no heading.
fn introduction_of<'d>(outline: &Outline<'d>, at: usize) -> Option<&'d Fragment> {
    let sections = &outline.pieces[at].sections;
    let above = outline.pieces[..at].iter().rev().take(MAX_COMPARED).take_while(|piece| piece.sections == *sections);
    above.filter_map(|piece| piece.fragments.first()).find(|line| line.shape == Shape::Paragraph)
}
