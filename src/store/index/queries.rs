//! The ways to get lines out of the index.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::{Params, Row};

use super::file::Index;
use super::line::{Line, LineId, PASSAGE_LINES};
use crate::base::{FileId, WorkspacePath};
use crate::secrets::Masked;
use crate::store::columns::Json;
use crate::text::dates::Days;
use crate::workspace::layout::Place;
use crate::workspace::{Citation, Labels};

const SELECT: &str =
    "SELECT lines.id, path, line, text, plain, heading, date, priority, labels, work, caption, held, outside
    FROM lines JOIN files ON files.id = lines.id >> 32";
const MATCHES: &str = "lines.id IN (SELECT rowid FROM words WHERE words MATCH ?)";

pub struct IndexSize {
    pub files: u32,
    pub lines: u32,
}

/// Tokens in FTS5's query language, joined by an operator. They hold no quotes.
fn joined(tokens: &[String], operator: &str) -> String {
    let quoted: Vec<String> = tokens.iter().map(|token| format!("\"{token}\"")).collect();
    format!("({})", quoted.join(operator))
}

impl Index {
    pub fn size(&self) -> Result<IndexSize> {
        let sql = "SELECT (SELECT count(*) FROM files), lines FROM state";
        Ok(self.db.query_row(sql, [], |row| Ok(IndexSize { files: row.get(0)?, lines: row.get(1)? }))?)
    }

    pub fn line_count(&self) -> Result<u32> {
        Ok(self.db.query_row("SELECT lines FROM state", [], |row| row.get(0))?)
    }

    /// In the order of ids.
    pub fn ids_with_token(&self, token: &str) -> Result<Vec<LineId>> {
        self.ids_matching(&format!("\"{token}\""))
    }

    pub fn ids_with_token_from(&self, start: &str) -> Result<Vec<LineId>> {
        self.ids_matching(&format!("\"{start}\"*"))
    }

    pub fn ids_with_one_of(&self, tokens: &[String]) -> Result<Vec<LineId>> {
        self.ids_matching(&joined(tokens, " OR "))
    }

    /// How many lines have one of some tokens, counted up to `most`.
    pub fn count_with_one_of(&self, tokens: &[String], most: usize) -> Result<usize> {
        let mut query = self.db.prepare_cached("SELECT rowid FROM words WHERE words MATCH ?")?;
        Ok(query.query_map([joined(tokens, " OR ")], |_| Ok(()))?.take(most).count())
    }

    fn ids_matching(&self, expression: &str) -> Result<Vec<LineId>> {
        let mut query = self.db.prepare_cached("SELECT rowid FROM words WHERE words MATCH ?")?;
        Ok(query.query_map([expression], |row| row.get(0).map(LineId))?.collect::<Result<_, _>>()?)
    }

