//! How much the agent needs a piece of detail in every conversation.

use std::collections::BTreeMap;

use super::classifying::{ClassedFile, Nature};
use super::tidier::Tidier;
use super::titles::Title;
use crate::store::PieceClass;
use crate::text::{Cue, dates, fold, is_a_rule};
use crate::workspace::markdown::Piece;
use crate::workspace::{Fragment, Shape, Size};

/// What is worth this much leaves only a file that would otherwise be cut.
const NEEDED: f32 = 2.0;
/// A section that takes more of the limit than this is weighed piece by piece. Of one topic, only the rules are.
const MAX_SHARE: f32 = 0.25;
/// What it adds to be among the best hits of `context` or `recall` on five recent days.
const MOST_SERVED: f32 = 3.0;

const TITLE_WORTH: [(Cue, f32); 10] = [
    (Cue::IdentityTitle, 2.0),
    (Cue::OrderTitle, 2.0),
    (Cue::WisdomTitle, 2.0),
    (Cue::SetupTitle, 1.5),
    (Cue::Emphasis, 0.5),
    (Cue::TodoHeading, 0.5),
    (Cue::StudyTitle, -1.5),
    (Cue::ReadingTitle, -3.0),
    (Cue::LogTitle, -1.0),
    (Cue::EventTitle, -1.0),
];

/// Pieces that stay or leave together.
pub struct Unit {
    pub pieces: Vec<usize>,
    pub worth: f32,
}

impl Unit {
    pub fn is_needed(&self) -> bool {
        self.worth >= NEEDED
    }
}

impl Tidier<'_> {
    /// Some pieces of a file in units, the least needed first.
    pub(super) fn units_of(&self, classed: &ClassedFile, movable: impl Iterator<Item = usize>) -> Vec<Unit> {
        let outline = &classed.outline;
        let mut by_section: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
        for at in movable {
            by_section.entry(outline.headed_section_of(&outline.pieces[at])).or_default().push(at);
        }
        let mut units: Vec<Unit> = Vec::new();
        for (section, pieces) in by_section {
            let share = self.share_of(classed, &pieces);
            // What is true of a whole long section is less true of each of its lines.
            let discount = 4.0 * share.min(MAX_SHARE);
            let unit =
                |pieces: &[usize]| Unit { pieces: pieces.to_vec(), worth: self.worth_of(classed, pieces) - discount };
            if section.is_some() && share <= MAX_SHARE {
                units.push(unit(&pieces));
            } else if section.is_some_and(|section| is_a_topic(&classed.titles[section])) {
                let states_a_rule =
                    |at: &usize| outline.pieces[*at].only_line().is_some_and(|line| worth_of_line(line) > 0.0);
                let (rules, rest): (Vec<usize>, Vec<usize>) = pieces.iter().copied().partition(states_a_rule);
                units.extend(rules.chunks(1).chain([&rest[..]]).filter(|pieces| !pieces.is_empty()).map(unit));
            } else {
                let share_a_label = |a: &usize, b: &usize| {
                    let label = outline.pieces[*a].sections.last();
                    label != section.as_ref() && label == outline.pieces[*b].sections.last()
                };
                units.extend(pieces.chunk_by(share_a_label).map(unit));
            }
        }
        units.sort_by(|a, b| a.worth.total_cmp(&b.worth));
        units
    }

    /// The sections that are the record of some past work, each whole, the least needed first. Such a section may also
    /// say how things are now, so it gets a page and not the archive. `movable` is in order.
    pub(super) fn records_among(
        &self,
        classed: &ClassedFile,
        movable: &[usize],
        is_staying: impl Fn(usize) -> bool,
    ) -> Vec<Unit> {
        let mut records: Vec<Unit> = Vec::new();
        let mut taken_up_to = 0;
        for (section, title) in classed.outline.sections.iter().zip(&classed.titles) {
            let own_lines = classed.outline.document.fragments_in(&section.lines);
            let is_ticked_off =
                2 * own_lines.iter().filter(|line| line.plain.contains('✅') || line.is_ticked == Some(true)).count()
                    > own_lines.len();
            let is_past =
                title.written.is_some_and(|day| day < self.today) || title.tells_of_the_past() || is_ticked_off;
            if !is_past || section.pieces.start < taken_up_to {
                continue;
            }
            let pieces: Vec<usize> = section.pieces.clone().filter(|at| is_staying(*at)).collect();
            let can_go = |at: &usize| {
                movable.binary_search(at).is_ok() && self.is_of_no_lasting_kind(classed, *at, title.is_diary)
            };
            let lines = pieces.iter().flat_map(|at| classed.outline.pieces[*at].prose());
            if !pieces.is_empty() && pieces.iter().all(can_go) && lines.map(worth_of_line).sum::<f32>() <= 0.0 {
                taken_up_to = section.pieces.end;
                records.push(Unit { worth: self.worth_of(classed, &pieces), pieces });
            }
        }
        records.sort_by(|a, b| a.worth.total_cmp(&b.worth));
        records
    }

    fn is_of_no_lasting_kind(&self, classed: &ClassedFile, at: usize, is_in_a_diary: bool) -> bool {
        const LASTING: [Cue; 5] =
            [Cue::IdentityTitle, Cue::OrderTitle, Cue::WisdomTitle, Cue::SetupTitle, Cue::Ongoing];
        // A diary tells of set-ups and of what was learned too.
        let lasting = if is_in_a_diary { &LASTING[..2] } else { &LASTING[..] };
        let piece = &classed.outline.pieces[at];
        let headed = classed.outline.headed_section_of(piece);
        let mut headings = piece.sections.iter().take_while(|section| Some(**section) <= headed);
        classed.natures[at] == Nature::Detail
            && self.opinions.class_of(piece.key).is_none_or(|class| class == PieceClass::Log)
            && !headings.any(|section| classed.titles[*section].has_any(lasting))
    }

    fn share_of(&self, classed: &ClassedFile, pieces: &[usize]) -> f32 {
        let sizes = pieces.iter().map(|at| Size::of(classed.outline.source(&classed.outline.pieces[*at])));
        sizes.fold(Size::default(), Size::plus).share_of(self.limit)
    }

    fn worth_of(&self, classed: &ClassedFile, positions: &[usize]) -> f32 {
        let pieces: Vec<&Piece> = positions.iter().map(|at| &classed.outline.pieces[*at]).collect();
        let first = pieces[0];
        // People put first what matters most, agents append, and what lies past the limit is not loaded as it is.
        let before = Size::of(classed.outline.document.source(0..first.lines.start)).share_of(self.limit);
        let by_headings = worth_by_headings(classed, first);
        let earliness = (2.5 - 3.0 * before).max(if by_headings > 1.0 { 0.5 } else { -1.0 });
        let by_nature = if classed.natures[positions[0]] == Nature::Rule { 3.0 } else { 0.0 };
        let by_opinion = match self.opinions.class_of(first.key) {
            Some(PieceClass::Standing | PieceClass::Current) => 4.0,
            Some(PieceClass::Detail | PieceClass::Log) => -3.0,
            None => 0.0,
        };
        let lines: Vec<&Fragment> = pieces.iter().flat_map(|piece| piece.fragments).collect();
        let by_lines = lines.iter().map(|line| worth_of_line(line)).sum::<f32>() / lines.len().max(1) as f32;
        let demand = lines.iter().map(|line| self.demand.for_text(&line.plain)).fold(0.0, f32::max);
        by_headings + earliness + by_nature + by_opinion + by_lines + MOST_SERVED * demand
    }
}

