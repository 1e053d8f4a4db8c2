//! The daemon: one event loop over the clock, the watcher and signals. All work runs in child processes.

mod children;
pub mod step;
mod watcher;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};
use tokio_cron_scheduler::JobScheduler;

use crate::actions::schedule::Slot;
use crate::config::{Config, Job};
use crate::site::Site;
use crate::store::{Lock, LockName};
use crate::workspace::Workspace;
use children::{Children, Ended};
use step::Step;
use watcher::Watcher;

/// However busy the files are, they are looked at this often.
const LONGEST_DEBOUNCE: Duration = Duration::from_secs(3);
const EMBED_GAP: Duration = Duration::from_secs(5);
const LONGEST_SLEEP: Duration = Duration::from_secs(2);
const AFTER_FAILURE: Duration = Duration::from_secs(60);
const AFTER_FAILED_EMBED: Duration = Duration::from_secs(1800);

enum Event {
    Tick,
    Changed,
    Ended(Ended),
    Reload,
    Stop,
}

/// Whether the workspace is there to work on.
enum Footing {
    Firm,
    Gone,
}

struct Daemon {
    site: Site,
    lock: Lock,
    /// Each job's slot, and when it runs next.
    slots: BTreeMap<Job, (Slot, Option<Timestamp>)>,
    children: Children,
    watcher: Watcher,
    /// When the files are looked at next, and when they first changed since the last look.
    sync_at: Option<Instant>,
    changed_at: Option<Instant>,
    wants_embed: bool,
    embed_after: Instant,
}

/// Runs until SIGTERM or SIGINT. `reload` reads the configuration again.
pub fn run(site: Site, reload: impl Fn() -> Result<Config>) -> Result<()> {
    let lock = Lock::take(&site.store()?.dir, LockName::Daemon)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve(site, lock, reload))
}

async fn serve(site: Site, lock: Lock, reload: impl Fn() -> Result<Config>) -> Result<()> {
    let (mut terminate, mut interrupt, mut hangup) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?, signal(SignalKind::hangup())?);
    // The scheduler only wakes us. It forgets missed runs and drifts at clock changes, so `Slot` decides what is due.
    let (scheduler, tick, changed) = (JobScheduler::new().await?, Arc::new(Notify::new()), Arc::new(Notify::new()));
    let ticker = tick.clone();
    scheduler.add(tokio_cron_scheduler::Job::new("* * * * * *", move |_, _| ticker.notify_one())?).await?;
    scheduler.start().await?;
    let (sender, mut ended) = tokio::sync::mpsc::unbounded_channel();
    let (children, watcher, now) = (Children::new(sender)?, Watcher::new(changed.clone()), Instant::now());
    let mut daemon = Daemon {
        site,
        lock,
        slots: BTreeMap::new(),
        children,
        watcher,
        sync_at: Some(now),
        changed_at: None,
        wants_embed: false,
        embed_after: now,
    };
    tracing::info!("watching {} with the {} engine", daemon.site.workspace.root.display(), daemon.site.config.engine());
    daemon.load_slots()?;
    loop {
        match daemon.follow_the_world() {
            Ok(Footing::Firm) => daemon.start_what_is_due(),
            Ok(Footing::Gone) => {}
            Err(error) => {
                daemon.children.stop_all(&mut ended).await;
                return Err(error);
            }
        }
        // The scheduler falls silent if the clock is set back, so the loop also wakes by itself.
        let sync_at = daemon.sync_at.filter(|at| *at > Instant::now() && !daemon.children.runs(Step::Sync));
        let wake = sync_at.into_iter().fold(Instant::now() + LONGEST_SLEEP, Instant::min);
        let event = tokio::select! {
            _ = terminate.recv() => Event::Stop,
            _ = interrupt.recv() => Event::Stop,
            _ = hangup.recv() => Event::Reload,
            Some(child) = ended.recv() => Event::Ended(child),
            () = changed.notified() => Event::Changed,
            () = tick.notified() => Event::Tick,
            () = sleep_until(wake) => Event::Tick,
        };
        match event {
            Event::Tick => {}
            Event::Changed => daemon.debounce(),
            Event::Ended(child) => daemon.note_end(&child),
            Event::Reload => {
                if let Err(error) = reload().and_then(|config| daemon.reconfigure(config)) {
                    tracing::error!("kept the old configuration: {}", crate::problem::explain(&error));
                }
            }
            Event::Stop => break,
        }
    }
    daemon.children.stop_all(&mut ended).await;
    // A child that was stopped in mid-write is taken back here, so that the files are whole.
    crate::history::Writer::glance(&daemon.site);
    tracing::info!("stopped");
    Ok(())
}

