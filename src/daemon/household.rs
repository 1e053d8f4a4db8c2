//! All workspaces of one daemon. They take turns, so that twenty need no more memory at a time than one.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::{Duration, Instant, timeout};

use super::children::{Children, Ended};
use super::keeper::{Keeper, Room};
use super::watcher::Watcher;
use super::work::Work;
use crate::problem::explain;
use crate::site::Site;

/// So many workspaces are brought up to date at once, so that one whose lock is taken does not hold up the rest.
const MAX_SYNCS: usize = 2;
/// How long a child that is asked to end may take.
const GRACE: Duration = Duration::from_secs(5);

/// How often a workspace that could not be served is tried again, as its drive may be mounted late.
const RETRY: Duration = Duration::from_secs(5);

pub struct Household {
    keepers: Vec<Keeper>,
    ended: UnboundedSender<Ended>,
    changed: Arc<Notify>,
    /// The position of the keeper that goes first, which moves on so that none can starve the others.
    first: usize,
    /// When to try again, while a workspace is left out.
    retry_at: Option<Instant>,
}

impl Household {
    /// It fails only if no workspace can be served.
    pub fn start(sites: Vec<Result<Site>>, ended: UnboundedSender<Ended>, changed: Arc<Notify>) -> Result<Self> {
        let mut household = Self { keepers: Vec::new(), ended, changed, first: 0, retry_at: None };
        let mut errors: Vec<anyhow::Error> = sites.into_iter().filter_map(|site| household.serve(site).err()).collect();
        let fatal = errors.pop_if(|_| household.keepers.is_empty());
        for error in &errors {
            tracing::error!("left a workspace out: {}", explain(error));
        }
        household.retry_at = (!errors.is_empty()).then(|| Instant::now() + RETRY);
        fatal.map_or(Ok(household), Err)
    }

    pub fn is_due_to_retry(&self) -> bool {
        self.retry_at.is_some_and(|at| at <= Instant::now())
    }

    /// Takes on the workspaces that can be served by now. Those that still cannot were logged the first time.
    pub fn retry(&mut self, sites: Result<Vec<Result<Site>>>) {
        let failures = sites.map(|sites| sites.into_iter().filter_map(|site| self.serve(site).err()).count());
        self.retry_at = (!matches!(failures, Ok(0))).then(|| Instant::now() + RETRY);
    }

    fn serve(&mut self, site: Result<Site>) -> Result<()> {
        let site = site?;
        if self.keeper_of(&site).is_none() {
            let children = Children::new(self.ended.clone())?;
            self.keepers.push(Keeper::start(site, children, Watcher::new(self.changed.clone()))?);
        }
        Ok(())
    }

    fn keeper_of(&mut self, site: &Site) -> Option<&mut Keeper> {
        self.keepers.iter_mut().find(|keeper| keeper.site.workspace.root == site.workspace.root)
    }

    /// Gives each workspace its new configuration, and takes on those that are new in it.
    pub fn reconfigure(&mut self, sites: Vec<Result<Site>>) {
        self.retry_at = Some(Instant::now() + RETRY);
        let mut wanted: Vec<Site> = Vec::new();
        for site in sites {
            wanted.extend(site.inspect_err(|error| tracing::error!("left a workspace out: {}", explain(error))));
        }
        let is_wanted = |keeper: &Keeper| wanted.iter().any(|site| site.workspace.root == keeper.site.workspace.root);
        if !self.keepers.iter().all(is_wanted) {
            tracing::warn!("a workspace that is no longer named is served until the next start");
        }
        for site in wanted {
            let result = match self.keeper_of(&site) {
                Some(keeper) => keeper.reconfigure(site.config),
                None => self.serve(Ok(site)),
            };
            if let Err(error) = result {
                tracing::error!("kept the old configuration: {}", explain(&error));
            }
        }
    }

    /// Starts what is due. A workspace that another daemon has taken is given up, and the last one ends the daemon.
    pub fn take_turn(&mut self) -> Result<()> {
        let count = self.keepers.len();
        let order = (self.first..self.first + count).map(|at| at % count);
        for at in order {
            let had_job = self.runs_a_job();
            let room = self.room();
            if let Err(error) = self.keepers[at].take_turn(room) {
                if count == 1 {
                    return Err(error);
                }
                self.keepers.remove(at).children.stop_all();
                tracing::error!("gave a workspace up: {}", explain(&error));
                break;
            }
            if !had_job && self.runs_a_job() {
                self.first = at + 1;
                // One model in memory at a time.
                self.keepers.iter_mut().for_each(Keeper::pause_embedding);
            }
        }
        Ok(())
    }

    fn runs_a_job(&self) -> bool {
        self.keepers.iter().any(|keeper| keeper.children.runs_a_job())
    }

    fn room(&self) -> Room {
        let running = |work: Work| self.keepers.iter().filter(|keeper| keeper.children.runs(work)).count();
        Room {
            for_sync: running(Work::Sync) < MAX_SYNCS,
            for_job: !self.runs_a_job(),
            for_embedding: running(Work::Embed) == 0,
        }
    }

    pub fn next_turn(&self) -> Instant {
        self.keepers.iter().map(Keeper::next_turn).min().unwrap_or_else(Instant::now)
    }

    pub fn note_changes(&mut self) {
        self.keepers.iter_mut().for_each(Keeper::note_changes);
    }

    pub fn note_end(&mut self, child: &Ended) {
        if let Some(keeper) = self.keepers.iter_mut().find(|keeper| keeper.site.workspace.root == child.root) {
            keeper.note_end(child);
        }
    }

    pub async fn stop_children(&mut self, ended: &mut UnboundedReceiver<Ended>) {
        let mut running: usize = self.keepers.iter().map(|keeper| keeper.children.stop_all()).sum();
        while running > 0 && timeout(GRACE, ended.recv()).await.is_ok() {
            running -= 1;
        }
    }

    /// A child that was stopped in mid-write is taken back here, so that the files are whole.
    pub fn leave_files_whole(&self) {
        self.keepers.iter().for_each(|keeper| keeper.site.record_outside_edits());
    }
}
