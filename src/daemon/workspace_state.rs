//! What the daemon knows of one workspace between events, and which work it starts next there.

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use tokio::time::Instant;

use super::children::{Children, EndedChild};
use super::watcher::Watcher;
use super::work::{Work, WorkResult};
use crate::app::App;
use crate::config::{Config, Job};
use crate::jobs::note_crash;
use crate::store::{Lock, LockName, Timetable};

/// However busy the files are, they are looked at this often.
const LONGEST_DEBOUNCE: Duration = Duration::from_secs(3);
const EMBED_GAP: Duration = Duration::from_secs(5);
const LONGEST_SLEEP: Duration = Duration::from_secs(2);
const AFTER_FAILURE: Duration = Duration::from_secs(60);
const AFTER_FAILED_EMBED: Duration = Duration::from_secs(1800);

struct ScheduledJob {
    timetable: Timetable,
    next_run: Option<Timestamp>,
}

impl ScheduledJob {
    /// The job that has waited longest goes first, so that a frequent one cannot starve the others. After a long
    /// sleep expire goes last, so that reflect has read the notes that it archives.
    fn place_in_queue(&self, now: Timestamp) -> Option<(bool, Timestamp)> {
        let due_at = self.next_run.filter(|next| *next <= now)?;
        let is_late_expire = self.timetable.job == Job::Expire && now.duration_since(due_at).as_secs() > 3600;
        Some((is_late_expire, due_at))
    }
}

/// The kinds of work that the other workspaces leave room for.
#[derive(Clone, Copy)]
pub struct Room {
    pub for_sync: bool,
    pub for_job: bool,
    pub for_embedding: bool,
}

pub struct WorkspaceState {
    pub app: App,
    pub children: Children,
    lock: Lock,
    jobs: Vec<ScheduledJob>,
    watcher: Watcher,
    /// When the files are looked at next, and when they first changed since the last look.
    sync_at: Option<Instant>,
    changed_at: Option<Instant>,
    wants_embed: bool,
    embed_after: Instant,
}

impl WorkspaceState {
    pub fn start(app: App, children: Children, watcher: Watcher) -> Result<Self> {
        let lock = app.lock(LockName::Daemon)?;
        tracing::info!("watching {} with the {} engine", app.workspace.root.display(), app.config.engine());
        let now = Instant::now();
        Ok(Self {
            jobs: load_jobs(&app)?,
            app,
            children,
            lock,
            watcher,
            sync_at: Some(now),
            changed_at: None,
            wants_embed: false,
            embed_after: now,
        })
    }

    /// Catches up with a folder that was swapped or emptied and with a clock that was set back, and starts what is
    /// due. It fails if another daemon has taken the new folder.
    pub fn take_turn(&mut self, room: Room) -> Result<()> {
        if self.lock.is_lost() {
            // Making the state folder now would get in the way of a tool that is about to move the workspace back.
            let Ok(app) = self.app.reopened(self.app.config.clone()) else { return Ok(()) };
            tracing::warn!("the state folder was replaced or removed, so it is opened again");
            self.move_to(app)?;
        } else if self.jobs.iter().any(|job| job.timetable.is_ahead_of(self.app.clock.now())) {
            tracing::warn!("the clock was set back, so the schedule starts from now");
            self.jobs = load_jobs(&self.app)?;
        }
        if room.for_sync {
            self.start_sync_if_due();
        }
        if room.for_job {
            self.start_job_or_embedding(room);
        }
        Ok(())
    }

    /// The scheduler falls silent if the clock is set back, so the loop also wakes by itself.
    pub fn next_turn(&self) -> Instant {
        let now = Instant::now();
        match self.sync_at {
            Some(at) if at > now && !self.children.runs(Work::Sync) => at.min(now + LONGEST_SLEEP),
            _ => now + LONGEST_SLEEP,
        }
    }

    fn move_to(&mut self, app: App) -> Result<()> {
        self.app = app;
        self.lock = self.app.lock(LockName::Daemon)?;
        self.sync_at = Some(Instant::now());
        // A run that was due in the meantime still is.
        for job in &self.jobs {
            self.app.store()?.save_timetable(&job.timetable)?;
        }
        self.jobs = load_jobs(&self.app)?;
        Ok(())
    }

    pub fn reconfigure(&mut self, mut config: Config) -> Result<()> {
        let old = &self.app.config;
        if self.app.reopened(config.clone())?.workspace.state_dir != self.app.workspace.state_dir {
            tracing::warn!("a new `state_dir` takes effect at the next start");
            config.state_dir.clone_from(&old.state_dir);
            config.workspace.clone_from(&old.workspace);
            config.workspaces.clone_from(&old.workspaces);
        }
        self.app = self.app.reopened(config)?;
        tracing::info!("reloaded the configuration");
        self.sync_at = Some(Instant::now());
        self.embed_after = Instant::now();
        self.jobs = load_jobs(&self.app)?;
        Ok(())
    }

