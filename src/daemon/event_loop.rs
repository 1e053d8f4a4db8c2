//! Waits for the next thing to happen, and tells the daemon.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;
use tokio::time::sleep_until;
use tokio_cron_scheduler::JobScheduler;

use super::children::EndedChild;
use super::log_file::rotate_if_large;
use super::supervisor::Supervisor;
use crate::app::App;
use crate::base::explain;

/// Reads the configuration, and opens each workspace that it names.
type OpenApps<'a> = &'a dyn Fn() -> Result<Vec<Result<App>>>;

enum Event {
    Tick,
    Changed,
    Ended(EndedChild),
    Reload,
    Stop,
}

/// Runs until SIGTERM or SIGINT. SIGHUP opens the apps again. `log` is a file that it is to keep small.
pub fn run_daemon(open_apps: OpenApps, log: Option<&Path>) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve(open_apps, log))
}

async fn serve(open_apps: OpenApps<'_>, log: Option<&Path>) -> Result<()> {
    let rotate_log = || _ = log.map(rotate_if_large);
    rotate_log();
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let tick = Arc::new(Notify::new());
    let _scheduler = tick_every_second(tick.clone()).await?;
    let changed = Arc::new(Notify::new());
    let (sender, mut ended) = tokio::sync::mpsc::unbounded_channel();
    let mut daemon = Supervisor::start(open_apps()?, sender, changed.clone())?;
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
        let event = if matches!(event, Event::Tick) && daemon.was_asked_to_reload() { Event::Reload } else { event };
        match event {
            Event::Tick if daemon.is_due_to_retry() => daemon.retry(open_apps()),
            Event::Tick => rotate_log(),
            Event::Changed => daemon.note_changes(),
            Event::Ended(child) => daemon.note_end(&child),
            Event::Reload => match open_apps() {
                Ok(apps) => daemon.reconfigure(apps),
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
