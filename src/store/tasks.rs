//! What the user, or a model, has said about tasks. It never touches the notes.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::columns::from_row;
use super::database::Store;
use crate::base::{TaskId, WordingKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    High,
    Medium,
    Low,
}

crate::text::display_as_serialized!(Tier);
super::columns::stored_by_name!(Tier);

/// The user's corrections of one task.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TaskMark {
    pub pin: Option<Tier>,
    /// `None` leaves it to the policy.
    pub is_ignored: Option<bool>,
    /// The day of `tasks done`.
    pub done_on: Option<Date>,
}

/// A model's answers on which priority each task serves.
#[derive(Clone, Debug, Default)]
pub struct TaskTies {
    /// The priorities that it saw.
    pub priorities: Option<WordingKey>,
    /// Each task that it was asked about, with the text of its priority if it has one.
    pub serves: BTreeMap<TaskId, Option<String>>,
}

impl TaskMark {
    /// A task that the owner has pinned or brought back does not lapse.
    pub fn holds_open(&self) -> bool {
        self.pin.is_some() || self.is_ignored == Some(false)
    }

    /// Whether `tasks done` has closed a line of some day. What a later note has is another task.
    pub fn closes(&self, written: Option<Date>) -> bool {
        self.done_on.is_some() && written <= self.done_on
    }
}

impl Store {
    pub fn task_marks(&self) -> Result<BTreeMap<TaskId, TaskMark>> {
        self.rows("SELECT * FROM task_marks", [], |row| {
            let mark = from_row!(row => TaskMark { pin, is_ignored, done_on });
            Ok((row.get("task")?, mark))
        })
    }

    pub fn save_task_mark(&self, task: &TaskId, mark: TaskMark) -> Result<()> {
        self.run("REPLACE INTO task_marks VALUES (?, ?, ?, ?)", params![task, mark.pin, mark.is_ignored, mark.done_on])
    }

    pub fn task_ties(&self) -> Result<TaskTies> {
        Ok(TaskTies {
            priorities: self.value("SELECT tied_priorities FROM state", [])?,
            serves: self.rows("SELECT task, priority FROM task_ties", [], |row| row.try_into())?,
        })
    }

    pub fn save_task_ties(&self, ties: &TaskTies) -> Result<()> {
        self.run("DELETE FROM task_ties", [])?;
        for (task, priority) in &ties.serves {
            self.run("INSERT INTO task_ties VALUES (?, ?)", params![task, priority])?;
        }
        self.run("UPDATE state SET tied_priorities = ?", [ties.priorities])
    }
}
