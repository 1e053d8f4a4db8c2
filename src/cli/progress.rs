//! Logs and progress, both on standard error.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::base::ShowProgress;

/// Without a terminal there is no bar, but long work still gets a log line this often.
const LOG_EVERY: Duration = Duration::from_secs(15);

/// Logs only our own lines, because those of other crates may hold a note's text. `MEMSLEEP_LOG` sets the level.
pub fn start_logging() {
    let level = std::env::var("MEMSLEEP_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("memsleep", level)).init();
}

pub fn reporter() -> ShowProgress {
    if std::io::stderr().is_terminal() { as_bar() } else { as_log_lines() }
}

fn as_log_lines() -> ShowProgress {
    let last = Mutex::new(Instant::now());
    Arc::new(move |what, done, all| {
        let Ok(mut last) = last.lock() else { return };
        if last.elapsed() > LOG_EVERY && done > 0 && done < all {
            *last = Instant::now();
            tracing::info!("{what}: {done} of {all}");
        }
    })
}

fn as_bar() -> ShowProgress {
    let shown: Mutex<Option<ProgressBar>> = Mutex::default();
    Arc::new(move |what, done, all| {
        let Ok(mut shown) = shown.lock() else { return };
        if done >= all {
            return shown.take().iter().for_each(ProgressBar::finish_and_clear);
        }
        let style = || {
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
                .unwrap_or_else(|_| ProgressStyle::default_bar())
        };
        let bar = shown.get_or_insert_with(|| ProgressBar::new(all).with_style(style()));
        if bar.message() != what {
            bar.set_message(what.to_owned());
            bar.set_length(all);
        }
        bar.set_position(done);
    })
}
