//! When the daemon next has `digest.command` run.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use crate::api::digest::is_due;
use crate::app::App;

const RETRY: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct DigestTimer {
    /// Before the first, one may have been missed. Each workspace's store knows.
    started: Option<Timestamp>,
    retry_at: Option<Instant>,
}

impl DigestTimer {
    /// Says whether one is to start now.
    pub fn take_turn(&mut self, app: &App) -> bool {
        let is_time = || {
            self.started.is_none_or(|last| is_due(app, last)) || self.retry_at.is_some_and(|at| at <= Instant::now())
        };
        let starts = !app.config.digest.command.is_empty() && is_time();
        if starts {
            *self = Self { started: Some(app.clock.now()), retry_at: None };
        }
        starts
    }

    pub fn note_failure(&mut self) {
        self.retry_at = Some(Instant::now() + RETRY);
    }
}