    pub fn files_that_are_no_notes(&self) -> Result<HashSet<FileId>> {
        let mut query = self.db.prepare_cached("SELECT id FROM files WHERE NOT is_note")?;
        Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn line(&self, id: LineId) -> Result<Option<Line>> {
        Ok(self.lines_where("lines.id = ?", [id.0])?.pop())
    }

    /// The lines of the passage that one is in, in their order.
    pub fn passage_of(&self, id: LineId) -> Result<Vec<Line>> {
        let ids = [id.passage(), id.passage() + PASSAGE_LINES as i64].map(|position| LineId::first_at(position).0);
        let mut lines = self.lines_where("lines.id >= ? AND lines.id < ? ORDER BY lines.id", ids)?;
        lines.retain(|line| line.id.passage() == id.passage());
        Ok(lines)
    }

    pub fn lines_of(&self, path: &WorkspacePath) -> Result<Vec<Line>> {
        let file = "(SELECT id FROM files WHERE path = ?1)";
        self.lines_where(&format!("lines.id >= {file} << 32 AND lines.id < ({file} + 1) << 32"), [path])
    }

    pub fn ids_dated(&self, days: Days) -> Result<Vec<LineId>> {
        let mut query = self.db.prepare_cached("SELECT id FROM lines WHERE date BETWEEN ? AND ?")?;
        Ok(query.query_map([days.first, days.last], |row| row.get(0).map(LineId))?.collect::<Result<_, _>>()?)
    }

    /// The prose that is no task, in the order of paths.
    pub fn statements(&self) -> Result<Vec<Line>> {
        self.memory_where("is_prose AND coalesce(work, '') NOT IN ('unticked', 'ticked') ORDER BY path, line", [])
    }

    /// The lines with a box, and the other open work that is dated after a day or is long-term memory.
    pub fn tasks(&self, after: Date) -> Result<Vec<Line>> {
        let is_loose = "work = 'listed' AND (date > ? OR NOT is_note)";
        self.memory_where(&format!("is_prose AND (work IN ('unticked', 'ticked') OR {is_loose})"), [after])
    }

    /// The day of the latest note that is not from the future, or else today.
    pub fn last_note_up_to(&self, today: Date) -> Result<Date> {
        let latest = self.lines_where("date <= ? AND is_note ORDER BY date DESC LIMIT 1", [today])?.pop();
        Ok(latest.and_then(|line| line.date).unwrap_or(today))
    }

    /// A file's prose without its finished tasks.
    pub fn unfinished_in(&self, path: &WorkspacePath) -> Result<Vec<Line>> {
        self.memory_where("path = ? AND is_prose AND work IS NOT 'ticked'", [path])
    }

    pub fn labelled(&self) -> Result<Vec<Line>> {
        self.memory_where("labels IS NOT NULL", [])
    }

    /// The prose that is dated after one day and up to another.
    pub fn prose_between(&self, after: Date, last: Date) -> Result<Vec<Line>> {
        self.memory_where("date > ? AND date <= ? AND is_prose", [after, last])
    }

    /// The lines that have a token out of each group.
    pub fn with_one_of_each(&self, groups: &[Vec<String>]) -> Result<Vec<Line>> {
        let groups: Vec<String> = groups.iter().map(|tokens| joined(tokens, " OR ")).collect();
        self.memory_where(MATCHES, [groups.join(" AND ")])
    }

    /// The prose that has a label or a link, is on an entity's page, or has all the tokens of one of some phrases.
    pub fn connecting(&self, phrases: &BTreeSet<Vec<String>>) -> Result<Vec<Line>> {
        let phrases: Vec<String> = phrases.iter().map(|tokens| joined(tokens, " AND ")).collect();
        let has_link = "text GLOB '*[[][[]*' OR text GLOB '*](*'";
        let or_a_phrase = if phrases.is_empty() { String::new() } else { format!("OR {MATCHES}") };
        let condition = format!("is_prose AND (labels IS NOT NULL OR {has_link} OR is_entity {or_a_phrase})");
        self.memory_where(&condition, rusqlite::params_from_iter((!phrases.is_empty()).then(|| phrases.join(" OR "))))
    }

    /// Instructions are only searched: they hold no tasks or facts.
    fn memory_where(&self, condition: &str, params: impl Params) -> Result<Vec<Line>> {
        let mut lines = self.lines_where(condition, params)?;
        lines.retain(|line| line.place != Place::Instructions);
        Ok(lines)
    }

    pub(super) fn lines_where(&self, condition: &str, params: impl Params) -> Result<Vec<Line>> {
        let mut query = self.db.prepare_cached(&format!("{SELECT} WHERE {condition}"))?;
        Ok(query.query_map(params, |row| self.read_line(row))?.collect::<Result<_, _>>()?)
    }

    /// By position, as ten years of lines may pass through here.
    fn read_line(&self, row: &Row) -> rusqlite::Result<Line> {
        let path: WorkspacePath = row.get(1)?;
        let line: u32 = row.get(2)?;
        let text = Masked::from_index(row.get(3)?);
        let plain: Option<String> = row.get(4)?;
        let labels: Option<Json<Labels>> = row.get(8)?;
        let place = self.layout.place(&path);
        Ok(Line {
            id: LineId(row.get(0)?),
            place,
            plain: plain.map_or_else(|| text.clone(), Masked::from_index),
            citation: Citation { path, line: line as usize, text },
            heading: Masked::from_index(row.get(5)?),
            caption: Masked::from_index(row.get(10)?),
            held: row.get(11)?,
            date: row.get(6)?,
            priority: row.get(7)?,
            outside: row.get("outside")?,
            archived: matches!(place, Place::Archived(_)),
            labels: labels.map(Json::into_inner).unwrap_or_default(),
            work: row.get(9)?,
        })
    }
}
