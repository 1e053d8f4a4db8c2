//! Waits for the next thing to happen, and tells the daemon.

use std::sync::Arc;

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;
use tokio::time::sleep_until;
use tokio_cron_scheduler::JobScheduler;

use super::children::{Children, Ended};
use super::state::Daemon;
use super::watcher::Watcher;
use crate::config::Config;
use crate::problem::explain;
use crate::site::Site;
use crate::store::{Lock, LockName};

enum Event {
    Tick,
    Changed,
    Ended(Ended),
    Reload,
    Stop,
}

/// Runs until SIGTERM or SIGINT. `reload` reads the configuration again.
pub fn run_daemon(site: Site, reload: impl Fn() -> Result<Config>) -> Result<()> {
    let lock = site.lock(LockName::Daemon)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve(site, lock, reload))
}

async fn serve(site: Site, lock: Lock, reload: impl Fn() -> Result<Config>) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let tick = Arc::new(Notify::new());
    let _scheduler = tick_every_second(tick.clone()).await?;
    let changed = Arc::new(Notify::new());
    let (sender, mut ended) = tokio::sync::mpsc::unbounded_channel();
    let mut daemon = Daemon::start(site, lock, Children::new(sender)?, Watcher::new(changed.clone()))?;
    loop {
        if let Err(error) = daemon.take_turn() {
            daemon.children.stop_all(&mut ended).await;
            return Err(error);
        }
        let event = tokio::select! {
            _ = terminate.recv() => Event::Stop,
            _ = interrupt.recv() => Event::Stop,
            _ = hangup.recv() => Event::Reload,
            Some(child) = ended.recv() => Event::Ended(child),
            () = changed.notified() => Event::Changed,
            () = tick.notified() => Event::Tick,
            () = sleep_until(daemon.next_turn()) => Event::Tick,
        };
        match event {
            Event::Tick => {}
            Event::Changed => daemon.sync_when_quiet(),
            Event::Ended(child) => daemon.note_end(&child),
            Event::Reload => {
                if let Err(error) = reload().and_then(|config| daemon.reconfigure(config)) {
                    tracing::error!("kept the old configuration: {}", explain(&error));
                }
            }
            Event::Stop => break,
        }
    }
    daemon.children.stop_all(&mut ended).await;
    // A child that was stopped in mid-write is taken back here, so that the files are whole.
    daemon.site.record_outside_edits();
    tracing::info!("stopped");
    Ok(())
}

/// The scheduler only wakes us. It forgets missed runs and drifts at clock changes, so `Timetable` decides what is due.
async fn tick_every_second(tick: Arc<Notify>) -> Result<JobScheduler> {
    let scheduler = JobScheduler::new().await?;
    scheduler.add(tokio_cron_scheduler::Job::new("* * * * * *", move |_, _| tick.notify_one())?).await?;
    scheduler.start().await?;
    Ok(scheduler)
}
