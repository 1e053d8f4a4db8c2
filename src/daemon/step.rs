//! What one of the daemon's child processes does.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::actions::search;
use crate::config::{Config, Job};
use crate::history::Writer;
use crate::jobs::{self, Options};
use crate::recall::{self, Index};
use crate::review::{alert, ticks};
use crate::site::Site;
use crate::store::{Lock, LockName};

/// How soon to look again for a late append to a replaced file, and to retry an alert.
const DISPLACED_SECONDS: u64 = 20;
const ALERT_SECONDS: u64 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// Records outside edits, applies ticks, and brings the index up to date.
    Sync,
    Embed,
    Job {
        job: Job,
        calls_spent: u32,
    },
}

/// What a child reads on its standard input.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub step: Step,
    pub config: Config,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    pub ok: bool,
    pub calls: u32,
    pub lacks_vectors: bool,
    pub again_seconds: Option<u64>,
}

pub fn perform(site: &Site, step: Step) -> Reply {
    // No child may outlive a daemon that was killed.
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::TERM)).ok();
    let result = match step {
        Step::Sync => sync(site),
        Step::Embed => embed(site),
        Step::Job { job, calls_spent } => run_job(site, job, calls_spent),
    };
    result.unwrap_or_else(|error| {
        tracing::error!("{}", crate::problem::explain(&error));
        let last = if let Step::Job { job, .. } = step { jobs::last_run(site, job).ok().flatten() } else { None };
        Reply { calls: last.map_or(0, |last| last.usage.calls), again_seconds: Some(60), ..Reply::default() }
    })
}

fn sync(site: &Site) -> Result<Reply> {
    let writer = Writer::take(site)?;
    ticks::sync(&writer)?.iter().for_each(|done| tracing::info!("{done}, as ticked"));
    let has_displaced = writer.has_displaced()?;
    drop(writer);
    site.take_warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    let lacks_vectors =
        Index::with(site, |index| Ok(search::wants_vectors(site) && recall::without_vectors(index)? > 0))?;
    let is_due = |delivery: &alert::Delivery| site.now().duration_since(delivery.at).as_secs() >= ALERT_SECONDS as i64;
    if (alert::has_untold_wipe(site)? || alert::undelivered(site)?.values().any(is_due))
        && let Some(lock) = Lock::try_take(&site.workspace.state_dir, LockName::Job)?
    {
        alert::deliver(site, &lock)?;
    }
    let waits =
        [has_displaced.then_some(DISPLACED_SECONDS), (!alert::undelivered(site)?.is_empty()).then_some(ALERT_SECONDS)];
    Ok(Reply { ok: true, lacks_vectors, again_seconds: waits.into_iter().flatten().min(), calls: 0 })
}

fn embed(site: &Site) -> Result<Reply> {
    rustix::process::setpriority_process(None, 19).ok();
    Index::with(site, |index| recall::embed_missing(site, index))?;
    Ok(Reply { ok: true, ..Reply::default() })
}

fn run_job(site: &Site, job: Job, calls_spent: u32) -> Result<Reply> {
    // A job that somebody started by hand is no reason to fail.
    let lock = loop {
        match Lock::try_take(&site.store()?.dir, LockName::Job)? {
            Some(lock) => break lock,
            None => std::thread::sleep(Duration::from_millis(500)),
        }
    };
    let outcome = jobs::run(site, job, Options { calls_spent, ..Options::default() }, Some(&lock))?;
    outcome.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    tracing::info!(
        "{job} is done on the {} engine. {} Open suggestions: {}.",
        outcome.engine,
        outcome.summary,
        outcome.suggestions.len()
    );
    Ok(Reply { ok: true, calls: outcome.usage.calls, ..Reply::default() })
}
