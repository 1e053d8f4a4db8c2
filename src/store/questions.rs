//! The questions that wait for the agent, with what is needed to read their answers later.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::columns::Json;
use super::database::Store;
use crate::base::{FragmentId, PieceKey, QuestionId, SuggestionId, TaskId, WordingKey, WorkspacePath};
use crate::config::Job;
use crate::llm::Question;
use crate::llm::prompts::{self, Prompt};
use crate::text::{key_of, short_id};
use crate::workspace::Citation;

#[derive(Clone, Debug)]
pub struct WaitingQuestion {
    pub id: QuestionId,
    pub asked: Date,
    pub prompt: String,
    pub subject: Subject,
}

/// What the ids in a prompt stand for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Lines(AskedLines),
    Draw(AskedDraw),
    Tasks(AskedTasks),
    Pieces(AskedPieces),
}

/// The lines of one of reflect's questions. The maps go by the positions that the ids stand for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskedLines {
    pub entries: BTreeMap<usize, FragmentId>,
    pub notes: BTreeMap<usize, FragmentId>,
    /// The entries and notes, with their headings, that count as judged once it is answered.
    pub judged: Vec<FragmentId>,
    /// The open findings that it shows.
    #[serde(default)]
    pub open: Vec<SuggestionId>,
    /// The day of the oldest note.
    pub first_day: Option<Date>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskedDraw {
    pub drawn: Vec<Citation>,
    pub background: Vec<Citation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskedTasks {
    pub tasks: Vec<TaskId>,
    /// A key of the priorities, as they stood.
    pub priorities: WordingKey,
}

/// The pieces of one core file, in the parts that each get a class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskedPieces {
    pub path: WorkspacePath,
    pub parts: Vec<Vec<PieceKey>>,
}

impl Subject {
    pub fn lines(&self) -> Option<&AskedLines> {
        if let Self::Lines(asked) = self { Some(asked) } else { None }
    }

    pub fn prompt(&self) -> &'static Prompt {
        match self {
            Self::Lines(_) => &prompts::REFLECT,
            Self::Draw(_) => &prompts::DREAM,
            Self::Tasks(_) => &prompts::TASKS,
            Self::Pieces(_) => &prompts::TIDY,
        }
    }
}

impl WaitingQuestion {
    pub fn new(question: &Question, subject: Subject, today: Date) -> Self {
        let prompt = question.text();
        Self { id: short_id(key_of([prompt.as_str()]), 8).into(), asked: today, prompt, subject }
    }

    pub fn job(&self) -> Job {
        match self.subject {
            Subject::Lines(_) | Subject::Tasks(_) => Job::Reflect,
            Subject::Draw(_) => Job::Dream,
            Subject::Pieces(_) => Job::Tidy,
        }
    }
}

impl Store {
    /// Oldest first.
    pub fn questions(&self) -> Result<Vec<WaitingQuestion>> {
        self.rows("SELECT id, asked, prompt, subject FROM questions ORDER BY rowid", [], |row| {
            let subject = row.get(3).map(Json::into_inner)?;
            Ok(WaitingQuestion { id: row.get(0)?, asked: row.get(1)?, prompt: row.get(2)?, subject })
        })
    }

    /// One that waits already keeps its day.
    pub fn add_question(&self, question: &WaitingQuestion) -> Result<()> {
        let WaitingQuestion { id, asked, prompt, subject } = question;
        self.run("INSERT OR IGNORE INTO questions VALUES (?, ?, ?, ?)", params![id, asked, prompt, Json(subject)])
    }

    pub fn remove_question(&self, id: &QuestionId) -> Result<()> {
        self.run("DELETE FROM questions WHERE id = ?", [id])
    }

    pub fn remove_questions_before(&self, day: Date) -> Result<()> {
        self.run("DELETE FROM questions WHERE asked < ?", [day])
    }

    pub fn remove_all_questions(&self) -> Result<()> {
        self.run("DELETE FROM questions", [])
    }
}