/// The headings further out count half. The lines right under the file's title say what the file is.
fn worth_by_headings(classed: &ClassedFile, piece: &Piece) -> f32 {
    let Some(own) = classed.outline.headed_section_of(piece) else { return 1.0 };
    let outer = piece.sections.iter().take_while(|section| **section != own);
    worth_of_title(&classed.titles[own]) + outer.map(|at| worth_of_title(&classed.titles[*at]) / 2.0).sum::<f32>()
}

fn is_a_topic(title: &Title) -> bool {
    !title.subject.is_empty() && worth_of_title(title) <= 0.0
}

fn worth_of_title(title: &Title) -> f32 {
    let by_words: f32 = TITLE_WORTH.iter().filter(|(cue, _)| title.has(*cue)).map(|(_, worth)| worth).sum();
    let is_dated = title.day.is_some();
    by_words - if is_dated { 1.0 } else { 0.0 } - if is_dated && title.heads_a_study() { 2.0 } else { 0.0 }
}

fn worth_of_line(line: &Fragment) -> f32 {
    if line.shape == Shape::Code {
        return -2.0;
    }
    let text = fold(&line.plain);
    let signs = [
        (is_a_rule(&text) || Cue::Personal.is_in(&text), 2.5),
        (line.priority.is_some() || line.is_open_task(), 1.0),
        (Cue::Done.is_in(&text) || text.contains('✅'), -1.5),
        (!dates::find(&text).is_empty(), -1.0),
    ];
    signs.iter().filter(|(is_shown, _)| *is_shown).map(|(_, worth)| worth).sum()
}
