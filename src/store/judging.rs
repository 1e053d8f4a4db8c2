//! How far reflect has come, and the relations that a model read on the way.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::params;
use serde::Serialize;

use super::database::Store;
use crate::base::{Fingerprint, JudgedMark, WordingKey};

/// What the `judged` table has for a mark of a strong model's. The rules leave a lower number.
const BY_A_MODEL: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Relation {
    pub subject: String,
    pub relation: String,
    pub object: String,
}

impl Relation {
    pub fn new(subject: impl Into<String>, relation: impl Into<String>, object: impl Into<String>) -> Self {
        Self { subject: subject.into(), relation: relation.into(), object: object.into() }
    }
}

/// By the text of their line, so that they are shown for as long as some line has that text.
pub type Relations = BTreeMap<WordingKey, Vec<Relation>>;

impl Store {
    /// Each mark, and whether a strong model has left it.
    pub fn judged_marks(&self) -> Result<HashMap<JudgedMark, bool>> {
        self.rows("SELECT key, engine = ? FROM judged", [BY_A_MODEL], |row| row.try_into())
    }

    pub fn add_judged_mark(&self, mark: JudgedMark, is_by_a_model: bool) -> Result<()> {
        let sql = "INSERT INTO judged VALUES (?1, ?2) ON CONFLICT DO UPDATE SET engine = max(engine, ?2)";
        self.run(sql, params![mark, if is_by_a_model { BY_A_MODEL } else { 0 }])
    }

    /// The first day whose lines some judge must have read.
    pub fn judged_from(&self) -> Result<Option<Date>> {
        self.value("SELECT judged_from FROM state", [])
    }

    pub fn set_judged_from(&self, day: Date) -> Result<()> {
        self.run("UPDATE state SET judged_from = ?", [day])
    }

    /// The first day whose lines one judge must have read.
    pub fn judged_from_by(&self, judge: &Fingerprint) -> Result<Option<Date>> {
        self.first_row("SELECT judged_from FROM judges WHERE fingerprint = ?", [judge], |row| row.get(0))
    }

    pub fn set_judged_from_by(&self, judge: &Fingerprint, day: Date) -> Result<()> {
        self.run("REPLACE INTO judges VALUES (?, ?)", params![judge, day])
    }

    pub fn relations(&self) -> Result<Relations> {
        let sql = "SELECT line, subject, relation, object FROM relations ORDER BY rowid";
        let rows: Vec<(WordingKey, String, String, String)> = self.rows(sql, [], |row| row.try_into())?;
        let mut by_line = Relations::new();
        for (line, subject, relation, object) in rows {
            by_line.entry(line).or_default().push(Relation { subject, relation, object });
        }
        Ok(by_line)
    }

    /// They replace what was read in the same lines before.
    pub fn save_relations(&self, by_line: &Relations) -> Result<()> {
        for (line, relations) in by_line {
            self.run("DELETE FROM relations WHERE line = ?", [line])?;
            for Relation { subject, relation, object } in relations {
                self.run("INSERT INTO relations VALUES (?, ?, ?, ?)", params![line, subject, relation, object])?;
            }
        }
        Ok(())
    }
}