impl Daemon {
    /// Catches up with a folder that was swapped or emptied, and with a clock that was set back. It fails if another
    /// daemon has taken the new folder.
    fn follow_the_world(&mut self) -> Result<Footing> {
        if self.lock.is_lost() {
            // Making the state folder now would get in the way of a tool that is about to move the workspace back.
            let Ok(workspace) = Workspace::open(&self.site.workspace.root, &self.site.config) else {
                return Ok(Footing::Gone);
            };
            tracing::warn!("the state folder was replaced or removed, so it is opened again");
            self.site = Site::new(workspace, self.site.config.clone(), self.site.host.clone(), self.site.channel);
            self.lock = Lock::take(&self.site.store()?.dir, LockName::Daemon)?;
            self.sync_at = Some(Instant::now());
            // A run that was due in the meantime still is.
            self.slots.iter().try_for_each(|(job, (slot, _))| slot.save(&self.site, *job))?;
            self.load_slots()?;
        } else if self.slots.values().any(|(slot, _)| slot.is_ahead_of(self.site.now())) {
            tracing::warn!("the clock was set back, so the schedule starts from now");
            self.load_slots()?;
        }
        Ok(Footing::Firm)
    }

    fn load_slots(&mut self) -> Result<()> {
        crate::actions::status::note_daemon(&self.site)?;
        for job in Job::ALL {
            let slot = Slot::load(&self.site, job)?;
            slot.save(&self.site, job)?;
            let next = slot.next(&self.site, job);
            tracing::info!(
                "{job}: {}",
                next.map_or("off".into(), |next| format!("next run at {}", self.site.local(next)))
            );
            self.slots.insert(job, (slot, next));
        }
        Ok(())
    }

    fn reconfigure(&mut self, mut config: Config) -> Result<()> {
        let old = &self.site;
        if (&config.workspace, &config.state_dir) != (&old.config.workspace, &old.config.state_dir) {
            tracing::warn!("a new `workspace` or `state_dir` takes effect at the next start");
            config.state_dir.clone_from(&old.config.state_dir);
        }
        self.site = Site::new(Workspace::open(&old.workspace.root, &config)?, config, old.host.clone(), old.channel);
        tracing::info!("reloaded the configuration");
        (self.sync_at, self.embed_after) = (Some(Instant::now()), Instant::now());
        self.load_slots()
    }

    fn debounce(&mut self) {
        let (now, quiet) = (Instant::now(), Duration::from_millis(self.site.config.watch.debounce_ms.into()));
        self.sync_at = Some((now + quiet).min(*self.changed_at.get_or_insert(now) + LONGEST_DEBOUNCE.max(quiet)));
    }

    fn start_what_is_due(&mut self) {
        let (site, now) = (&self.site, Instant::now());
        if self.sync_at.is_some_and(|at| at <= now) && !self.children.runs(Step::Sync) {
            self.watcher.follow(&site.workspace);
            (self.sync_at, self.changed_at) = (None, None);
            self.children.start(site, Step::Sync);
        }
        if self.children.runs_a_job() {
            return;
        }
        // The job that has waited longest goes first, so that a frequent one cannot starve the others.
        let due = self.slots.iter_mut().filter(|(_, (_, next))| next.is_some_and(|next| next <= site.now()));
        if let Some((job, (slot, _))) = due.min_by_key(|(job, (_, next))| {
            (**job == Job::Expire && site.now().duration_since(next.unwrap_or_default()).as_secs() > 3600, *next)
        }) {
            // One model in memory at a time. Embedding takes up where it stopped.
            self.wants_embed |= self.children.stop(Step::Embed);
            tracing::info!("{job} starts");
            self.children.start(site, Step::Job { job: *job, calls_spent: slot.begin(site, *job) });
        } else if self.wants_embed && self.embed_after <= now && !self.children.runs(Step::Embed) {
            self.wants_embed = false;
            self.children.start(site, Step::Embed);
        }
    }

    fn note_end(&mut self, child: &Ended) {
        self.children.forget(child.step);
        let now = Instant::now();
        match (child.step, &child.reply) {
            (Step::Sync, reply) => {
                let again = reply.as_ref().map_or(Some(AFTER_FAILURE.as_secs()), |reply| reply.again_seconds);
                let poll = Some(self.site.config.watch.poll_seconds.into())
                    .filter(|seconds| *seconds > 0)
                    .or(self.watcher.needs_polling());
                let waits = again.into_iter().chain(poll).map(|seconds| now + Duration::from_secs(seconds));
                self.sync_at = waits.chain(self.sync_at).min();
                self.wants_embed |= reply.as_ref().is_some_and(|reply| reply.lacks_vectors);
            }
            (Step::Embed, reply) => {
                self.embed_after =
                    now + if reply.as_ref().is_some_and(|reply| !reply.ok) { AFTER_FAILED_EMBED } else { EMBED_GAP }
            }
            (Step::Job { job, .. }, _) => {
                if let Err(error) = self.note_job(job, child) {
                    tracing::error!("cannot note the run of {job}: {error:#}");
                }
                self.debounce();
            }
        }
    }

    fn note_job(&mut self, job: Job, child: &Ended) -> Result<()> {
        let (site, Some((slot, next))) = (&self.site, self.slots.get_mut(&job)) else { return Ok(()) };
        let reply = child.reply.clone().unwrap_or_default();
        let retry = slot.end(site, child.start, (!reply.ok).then_some(reply.calls));
        *next = slot.next(site, job);
        if !reply.ok {
            tracing::error!(
                "{job} failed; {}",
                retry
                    .and(*next)
                    .map_or("it runs again on schedule".into(), |at| format!("the next try is at {}", site.local(at)))
            );
        }
        slot.save(site, job)?;
        if child.reply.is_none() { crate::jobs::note_crash(site, job, &child.status) } else { Ok(()) }
    }
}
