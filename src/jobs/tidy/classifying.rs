//! Tells standing rules from detail, from logs of past days and from debris.

use std::collections::HashMap;

use jiff::civil::Date;

use super::tidier::Tidier;
use super::titles::Title;
use crate::jobs::repeats::{Twins, repeats_in};
use crate::store::PieceClass;
use crate::text::{Cue, dates, fold, is_an_order, names_a_coming_time, sounds_lasting};
use crate::workspace::layout::{ClaudeCode, CoreForm, Place};
use crate::workspace::markdown::{Outline, Piece, Section};
use crate::workspace::{Fragment, IndexLine, Observed, Shape};

/// So many like headings with dates make a diary.
const SERIES: usize = 3;
/// A date further back is a fact, such as a day of birth, and not the day of a log.
const MAX_LOG_DAYS: i64 = 3 * 365;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// It never leaves.
    Standing,
    /// A rule about one subject. It leaves only a file that would otherwise be cut.
    Rule,
    Detail,
    /// What happened or was read on a day, if that is known, or work that is over.
    Log(Option<Date>),
    Debris,
}

impl Nature {
    pub fn is_log(self) -> bool {
        matches!(self, Self::Log(_))
    }
}

/// A core file, as tidy understands it.
pub struct ClassedFile<'d> {
    pub outline: Outline<'d>,
    /// One for each section.
    pub titles: Vec<Title>,
    /// One of each for each piece.
    pub natures: Vec<Nature>,
    pub pinned: Vec<bool>,
}

impl ClassedFile<'_> {
    /// Outermost first.
    pub fn titles_over<'r>(&'r self, piece: &'r Piece) -> impl DoubleEndedIterator<Item = &'r Title> + Clone {
        piece.sections.iter().map(|section| &self.titles[*section])
    }
}

