//! What a model has read in the notes: facts on the owner's subjects, open work, and which lines are overtaken.

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::columns::Json;
use super::database::Store;
use super::index::Line;
use super::source::Source;
use crate::base::{FactId, JudgedMark, TaskId, WordingKey};
use crate::secrets::Masked;
use crate::text::key_of;
use crate::workspace::layout::EntityType;

super::columns::stored_by_name!(EntityType);

/// What has a page, whether or not that is a file yet.
#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    pub kind: EntityType,
    pub aliases: Vec<String>,
    /// Words of a message that is about it and does not name it.
    pub topics: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub id: FactId,
    /// The name of its subject.
    pub subject: String,
    pub words: Masked,
    /// The clearest first.
    pub sources: Vec<Source>,
    /// Its text in the page's file, once it has been written there.
    pub bullet: Option<String>,
    /// The line that made it untrue or needless.
    pub ended_by: Option<Source>,
}

/// Work that a model has found open, or a line with a box or in a list that it has closed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadTask {
    pub id: TaskId,
    /// There are none if its line says it.
    pub words: Option<String>,
    /// The latest mention first.
    pub sources: Vec<Source>,
    pub closing: Option<Closing>,
    /// It is a dream's step to take, which none of its lines states.
    pub is_dreamt: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closing {
    By(Source),
    /// It only has the form of a task.
    NoTask,
}

/// Says that a model has read a note's line for the pages and the tasks.
pub fn mark_of_reading(line: &Line) -> JudgedMark {
    key_of(["read", &line.key().to_string()]).into()
}

impl Store {
    pub fn was_read(&self, line: &Line) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM judged WHERE key = ?)", [mark_of_reading(line)])
    }
    pub fn subjects(&self) -> Result<Vec<Subject>> {
        self.rows("SELECT * FROM subjects ORDER BY name", [], |row| {
            let list = |name: &str| row.get(name).map(Json::into_inner);
            Ok(Subject {
                name: row.get("name")?,
                kind: row.get("kind")?,
                aliases: list("aliases")?,
                topics: list("topics")?,
            })
        })
    }

    pub fn save_subject(&self, Subject { name, kind, aliases, topics }: &Subject) -> Result<()> {
        self.run("REPLACE INTO subjects VALUES (?, ?, ?, ?)", params![name, kind, Json(aliases), Json(topics)])
    }

    /// In the order in which they were read, the ended ones too.
    pub fn facts(&self) -> Result<Vec<Fact>> {
        self.rows("SELECT * FROM facts ORDER BY id", [], |row| {
            Ok(Fact {
                id: row.get("id")?,
                subject: row.get("subject")?,
                words: Masked::from_index(row.get("words")?),
                sources: row.get("sources").map(Json::into_inner)?,
                bullet: row.get("bullet")?,
                ended_by: row.get::<_, Option<Json<Source>>>("ended_by")?.map(Json::into_inner),
            })
        })
    }

    pub fn add_fact(&self, subject: &str, words: &Masked, sources: &[Source]) -> Result<()> {
        self.run(
            "INSERT INTO facts (subject, words, sources) VALUES (?, ?, ?)",
            params![subject, &**words, Json(sources)],
        )
    }

    pub fn end_fact(&self, id: FactId, by: &Source) -> Result<()> {
        self.run("UPDATE facts SET ended_by = coalesce(ended_by, ?) WHERE id = ?", params![Json(by), id])
    }

    pub fn set_bullet(&self, id: FactId, bullet: Option<&str>) -> Result<()> {
        self.run("UPDATE facts SET bullet = ? WHERE id = ?", params![bullet, id])
    }

    pub fn read_tasks(&self) -> Result<Vec<ReadTask>> {
        self.rows("SELECT body FROM read_tasks ORDER BY rowid", [], |row| row.get(0).map(Json::into_inner))
    }

    pub fn save_read_task(&self, task: &ReadTask) -> Result<()> {
        self.run("REPLACE INTO read_tasks VALUES (?, ?)", params![task.id, Json(task)])
    }

    pub fn successor_of(&self, line: WordingKey) -> Result<Option<Source>> {
        self.first_row("SELECT successor FROM overtaken WHERE line = ?", [line], |row| row.get(0).map(Json::into_inner))
    }

    pub fn set_successor(&self, line: WordingKey, successor: &Source) -> Result<()> {
        self.run("REPLACE INTO overtaken VALUES (?, ?)", params![line, Json(successor)])
    }
}
