//! The questions that wait for an answer, with what is needed to read that later.

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::params;
use serde_json::Value;

use super::columns::{Json, from_row};
use super::database::Store;
use crate::base::QuestionId;
use crate::config::{Answerer, Job};

#[derive(Clone, Debug)]
pub struct StoredQuestion {
    pub id: QuestionId,
    /// The name of its prompt.
    pub kind: String,
    pub job: Job,
    pub answerer: Answerer,
    /// Since when it has waited, counting the questions that it took the place of.
    pub asked: Date,
    pub prompt: String,
    /// What the ids in the prompt stand for, in the form that its kind has.
    pub subject: Value,
}

impl Store {
    /// Oldest first.
    pub fn questions(&self) -> Result<Vec<StoredQuestion>> {
        self.rows("SELECT * FROM questions ORDER BY asked, rowid", [], |row| {
            Ok(from_row!(row => StoredQuestion { id, kind, job, answerer, asked, prompt; subject }))
        })
    }

    pub fn add_question(&self, question: &StoredQuestion) -> Result<()> {
        let StoredQuestion { id, kind, job, answerer, asked, prompt, subject } = question;
        let values = params![id, asked, prompt, Json(subject), kind, job, answerer];
        self.run("REPLACE INTO questions VALUES (?, ?, ?, ?, ?, ?, ?)", values)
    }

    /// It keeps its place in the queue.
    pub fn reword_question(&self, id: &QuestionId, prompt: &str, subject: &Value) -> Result<()> {
        self.run("UPDATE questions SET prompt = ?, subject = ? WHERE id = ?", params![prompt, Json(subject), id])
    }

    /// Says whether it was still there.
    pub fn remove_question(&self, id: &QuestionId) -> Result<bool> {
        Ok(self.db.execute("DELETE FROM questions WHERE id = ?", [id])? > 0)
    }

    pub fn remove_questions_before(&self, day: Date) -> Result<()> {
        self.run("DELETE FROM questions WHERE asked < ?", [day])
    }

    pub fn remove_all_questions(&self) -> Result<()> {
        self.run("DELETE FROM questions", [])
    }
}
