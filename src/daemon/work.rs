//! What one of the daemon's child processes does.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::api::digest::send_digest;
use crate::app::App;
use crate::base::{explain, tether};
use crate::config::{Config, Job};
use crate::jobs::{Options, recheck_old_findings, run_job};
use crate::recall::embed_missing;
use crate::store::{Delivery, Lock, LockName};

/// How soon to look again for a late append to a replaced file, and to retry an alert.
const DISPLACED_SECONDS: u64 = 20;
const ALERT_SECONDS: u64 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Work {
    /// Records outside edits, applies ticks, and brings the index up to date.
    Sync,
    Embed,
    Job {
        job: Job,
        calls_spent: u32,
    },
    /// Gives what is due to `digest.command`.
    Digest,
}

/// What a child reads on its standard input.
#[derive(Serialize, Deserialize)]
pub struct WorkOrder {
    pub work: Work,
    pub config: Config,
    /// The workspaces of a digest.
    pub roots: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WorkResult {
    pub ok: bool,
    pub calls: u32,
    pub lacks_vectors: bool,
    pub again_seconds: Option<u64>,
}

pub fn perform(app: &App, work: Work, roots: &[PathBuf]) -> WorkResult {
    tether::end_with_parent();
    let result = match work {
        Work::Sync => sync(app),
        Work::Embed => embed(app),
        Work::Digest => digest(app, roots),
        Work::Job { job, calls_spent } => run_when_free(app, job, calls_spent),
    };
    result.unwrap_or_else(|error| {
        tracing::error!("{}", explain(&error));
        WorkResult { calls: calls_of_failed(app, work).unwrap_or(0), again_seconds: Some(60), ..WorkResult::default() }
    })
}

fn calls_of_failed(app: &App, work: Work) -> Option<u32> {
    let Work::Job { job, .. } = work else { return None };
    let last = app.store().and_then(|store| store.last_run(job)).unwrap_or_default()?;
    Some(last.usage.calls)
}

fn sync(app: &App) -> Result<WorkResult> {
    recheck_old_findings(app)?;
    for done in app.sync_reports(&app.writer()?)? {
        tracing::info!("{done}, as ticked");
    }
    log_warnings(&app.warnings.take());
    let lacks_vectors = app.with_index(|index| Ok(app.wants_vectors() && index.count_without_vectors()? > 0))?;
    retry_alerts(app)?;
    let again_seconds = if !app.store()?.displaced_files()?.is_empty() {
        Some(DISPLACED_SECONDS)
    } else if !app.alerts()?.undelivered()?.is_empty() {
        Some(ALERT_SECONDS)
    } else {
        None
    };
    Ok(WorkResult { ok: true, lacks_vectors, again_seconds, calls: 0 })
}

/// Unless a job is running, which sends them itself when it ends.
fn retry_alerts(app: &App) -> Result<()> {
    let alerts = app.alerts()?;
    let is_due = |delivery: &Delivery| app.clock.now().duration_since(delivery.at).as_secs() >= ALERT_SECONDS as i64;
    if (alerts.have_untold_wipe()? || alerts.undelivered()?.values().any(is_due))
        && let Some(lock) = Lock::try_take(&app.workspace.state_dir, LockName::Job)?
    {
        app.deliver_alerts(&lock)?;
    }
    Ok(())
}

fn log_warnings(warnings: &[String]) {
    for warning in warnings {
        tracing::warn!("{warning}");
    }
}

fn embed(app: &App) -> Result<WorkResult> {
    rustix::process::setpriority_process(None, 19).ok();
    app.with_index(|index| embed_missing(index, &app.model_supply()))?;
    Ok(WorkResult { ok: true, ..WorkResult::default() })
}

fn digest(app: &App, roots: &[PathBuf]) -> Result<WorkResult> {
    let apps: Vec<App> = roots.iter().filter_map(|root| app.beside(root).ok()).collect();
    let sent = send_digest(&apps);
    apps.iter().for_each(|app| log_warnings(&app.warnings.take()));
    sent.map(|()| WorkResult { ok: true, ..WorkResult::default() })
}

/// A job that somebody started by hand is no reason to fail.
fn run_when_free(app: &App, job: Job, calls_spent: u32) -> Result<WorkResult> {
    let lock = loop {
        match Lock::try_take(&app.store()?.dir, LockName::Job)? {
            Some(lock) => break lock,
            None => std::thread::sleep(Duration::from_millis(500)),
        }
    };
    let outcome = run_job(app, job, Options { calls_spent, ..Options::default() }, &lock)?;
    log_warnings(&outcome.warnings);
    tracing::info!(
        "{job} is done on the {} engine. {} Open suggestions: {}.",
        outcome.engine,
        outcome.summary,
        outcome.suggestions.len()
    );
    Ok(WorkResult { ok: true, calls: outcome.usage.calls, ..WorkResult::default() })
}
