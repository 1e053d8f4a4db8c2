//! How things stand: the daemon, each job's last and next run, and what waits for an answer.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;

use crate::app::App;
use crate::base::{AlertId, Clock, QuestionId, explain};
use crate::config::{Engine, Job};
use crate::history::audit::Head;
use crate::history::trust::unloaded::{self, Unloaded};
use crate::history::wipes;
use crate::review::Risk;
use crate::store::{Delivery, LastRun, Lock, LockName, Timetable, Trouble, Wipe};
use crate::text::{count, dates};

/// A question that has waited this long shows that the agent does not answer.
const OVERDUE_DAYS: i64 = 3;
pub const HOW_TO_ANSWER: &str = "OpenClaw answers while its gateway runs, after `memsleep connect openclaw`. In Claude Code, run \
    /memsleep:answer. Tell any other agent to answer `memsleep questions`.";

#[derive(Serialize)]
pub struct OverdueQuestion {
    pub id: QuestionId,
    pub job: Job,
    pub asked: Date,
}

/// Oldest first.
pub fn overdue_questions(app: &App) -> Result<Vec<OverdueQuestion>> {
    let waiting = app.waiting_questions()?.into_iter();
    let overdue = waiting.filter(|question| dates::days(question.asked, app.clock.today()) >= OVERDUE_DAYS);
    Ok(overdue.map(|question| OverdueQuestion { job: question.job, asked: question.asked, id: question.id }).collect())
}

pub fn overdue_sentence(overdue: &[OverdueQuestion]) -> Option<String> {
    Some(format!("the agent has left {} unanswered since {}", count(overdue.len(), "question"), overdue.first()?.asked))
}

#[derive(Serialize)]
pub struct JobStatus {
    pub job: Job,
    pub schedule: String,
    pub last: Option<LastRun>,
    pub next: Option<Timestamp>,
}

#[derive(Serialize)]
pub struct StatusReport {
    pub workspace: String,
    pub daemon: bool,
    pub engine: Engine,
    pub autopilot: bool,
    pub timezone: String,
    pub jobs: Vec<JobStatus>,
    pub open_suggestions: usize,
    pub high_risk: usize,
    pub failed_alerts: BTreeMap<AlertId, Delivery>,
    pub failed_digest: Option<String>,
    pub wipes: Vec<Wipe>,
    pub unloaded: Vec<Unloaded>,
    pub missing_workspaces: Vec<String>,
    pub overdue_questions: Vec<OverdueQuestion>,
    pub operations: i64,
    pub head: String,
}

/// Those that the configuration names and that are not there.
pub fn missing_workspaces(app: &App) -> Vec<String> {
    app.config.all_workspaces().filter(|root| !root.is_dir()).map(|root| root.to_string_lossy().into_owned()).collect()
}

pub fn failed_digest(app: &App) -> Option<String> {
    app.store().ok()?.trouble(Trouble::Digest).ok()?.filter(|_| !app.config.digest.command.is_empty())
}

pub fn status(app: &App) -> Result<StatusReport> {
    let store = app.store()?;
    app.record_outside_edits();
    let daemon = Lock::is_held(&store.dir, LockName::Daemon);
    let settings = store.daemon_settings()?.filter(|_| daemon).unwrap_or_else(|| app.daemon_settings());
    let mut clock = Clock::in_zone(settings.timezone);
    clock.fixed = app.clock.fixed;
    let schedule = &settings.schedule;
    let mut jobs = Vec::new();
    for job in app.jobs() {
        let next = Timetable::load(store, job, schedule, clock.now())?.next_run(schedule, &clock);
        jobs.push(JobStatus { job, schedule: schedule.line_of(job).to_owned(), last: store.last_run(job)?, next });
    }
    let suggestions = app.current_suggestions()?;
    let open = suggestions.open();
    let head = Head::of(store)?;
    Ok(StatusReport {
        workspace: app.workspace.root.to_string_lossy().into_owned(),
        daemon,
        engine: settings.engine,
        autopilot: app.config.review.autopilot,
        timezone: clock.zone().iana_name().unwrap_or("local time").to_owned(),
        jobs,
        open_suggestions: open.len(),
        high_risk: open.iter().filter(|item| item.risk == Risk::High).count(),
        failed_alerts: app.alerts()?.undelivered()?,
        failed_digest: failed_digest(app),
        wipes: wipes::standing(app.history()?)?,
        unloaded: unloaded::core_files(app.history()?),
        missing_workspaces: missing_workspaces(app),
        overdue_questions: overdue_questions(app)?,
        operations: head.seq,
        head: head.hash,
    })
}

#[derive(Serialize)]
pub struct AllStatuses {
    pub workspaces: Vec<StatusReport>,
}

/// One that cannot be opened is a warning.
pub fn status_of_all(apps: &[App]) -> AllStatuses {
    let warn = |app: &App, error: &anyhow::Error| {
        app.warnings.add(format!("{}: {}", app.workspace.root.display(), explain(error)))
    };
    AllStatuses {
        workspaces: apps.iter().filter_map(|app| status(app).inspect_err(|error| warn(app, error)).ok()).collect(),
    }
}
