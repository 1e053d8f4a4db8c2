//! All workspaces of one daemon. They take turns, so that twenty need no more memory at a time than one.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::{Duration, Instant, timeout};

use super::children::{Children, EndedChild};
use super::digest_timer::DigestTimer;
use super::watcher::Watcher;
use super::work::Work;
use super::workspace_state::{Room, WorkspaceState};
use crate::app::App;
use crate::base::explain;
use crate::store::reload;

/// So many workspaces are brought up to date at once, so that one whose lock is taken does not hold up the rest.
const MAX_SYNCS: usize = 2;
/// How long a child that is asked to end may take.
const GRACE: Duration = Duration::from_secs(5);

/// How often a workspace that could not be served is tried again, as its drive may be mounted late.
const RETRY: Duration = Duration::from_secs(5);

pub struct Supervisor {
    workspaces: Vec<WorkspaceState>,
    ended: UnboundedSender<EndedChild>,
    changed: Arc<Notify>,
    /// The position of the workspace that goes first, which moves on so that none can starve the others.
    first: usize,
    /// When to try again, while a workspace is left out.
    retry_at: Option<Instant>,
    digest: DigestTimer,
}

impl Supervisor {
    /// It fails only if no workspace can be served.
    pub fn start(apps: Vec<Result<App>>, ended: UnboundedSender<EndedChild>, changed: Arc<Notify>) -> Result<Self> {
        let mut supervisor =
            Self { workspaces: Vec::new(), ended, changed, first: 0, retry_at: None, digest: DigestTimer::default() };
        let mut errors: Vec<anyhow::Error> = apps.into_iter().filter_map(|app| supervisor.serve(app).err()).collect();
        let fatal = errors.pop_if(|_| supervisor.workspaces.is_empty());
        for error in &errors {
            tracing::error!("left a workspace out: {}", explain(error));
        }
        supervisor.retry_at = (!errors.is_empty()).then(|| Instant::now() + RETRY);
        fatal.map_or(Ok(supervisor), Err)
    }

    pub fn is_due_to_retry(&self) -> bool {
        self.retry_at.is_some_and(|at| at <= Instant::now())
    }

    /// Takes on the workspaces that can be served by now. Those that still cannot were logged the first time.
    pub fn retry(&mut self, apps: Result<Vec<Result<App>>>) {
        let failures = apps.map(|apps| apps.into_iter().filter_map(|app| self.serve(app).err()).count());
        self.retry_at = (!matches!(failures, Ok(0))).then(|| Instant::now() + RETRY);
    }

    fn serve(&mut self, app: Result<App>) -> Result<()> {
        let app = app?;
        if self.state_of(&app).is_none() {
            let children = Children::new(self.ended.clone())?;
            self.workspaces.push(WorkspaceState::start(app, children, Watcher::new(self.changed.clone()))?);
        }
        Ok(())
    }

    fn state_of(&mut self, app: &App) -> Option<&mut WorkspaceState> {
        self.workspaces.iter_mut().find(|state| state.app.workspace.root == app.workspace.root)
    }

    /// Gives each workspace its new configuration, and takes on those that are new in it.
    pub fn reconfigure(&mut self, apps: Vec<Result<App>>) {
        self.retry_at = Some(Instant::now() + RETRY);
        let mut wanted: Vec<App> = Vec::new();
        for app in apps {
            wanted.extend(app.inspect_err(|error| tracing::error!("left a workspace out: {}", explain(error))));
        }
        let is_wanted =
            |state: &WorkspaceState| wanted.iter().any(|app| app.workspace.root == state.app.workspace.root);
        if !self.workspaces.iter().all(is_wanted) {
            tracing::warn!("a workspace that is no longer named is served until the next start");
        }
        for app in wanted {
            let result = match self.state_of(&app) {
                Some(state) => state.reconfigure(app.config),
                None => self.serve(Ok(app)),
            };
            if let Err(error) = result {
                tracing::error!("kept the old configuration: {}", explain(&error));
            }
        }
    }

    /// Starts what is due. A workspace that another daemon has taken is given up, and the last one ends the daemon.
    pub fn take_turn(&mut self) -> Result<()> {
        let count = self.workspaces.len();
        let order = (self.first..self.first + count).map(|at| at % count);
        for at in order {
            let had_job = self.runs_a_job();
            let room = self.room();
            if let Err(error) = self.workspaces[at].take_turn(room) {
                if count == 1 {
                    return Err(error);
                }
                self.workspaces.remove(at).children.stop_all();
                tracing::error!("gave a workspace up: {}", explain(&error));
                break;
            }
            if !had_job && self.runs_a_job() {
                self.first = at + 1;
                // One model in memory at a time.
                self.workspaces.iter_mut().for_each(WorkspaceState::pause_embedding);
            }
        }
        self.start_digest_if_due();
        Ok(())
    }

    /// It waits for a job that is running, so that it tells of that too.
    fn start_digest_if_due(&mut self) {
        let is_free = !self.runs_a_job() && !self.workspaces[0].children.runs(Work::Digest);
        if is_free && self.digest.take_turn(&self.workspaces[0].app) {
            let roots = self.workspaces.iter().map(|state| state.app.workspace.root.clone()).collect();
            let WorkspaceState { app, children, .. } = &mut self.workspaces[0];
            children.start_for(app, Work::Digest, roots);
        }
    }

    pub fn was_asked_to_reload(&self) -> bool {
        self.workspaces.iter().filter(|state| reload::take_request(&state.app.workspace.state_dir)).count() > 0
    }

    fn runs_a_job(&self) -> bool {
        self.workspaces.iter().any(|state| state.children.runs_a_job())
    }

    fn room(&self) -> Room {
        let running = |work: Work| self.workspaces.iter().filter(|state| state.children.runs(work)).count();
        Room {
            for_sync: running(Work::Sync) < MAX_SYNCS,
            for_job: !self.runs_a_job(),
            for_embedding: running(Work::Embed) == 0,
        }
    }

    pub fn next_turn(&self) -> Instant {
        self.workspaces.iter().map(WorkspaceState::next_turn).min().unwrap_or_else(Instant::now)
    }

    pub fn note_changes(&mut self) {
        self.workspaces.iter_mut().for_each(WorkspaceState::note_changes);
    }

    pub fn note_end(&mut self, child: &EndedChild) {
        if child.work == Work::Digest && !child.reply.as_ref().is_some_and(|reply| reply.ok) {
            self.digest.note_failure();
        }
        if let Some(state) = self.workspaces.iter_mut().find(|state| state.app.workspace.root == child.root) {
            state.note_end(child);
        }
    }

    pub async fn stop_children(&mut self, ended: &mut UnboundedReceiver<EndedChild>) {
        let mut running: usize = self.workspaces.iter().map(|state| state.children.stop_all()).sum();
        while running > 0 && timeout(GRACE, ended.recv()).await.is_ok() {
            running -= 1;
        }
    }

    /// A child that was stopped in mid-write is taken back here, so that the files are whole.
    pub fn leave_files_whole(&self) {
        self.workspaces.iter().for_each(|state| state.app.record_outside_edits());
    }
}
