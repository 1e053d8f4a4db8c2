//! The lines that an item of the reading cites, as memory has them now.

use std::collections::HashSet;

use anyhow::Result;
use jiff::civil::Date;

use super::shown::Shown;
use crate::app::App;
use crate::history::OutsideText;
use crate::jobs::reflect::prompt::{Batch, first_prose_of, source_of};
use crate::jobs::reflect::statement::Statement;
use crate::llm::{Id, Ids};
use crate::store::index::Line;
use crate::store::{Fact, Source, SourceLines};
use crate::text::{Cue, RelativeDate, fold, relative_dates, with_replacements};
use crate::workspace::layout::Place;

/// An item, or why it is dropped.
pub type Checked<T> = Result<T, &'static str>;

pub const UNKNOWN_LINE: &str = "it cites a line that has changed since, or that the model was not shown";
pub const NOT_IN_ITS_LINES: &str = "it has a name, a number or words that its lines lack";

#[derive(Clone)]
pub struct CitedLine {
    pub line: Line,
    pub source: Source,
    /// All that the model was told of it.
    pub shown: String,
}

pub struct CitedLines<'a, 's> {
    pub app: &'a App,
    pub batch: &'a Batch<'s>,
    pub shown: &'a Shown,
    /// As they were before the reply.
    pub facts: Vec<Fact>,
    pub in_index: SourceLines<'a>,
    pub outside: OutsideText<'a>,
}

impl CitedLine {
    pub fn is_of_a_note(&self) -> bool {
        !self.line.place.is_long_term()
    }

    /// Two notes of one day may have been written in either order.
    fn follows(&self, day: Date, other: &Line) -> bool {
        let may_stand_below = other.id.file() != self.line.id.file() || other.id < self.line.id;
        self.source.day > day || (self.source.day == day && may_stand_below)
    }
}

impl CitedLines<'_, '_> {
    pub fn fact(&self, id: &Id) -> Option<&Fact> {
        let id = self.shown.facts.get(id.position('f')?)?;
        self.facts.iter().find(|fact| fact.id == *id)
    }

    /// A heading stands for the first line under it, and a fact for the line that it was read in.
    pub fn line(&self, id: &Id) -> Option<CitedLine> {
        let fact = self.fact(id);
        let related = id.position('r').and_then(|at| self.shown.related.get(at));
        if let Some(source) = related.or(fact.map(|fact| &fact.sources[0])) {
            let line = self.in_index.find(source).ok()??;
            let shown = fact.map_or_else(|| line.meaning(), |fact| fact.words.to_string());
            return Some(CitedLine { shown, line, source: source.clone() });
        }
        let mut statement = self.batch.line(id)?;
        if statement.fragment.is_heading() {
            let lines: Vec<&Statement> =
                self.batch.notes.values().chain(self.batch.entries.values()).copied().collect();
            statement = lines[first_prose_of(statement, &lines)?];
        }
        self.of(statement)
    }

    pub fn of(&self, statement: &Statement) -> Option<CitedLine> {
        let day = statement.fragment.date.unwrap_or(Date::MAX).min(self.app.clock.today());
        let source = Source::of(&Line::of(statement.fragment), day);
        let line = self.in_index.find(&source).ok()??;
        Some(CitedLine { line, source, shown: source_of(statement) })
    }

    /// The lines that an item rests on, each once. They are the owner's or the agent's own.
    pub fn evidence(&self, ids: &Ids) -> Checked<Vec<CitedLine>> {
        let mut lines = ids.found(|id| self.line(id)).ok_or(UNKNOWN_LINE)?;
        if lines.iter().any(|cited| self.outside.has(&cited.line)) {
            return Err("it rests on outside text");
        }
        let mut seen = HashSet::new();
        lines.retain(|cited| {
            let is_a_source = !cited.line.place.is_derived() && cited.line.place != Place::Instructions;
            is_a_source && seen.insert(cited.source.key)
        });
        if lines.is_empty() { Err("it rests on no note and no entry") } else { Ok(lines) }
    }

    /// Says why an item was dropped. It is named by its first line, and never by the model's words.
    pub fn passed<T>(&self, noun: &str, ids: &Ids, checked: Checked<T>) -> Option<T> {
        let warn = |why: &&str| {
            let first = ids.iter().find_map(|id| self.line(id));
            let place = first.map(|cited| format!(" at {}", cited.line.citation.place())).unwrap_or_default();
            self.app.warnings.add(format!("dropped the model's {noun}{place}: {why}"));
        };
        checked.inspect_err(warn).ok()
    }

    /// Only a note's line is marked, and only for a later one. An entry holds until a change of it is accepted.
    pub fn mark_overtaken(&self, earlier: &Source, by: &CitedLine) -> Result<()> {
        let line = self.in_index.find(earlier)?.filter(|line| !line.place.is_long_term());
        if line.is_some_and(|line| by.is_of_a_note() && by.follows(earlier.day, &line)) {
            self.app.store()?.set_successor(earlier.key, &by.source)?;
        }
        Ok(())
    }
}

/// What a model's words on some lines may draw on.
pub fn shown_of(lines: &[CitedLine]) -> Vec<String> {
    lines.iter().map(|cited| cited.shown.clone()).collect()
}

/// A fact or a task is read on other days than its note, so "tomorrow" becomes the day that the note meant. In a rule or a
/// routine it means any day.
pub fn with_days_spelled_out(words: String, lines: &[CitedLine]) -> String {
    let spelled = |date: RelativeDate| {
        let said = fold(&words[date.place.clone()]);
        let note = lines.iter().filter(|cited| cited.is_of_a_note() && fold(&cited.line.plain).contains(&said));
        let day = note.map(|cited| cited.source.day).max()?;
        Some((date.place.clone(), date.spelled_out(&words, day)?))
    };
    let dates: Vec<_> = relative_dates(&words).into_iter().filter_map(spelled).collect();
    if dates.is_empty() || Cue::any_in(&[Cue::Rule, Cue::Habit, Cue::Condition], &fold(&words)) {
        return words;
    }
    with_replacements(&words, dates)
}

pub fn sources_in(lines: &[CitedLine]) -> Vec<Source> {
    lines.iter().map(|cited| cited.source.clone()).collect()
}

/// The one that was written last.
pub fn latest_of(lines: Vec<CitedLine>) -> Option<CitedLine> {
    lines.into_iter().max_by_key(|cited| (cited.is_of_a_note(), cited.source.day, cited.line.citation.line))
}
