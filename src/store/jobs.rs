//! Each job's last run and timetable, the daemon's settings, and what expire moved today.

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::columns::{Json, from_row};
use super::database::Store;
use crate::base::WorkspacePath;
use crate::config::{Engine, Job, Schedule};
use crate::workspace::Citation;

/// What a strong model has cost.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Usage {
    pub calls: u32,
    /// As the model's server counts them, or else estimated.
    pub tokens: u64,
    /// Findings that cited nothing, or that said what no cited line says.
    pub dropped: u32,
}

impl Usage {
    pub fn add_tokens(&mut self, counted: Option<u64>, estimated: usize) {
        self.tokens += counted.unwrap_or(estimated as u64).min(u32::MAX.into());
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct LastRun {
    pub at: Timestamp,
    pub ok: bool,
    pub engine: Option<Engine>,
    /// What it did, or why it failed.
    pub summary: String,
    pub warnings: Vec<String>,
    pub usage: Usage,
}

/// Up to when a job has run, from which follows when it is due.
#[derive(Clone, Debug, PartialEq)]
pub struct Timetable {
    pub job: Job,
    /// The cron line that `covered` belongs to. A new line runs nothing retroactively.
    pub line: String,
    /// Every scheduled time up to this one has had its run.
    pub covered: Timestamp,
    pub retry_at: Option<Timestamp>,
    pub failures: u32,
    /// The model calls of the failed tries.
    pub calls: u32,
}

/// The daemon may run with another configuration than a later `status` has.
pub struct DaemonSettings {
    pub engine: Engine,
    pub schedule: Schedule,
    pub timezone: Option<String>,
}

/// A note or an entry that goes to the archive. A note's citation is its first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Archived {
    #[serde(flatten)]
    pub citation: Citation,
    pub to: WorkspacePath,
    /// Its line there, for an entry.
    pub to_line: Option<usize>,
}

impl Archived {
    pub fn is_entry(&self) -> bool {
        self.to_line.is_some()
    }

    /// An entry's text, or a note's path.
    pub fn label(&self) -> &str {
        if self.is_entry() { &self.citation.text } else { &self.citation.path }
    }

    pub fn in_archive(&self) -> Citation {
        Citation { path: self.to.clone(), line: self.to_line.unwrap_or(1), text: self.citation.text.clone() }
    }
}

/// What expire's report lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Moves {
    pub archived: Vec<Archived>,
    /// The open tasks in the archived notes.
    pub open_tasks: Vec<Citation>,
    /// The entries that point at an archived note.
    pub links: Vec<Citation>,
}

impl Store {
    pub fn last_run(&self, job: Job) -> Result<Option<LastRun>> {
        self.first_row("SELECT * FROM runs WHERE job = ?", [job], |row| {
            let tokens: i64 = row.get("tokens")?;
            Ok(LastRun {
                at: row.get("at")?,
                ok: row.get("ok")?,
                engine: row.get("engine")?,
                summary: row.get("summary")?,
                warnings: row.get("warnings").map(Json::into_inner)?,
                usage: Usage { calls: row.get("calls")?, tokens: tokens as u64, dropped: row.get("dropped")? },
            })
        })
    }

    pub fn save_run(&self, job: Job, run: &LastRun) -> Result<()> {
        let LastRun { at, ok, engine, summary, warnings, usage } = run;
        self.run(
            "REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![job, at, ok, engine, summary, Json(warnings), usage.calls, usage.tokens as i64, usage.dropped],
        )
    }

    pub fn timetable(&self, job: Job) -> Result<Option<Timetable>> {
        self.first_row("SELECT * FROM timetables WHERE job = ?", [job], |row| {
            Ok(from_row!(row => Timetable { job, line, covered, retry_at, failures, calls }))
        })
    }

    pub fn save_timetable(&self, timetable: &Timetable) -> Result<()> {
        let Timetable { job, line, covered, retry_at, failures, calls } = timetable;
        self.run(
            "REPLACE INTO timetables VALUES (?, ?, ?, ?, ?, ?)",
            params![job, line, covered, retry_at, failures, calls],
        )
    }

    pub fn daemon_settings(&self) -> Result<Option<DaemonSettings>> {
        self.first_row("SELECT * FROM daemon", [], |row| {
            Ok(from_row!(row => DaemonSettings { engine, timezone; schedule }))
        })
    }

    pub fn save_daemon_settings(&self, settings: &DaemonSettings) -> Result<()> {
        let DaemonSettings { engine, schedule, timezone } = settings;
        self.run("REPLACE INTO daemon VALUES (1, ?, ?, ?)", params![engine, Json(schedule), timezone])
    }

    /// Only the last day on which expire ran has any.
    pub fn moves_of(&self, day: Date) -> Result<Moves> {
        let moves = self.first_row("SELECT moves FROM expired WHERE day = ?", [day], |row| row.get(0))?;
        Ok(moves.map(Json::into_inner).unwrap_or_default())
    }

    pub fn save_moves(&self, day: Date, moves: &Moves) -> Result<()> {
        self.run("REPLACE INTO expired VALUES (1, ?, ?)", params![day, Json(moves)])
    }
}