impl Tidier<'_> {
    pub(super) fn read<'d>(&self, outline: Outline<'d>) -> ClassedFile<'d> {
        let title_of = |section: &Section| {
            let first_line = outline.document.fragments_in(&section.lines).get(1);
            Title::of_section(section, first_line, self.today)
        };
        let titles = outline.sections.iter().map(title_of).collect();
        let mut classed = ClassedFile { pinned: self.pinned(&outline), outline, titles, natures: Vec::new() };
        let of_sections = self.natures_of_sections(&classed);
        let nature_of = |(piece, is_pinned): (&Piece, &bool)| {
            let inherited = piece.sections.last().map_or(usual_nature(&classed), |section| of_sections[*section]);
            if *is_pinned { Nature::Standing } else { self.nature_of_piece(&classed, piece, inherited) }
        };
        classed.natures = classed.outline.pieces.iter().zip(&classed.pinned).map(nature_of).collect();
        classed
    }

    /// The certain repeats that may leave.
    pub(super) fn repeats_in(&self, classed: &ClassedFile) -> Vec<Twins> {
        let says_how_things_are = |at: usize| !classed.natures[at].is_log() && classed.natures[at] != Nature::Debris;
        let mut found = repeats_in(&classed.outline, self.lifetimes, says_how_things_are);
        found.retain(|twins| !classed.pinned[twins.copy]);
        found
    }

    pub(super) fn form_of(&self, classed: &ClassedFile) -> CoreForm {
        self.workspace.form_of(&classed.outline.document.path)
    }

    /// The line for a topic file that a piece of an index opens with.
    pub(super) fn index_line_of<'d>(&self, classed: &ClassedFile, piece: &Piece<'d>) -> Option<IndexLine<'d>> {
        IndexLine::of(piece.fragments.first().filter(|_| self.form_of(classed) == CoreForm::Index)?)
    }

    fn natures_of_sections(&self, classed: &ClassedFile) -> Vec<Nature> {
        let mut series: HashMap<String, usize> = HashMap::new();
        for title in classed.titles.iter().filter(|title| title.day.is_some()) {
            *series.entry(title.series()).or_default() += 1;
        }
        let mut natures: Vec<Nature> = Vec::new();
        for (section, title) in classed.outline.sections.iter().zip(&classed.titles) {
            let outer = section.outer.map_or(usual_nature(classed), |outer| natures[outer]);
            let outer_title = section.outer.map(|outer| &classed.titles[outer]);
            let is_in_series = series.get(&title.series()).is_some_and(|count| *count >= SERIES);
            let day = title.day.filter(|day| self.is_day_of_a_log(*day) && !ends_in_rules(classed, section, title));
            natures.push(match outer {
                Nature::Log(outer_day) => Nature::Log(title.day.max(outer_day)),
                _ if day.is_some() && tells_of_its_day(title, outer_title, outer, is_in_series) => Nature::Log(day),
                _ if title.heads_a_plan() && title.latest.is_some_and(|day| !self.may_be_open(day)) => {
                    Nature::Log(title.latest)
                }
                _ if title.heads_rules() && !title.heads_a_study() => {
                    nature_of_rules(section, title, outer_title, outer)
                }
                Nature::Standing if section.has_heading() && !title.subject.is_empty() => Nature::Rule,
                Nature::Standing => Nature::Standing,
                _ if title.says_it_is_over() && !title.has(Cue::WisdomTitle) => Nature::Log(title.latest),
                _ => outer,
            });
        }
        natures
    }

    fn is_day_of_a_log(&self, day: Date) -> bool {
        (0..MAX_LOG_DAYS).contains(&dates::days(day, self.today))
    }

    fn nature_of_piece(&self, classed: &ClassedFile, piece: &Piece, inherited: Nature) -> Nature {
        if piece.is_generated() || piece.prose().next().is_some_and(Fragment::is_copied_by_a_dream) {
            return Nature::Debris;
        }
        if let Some(nature) = self.nature_in_an_index(classed, piece) {
            return nature;
        }
        if Observed::of(classed.outline.document.line(piece.lines.start)).is_some_and(|mark| mark.is_superseded) {
            return Nature::Log(None);
        }
        let own = match inherited {
            Nature::Detail => self.as_a_log(classed, piece).unwrap_or(inherited),
            _ => inherited,
        };
        let nature = match (self.opinions.class_of(piece.key), own) {
            (None, _) | (_, Nature::Standing) | (Some(PieceClass::Log), Nature::Log(_)) => own,
            (Some(PieceClass::Log), _) => Nature::Log(None),
            (Some(PieceClass::Standing), _) => Nature::Rule,
            (Some(PieceClass::Current | PieceClass::Detail), _) => Nature::Detail,
        };
        match nature {
            Nature::Log(day) if self.is_still_live(piece, day) => Nature::Detail,
            _ => nature,
        }
    }

    /// What leads to a topic file is never a log, as the agent would lose the way to that file. A comment stays.
    fn nature_in_an_index(&self, classed: &ClassedFile, piece: &Piece) -> Option<Nature> {
        if self.form_of(classed) != CoreForm::Index {
            return None;
        }
        let source = classed.outline.source(piece);
        match self.index_line_of(classed, piece) {
            Some(line) if ClaudeCode::is_standing(&line.topic) => Some(Nature::Rule),
            _ if piece.fragments.is_empty() => Some(Nature::Standing),
            _ => (source.contains(".md") || source.contains("[[")).then_some(Nature::Detail),
        }
    }

    /// A ticked task, or a line that opens with its day and states nothing lasting.
    fn as_a_log(&self, classed: &ClassedFile, piece: &Piece) -> Option<Nature> {
        let first = piece.prose().next()?;
        let is_under = |cues: &[Cue]| classed.titles_over(piece).any(|title| title.has_any(cues));
        if is_under(&[Cue::WisdomTitle, Cue::OrderTitle, Cue::ChecklistHeading]) {
            return None;
        }
        if first.task().is_some_and(|task| task.is_done) {
            return Some(Nature::Log(first.date));
        }
        if sounds_lasting(&fold(&first.plain)) && !is_under(&[Cue::LogTitle]) {
            return None;
        }
        // The rows of a table each have their own day, and the table is as old as its last.
        let opening_day = |line: &Fragment| {
            let date = dates::find(&line.plain).into_iter().next().filter(|_| line.tells_of_one_day())?;
            date.exact().or_else(|| date.near(self.today).filter(|_| is_under(&[Cue::LogTitle])))
        };
        // Under the name of a subject, a date may only say since when a line holds.
        let is_under_a_subject = classed
            .titles_over(piece)
            .next_back()
            .is_some_and(|title| !title.subject.is_empty() || title.has(Cue::Emphasis));
        // One dated line among others is a memory of that day, and no log.
        let is_dated = |other: &Piece| other.key != piece.key && other.prose().next().and_then(opening_day).is_some();
        let at = classed.outline.pieces.partition_point(|other| other.lines.start < piece.lines.start);
        let mut around = classed.outline.pieces.iter().skip(at.saturating_sub(1)).take(3);
        let is_in_a_run =
            first.shape == Shape::Row || around.any(|other| other.sections == piece.sections && is_dated(other));
        if !is_under(&[Cue::LogTitle, Cue::EventTitle]) && (is_under_a_subject || !is_in_a_run) {
            return None;
        }
        let top_lines = piece.prose().filter(|line| line.parent.is_none());
        let days: Vec<Date> = top_lines.map(opening_day).collect::<Option<_>>()?;
        days.into_iter().max().filter(|day| self.is_day_of_a_log(*day)).map(|day| Nature::Log(Some(day)))
    }

    /// It is today's, names a day that is yet to come, has a tag that has not run out, is a standing order, or is an
    /// open task of the last weeks.
    fn is_still_live(&self, piece: &Piece, day: Option<Date>) -> bool {
        let has_live_tag = |line: &Fragment| line.last_day(self.lifetimes).is_some_and(|last| last >= self.today);
        let looks_ahead = |line: &Fragment| {
            line.is_ticked != Some(true) && names_a_coming_time(&line.plain, line.date.or(day), self.today)
        };
        let is_recent = day.is_none_or(|day| self.may_be_open(day));
        day.is_some_and(|day| day >= self.today)
            || piece.only_line().is_some_and(|line| is_an_order(&fold(&line.plain)))
            || piece
                .fragments
                .iter()
                .any(|line| has_live_tag(line) || looks_ahead(line) || (is_recent && line.is_open_task()))
    }
}

