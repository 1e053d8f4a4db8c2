//! The lines that a dream can draw, what each of them says, and what stands around it.

use std::collections::HashSet;

use anyhow::Result;
use jiff::civil::Date;

use super::gist::{Gist, gist_of};
use crate::app::App;
use crate::config::{Config, Role};
use crate::store::index::{Index, Line};
use crate::text::{Language, dates, phrase, reading_length};
use crate::workspace::Citation;

/// A shorter line says too little to be drawn at all.
const SHORTEST: usize = 10;
/// How many lines before and after one are its context, at most.
const LINES_BEFORE: usize = 3;
const LINES_AFTER: usize = 7;

#[derive(Clone, Copy)]
pub struct Candidate<'p> {
    pub line: &'p Line,
    pub role: Role,
    pub gist: Gist,
}

pub struct Pool {
    /// In the order of their files.
    lines: Vec<Line>,
    /// The position of each wording's first line, with its file's role and what it says.
    candidates: Vec<(usize, Role, Gist)>,
}

impl Pool {
    /// What memsleep wrote is left out, and so is outside text.
    pub fn of(app: &App) -> Result<Self> {
        let mut lines = app.with_index(Index::statements)?;
        let outside = app.outside_text()?;
        lines.iter_mut().for_each(|line| line.outside = outside.has(line));
        let today = app.clock.today();
        let own_headings = Language::ALL.map(|language| phrase(language, "section-insight", &[]));
        lines.retain(|line| {
            let is_ours = line.place.is_derived() || own_headings.iter().any(|heading| line.heading.ends_with(heading));
            !is_ours && !line.outside && line.place.day() <= Some(today)
        });
        let mut wordings = HashSet::new();
        let mut candidates = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            if reading_length(&line.plain) >= SHORTEST && wordings.insert(&line.plain) {
                let role = app.workspace.role_of_path(&line.citation.path);
                candidates.push((at, role, gist_of(line, role)));
            }
        }
        Ok(Self { lines, candidates })
    }

    pub fn language(&self, config: &Config) -> Language {
        config.language.unwrap_or_else(|| Language::of(self.candidates().map(|candidate| &*candidate.line.plain)))
    }

    pub fn candidates(&self) -> impl ExactSizeIterator<Item = Candidate<'_>> {
        self.candidates.iter().map(|&(at, role, gist)| Candidate { line: &self.lines[at], role, gist })
    }

    /// The line that was cited, also after it has moved within its file or into the archive.
    pub fn find(&self, cited: &Citation) -> Option<&Line> {
        self.lines
            .iter()
            .find(|line| line.citation.text == cited.text && line.citation.path.name() == cited.path.name())
    }

    /// Its neighbours under the same heading, with its own children.
    pub fn around(&self, line: &Line) -> Vec<&Line> {
        let Some(at) = self.lines.iter().position(|other| other.id == line.id) else { return Vec::new() };
        let is_near = |other: &&Line| {
            let is_related = other.heading.starts_with(&*line.heading)
                || line.heading.ends_with(other.plain.trim_end_matches([':', '：']));
            other.citation.path == line.citation.path && is_related
        };
        let mut near: Vec<&Line> = self.lines[..at].iter().rev().take(LINES_BEFORE).take_while(is_near).collect();
        near.reverse();
        near.extend(self.lines[at + 1..].iter().take(LINES_AFTER).take_while(is_near));
        near
    }
}

/// The day that a line tells of.
pub fn day_of(line: &Line) -> Option<Date> {
    line.place.day().or(line.date).or_else(|| dates::of_path(&line.citation.path))
}
