//! Waits for the next thing to happen, and tells the daemon.

use std::sync::Arc;

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;
use tokio::time::sleep_until;
use tokio_cron_scheduler::JobScheduler;

use super::children::Ended;
use super::household::Household;
use crate::problem::explain;
use crate::site::Site;

/// Reads the configuration, and opens each workspace that it names.
type OpenSites<'a> = &'a dyn Fn() -> Result<Vec<Result<Site>>>;

enum Event {
    Tick,
    Changed,
    Ended(Ended),
    Reload,
    Stop,
}

/// Runs until SIGTERM or SIGINT. SIGHUP opens the sites again.
pub fn run_daemon(open_sites: OpenSites) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve(open_sites))
}

async fn serve(open_sites: OpenSites<'_>) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let tick = Arc::new(Notify::new());
    let _scheduler = tick_every_second(tick.clone()).await?;
    let changed = Arc::new(Notify::new());
    let (sender, mut ended) = tokio::sync::mpsc::unbounded_channel();
    let mut daemon = Household::start(open_sites()?, sender, changed.clone())?;
    loop {
        if let Err(error) = daemon.take_turn() {
            daemon.stop_children(&mut ended).await;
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
            Event::Tick if daemon.is_due_to_retry() => daemon.retry(open_sites()),
            Event::Tick => {}
            Event::Changed => daemon.note_changes(),
            Event::Ended(child) => daemon.note_end(&child),
            Event::Reload => match open_sites() {
                Ok(sites) => daemon.reconfigure(sites),
                Err(error) => tracing::error!("kept the old configuration: {}", explain(&error)),
            },
            Event::Stop => break,
        }
    }
    daemon.stop_children(&mut ended).await;
    daemon.leave_files_whole();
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