    pub fn note_changes(&mut self) {
        if self.watcher.take_change() {
            self.sync_when_quiet();
        }
    }

    /// Embedding takes up where it stopped.
    pub fn pause_embedding(&mut self) {
        self.wants_embed |= self.children.stop(Work::Embed);
    }

    fn sync_when_quiet(&mut self) {
        let now = Instant::now();
        let quiet = Duration::from_millis(self.app.config.watch.debounce_ms.into());
        let at_the_latest = *self.changed_at.get_or_insert(now) + LONGEST_DEBOUNCE.max(quiet);
        self.sync_at = Some(at_the_latest.min(now + quiet));
    }

    fn start_sync_if_due(&mut self) {
        if self.sync_at.is_some_and(|at| at <= Instant::now()) && !self.children.runs(Work::Sync) {
            self.watcher.follow(&self.app.workspace);
            self.sync_at = None;
            self.changed_at = None;
            self.children.start(&self.app, Work::Sync);
        }
    }

    fn start_job_or_embedding(&mut self, room: Room) {
        let app = &self.app;
        let now = app.clock.now();
        let due = self.jobs.iter_mut().filter(|job| job.place_in_queue(now).is_some());
        if let Some(ScheduledJob { timetable, .. }) = due.min_by_key(|job| job.place_in_queue(now)) {
            tracing::info!("{} starts in {}", timetable.job, app.workspace.root.display());
            let calls_spent = timetable.begin(&app.config.schedule, &app.clock);
            self.children.start(app, Work::Job { job: timetable.job, calls_spent });
        } else if self.wants_embed && self.embed_after <= Instant::now() && room.for_embedding {
            self.wants_embed = false;
            self.children.start(app, Work::Embed);
        }
    }

    pub fn note_end(&mut self, child: &EndedChild) {
        self.children.forget(child.work);
        match child.work {
            Work::Sync => self.note_sync(child.reply.as_ref()),
            Work::Digest => {}
            Work::Embed => {
                let has_failed = child.reply.as_ref().is_some_and(|reply| !reply.ok);
                self.embed_after = Instant::now() + if has_failed { AFTER_FAILED_EMBED } else { EMBED_GAP };
            }
            Work::Job { job, .. } => {
                if let Err(error) = self.note_job(job, child) {
                    tracing::error!("cannot note the run of {job}: {error:#}");
                }
                self.sync_when_quiet();
            }
        }
    }

    fn note_sync(&mut self, reply: Option<&WorkResult>) {
        let again = reply.map_or(Some(AFTER_FAILURE), |reply| reply.again_seconds.map(Duration::from_secs));
        let poll = match self.app.config.watch.poll_seconds {
            0 => self.watcher.needs_polling(),
            seconds => Some(Duration::from_secs(seconds.into())),
        };
        let wanted = again.into_iter().chain(poll).map(|wait| Instant::now() + wait);
        self.sync_at = wanted.chain(self.sync_at).min();
        self.wants_embed |= reply.is_some_and(|reply| reply.lacks_vectors);
    }

    fn note_job(&mut self, job: Job, child: &EndedChild) -> Result<()> {
        let App { config, clock, .. } = &self.app;
        let Some(ScheduledJob { timetable, next_run }) = self.jobs.iter_mut().find(|known| known.timetable.job == job)
        else {
            return Ok(());
        };
        let reply = child.reply.clone().unwrap_or_default();
        if reply.ok {
            timetable.end(child.start);
        } else {
            timetable.end_in_failure(child.start, reply.calls, &config.schedule, clock.now());
        }
        *next_run = timetable.next_run(&config.schedule, clock);
        match timetable.retry_at.and(*next_run) {
            Some(at) => tracing::error!("{job} failed; the next try is at {}", clock.local(at)),
            None if !reply.ok => tracing::error!("{job} failed; it runs again on schedule"),
            None => {}
        }
        self.app.store()?.save_timetable(timetable)?;
        if child.reply.is_none() { note_crash(&self.app, job, &child.status) } else { Ok(()) }
    }
}

/// Reads each job's timetable, and stores it with the daemon's settings for `status`.
fn load_jobs(app: &App) -> Result<Vec<ScheduledJob>> {
    let App { config, clock, .. } = app;
    let store = app.store()?;
    store.save_daemon_settings(&app.daemon_settings())?;
    let mut jobs = Vec::new();
    for job in app.jobs() {
        let timetable = Timetable::load(store, job, &config.schedule, clock.now())?;
        store.save_timetable(&timetable)?;
        let next_run = timetable.next_run(&config.schedule, clock);
        match next_run {
            Some(next) => tracing::info!("{job}: next run at {}", clock.local(next)),
            None => tracing::info!("{job}: off"),
        }
        jobs.push(ScheduledJob { timetable, next_run });
    }
    Ok(jobs)
}
