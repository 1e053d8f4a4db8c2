//! How things stand: the daemon, each job's last and next run, and what waits for an answer.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

use super::schedule::Slot;
use crate::config::{Engine, Job};
use crate::history::Writer;
use crate::history::audit::Head;
use crate::history::wipes::{self, Wipe};
use crate::jobs::{self, LastRun};
use crate::judge::Risk;
use crate::review::Book;
use crate::review::alert::{self, Delivery};
use crate::site::Site;
use crate::store::{Lock, LockName};

#[derive(Serialize)]
pub struct JobStatus {
    pub job: Job,
    pub schedule: String,
    pub last: Option<LastRun>,
    pub next: Option<Timestamp>,
}

#[derive(Serialize)]
pub struct Status {
    pub workspace: String,
    pub daemon: bool,
    pub engine: Engine,
    pub timezone: String,
    pub jobs: Vec<JobStatus>,
    pub open_suggestions: usize,
    pub high_risk: usize,
    /// By suggestion.
    pub failed_alerts: BTreeMap<String, Delivery>,
    pub wipes: Vec<Wipe>,
    pub operations: i64,
    pub head: String,
}

/// Notes the daemon's settings, which may come from another configuration than a later `status` has.
pub fn note_daemon(site: &Site) -> Result<()> {
    site.store()?.set("daemon", "settings", &(site.config.engine(), &site.config.schedule, site.zone().iana_name()))
}

pub fn status(site: &Site) -> Result<Status> {
    let store = site.store()?;
    Writer::glance(site);
    let mut config = site.config.clone();
    let daemon = Lock::is_held(&store.dir, LockName::Daemon);
    if let Some(settings) = store.get("daemon", "settings")?.filter(|_| daemon) {
        (config.engine, config.schedule, config.timezone) = settings;
    }
    let mut as_daemon = Site::new(site.workspace.clone(), config, site.host.clone(), site.channel);
    (as_daemon.clock, as_daemon.is_preview) = (site.clock, site.is_preview);
    let site = &as_daemon;
    let (mut book, head) = (Book::load(site)?, Head::of(store)?);
    book.advance();
    let job = |job: Job| {
        let (schedule, next) = (site.config.schedule_of(job).to_owned(), Slot::load(site, job)?.next(site, job));
        Ok(JobStatus { job, schedule, last: jobs::last_run(site, job)?, next })
    };
    Ok(Status {
        workspace: site.workspace.root.to_string_lossy().into_owned(),
        daemon,
        engine: site.config.engine(),
        timezone: site.zone().iana_name().unwrap_or("local time").to_owned(),
        jobs: Job::ALL.into_iter().map(job).collect::<Result<_>>()?,
        open_suggestions: book.open().len(),
        high_risk: book.open().iter().filter(|item| item.risk == Risk::High).count(),
        failed_alerts: alert::undelivered(site)?,
        wipes: wipes::standing(site)?,
        operations: head.seq,
        head: head.hash,
    })
}