/// All of USER.md is about the owner.
fn usual_nature(classed: &ClassedFile) -> Nature {
    if classed.outline.document.place == Place::Core { Nature::Detail } else { Nature::Rule }
}

/// Whether a heading with a date tells of that day. It may only say since when its lines hold.
fn tells_of_its_day(title: &Title, outer_title: Option<&Title>, outer: Nature, is_in_series: bool) -> bool {
    let outer_has = |cues: &[Cue]| outer_title.is_some_and(|outer| outer.has_any(cues));
    let sorts_lasting_lines = outer != Nature::Detail || outer_has(&[Cue::WisdomTitle]);
    if title.heads_rules() || (sorts_lasting_lines && !outer_has(&[Cue::LogTitle]) && !title.has(Cue::LogTitle)) {
        return false;
    }
    let tells = title.has_any(&[Cue::LogTitle, Cue::EventTitle, Cue::ReadingTitle]) || title.says_it_is_over();
    if title.has(Cue::SetupTitle) && !tells && !is_in_series {
        return false;
    }
    if title.has(Cue::WisdomTitle) {
        return is_in_series || (title.has(Cue::LogTitle) && !title.has(Cue::LessonTitle));
    }
    title.is_diary
        || is_in_series
        || (tells && !title.has(Cue::Ongoing))
        || outer_has(&[Cue::ReadingTitle, Cue::LogTitle])
}

/// The story of how some rules came about stays with them, unless it is a diary's or somebody else's article.
fn ends_in_rules(classed: &ClassedFile, section: &Section, title: &Title) -> bool {
    let mut inner = section.pieces.clone().flat_map(|at| classed.titles_over(&classed.outline.pieces[at]).next_back());
    !title.is_diary
        && !title.has_any(&[Cue::ReadingTitle, Cue::LogTitle])
        && inner.any(|title| title.has(Cue::OrderTitle) && !title.heads_a_study())
}

/// "Rules" stands for good, "Rules for invoices" is about one subject, and the "Principles" inside a study are detail.
fn nature_of_rules(section: &Section, title: &Title, outer_title: Option<&Title>, outer: Nature) -> Nature {
    let is_inside_a_subject = outer_title.is_some_and(|outer| !outer.subject.is_empty());
    if outer == Nature::Standing || (title.subject.is_empty() && !is_inside_a_subject) {
        Nature::Standing
    } else if is_inside_a_subject && (!section.has_heading() || title.has(Cue::Principle)) {
        outer
    } else {
        Nature::Rule
    }
}
