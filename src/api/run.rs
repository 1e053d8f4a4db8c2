//! Runs jobs now, for real or dry.

use anyhow::Result;
use serde::Serialize;

use super::results::Failed;
use crate::app::App;
use crate::config::Job;
use crate::jobs::{Options, Outcome, dry_run, run_job};
use crate::review::SuggestionView;
use crate::store::{Lock, LockName, Store};

pub const SENDING_CODE: &str = "Each week, drift checks what this project's instructions and memory say against its code. A model then gets\n\
    excerpts of files that git tracks, with secrets masked. `schedule.drift: off` declines.\n";

/// For where the owner is told of that, or asks for drift by name.
pub fn start_sending_code(app: &App) -> Result<()> {
    if app.workspace.project.is_some() { app.transaction(Store::start_sending_code) } else { Ok(()) }
}

pub struct Runner<'a> {
    app: &'a App,
    options: Options,
    /// A dry run has none.
    lock: Option<Lock>,
}

#[derive(Default, Serialize)]
pub struct Runs {
    pub runs: Vec<RunResult>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum RunResult {
    Ran(Box<Outcome>),
    Failed {
        job: Job,
        #[serde(flatten)]
        failed: Failed,
        suggestions: [SuggestionView; 0],
        warnings: Vec<String>,
    },
}

impl<'a> Runner<'a> {
    pub fn new(app: &'a App, options: Options, is_dry: bool) -> Result<Self> {
        let lock = (!is_dry).then(|| app.check_writable().and_then(|()| app.lock(LockName::Job))).transpose()?;
        Ok(Self { app, options, lock })
    }

    pub fn run(&self, job: Job) -> Result<Outcome> {
        match &self.lock {
            Some(lock) => run_job(self.app, job, self.options, lock),
            None => dry_run(self.app, job, self.options, self.app.config.engine()),
        }
    }
}
