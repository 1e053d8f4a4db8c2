//! One workspace with its configuration, clock and store. It builds what each lower layer needs, and none of those sees it.

mod knowledge;
mod notes;
mod questions;
mod reviewing;
mod searching;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::agents::{Machine, OpenClawHome};
use crate::base::{Clock, ShowProgress, Warnings, refused, usage};
use crate::config::{Config, Job, LayoutName};
use crate::history::trust::OpenClawTrust;
use crate::history::{Channel, History, OutsideText, Sightings, Writer};
use crate::recall::embedder::{Host, ModelSupply};
use crate::store::{DaemonSettings, Lock, LockName, Store, make_state_dir};
use crate::workspace::Workspace;

pub use notes::Appended;

/// What the command line read from the environment.
#[derive(Clone)]
pub struct Environment {
    pub host: Host,
    pub api_key: Option<String>,
    /// The folders of PATH.
    pub path: Vec<PathBuf>,
    pub machine: Machine,
    pub show_progress: ShowProgress,
}

pub struct App {
    pub workspace: Workspace,
    pub config: Config,
    pub environment: Environment,
    pub channel: Channel,
    pub clock: Clock,
    pub warnings: Warnings,
    /// A dry run or a look into the future: nothing may be written.
    pub is_preview: bool,
    /// A preview that works on a copy of the store.
    is_dry_run: bool,
    pub openclaw: OpenClawTrust,
    /// A second workspace that the same agent is served from.
    pub companion: Option<Box<App>>,
    store: OnceCell<Store>,
}

impl App {
    pub fn new(workspace: Workspace, config: Config, environment: Environment, channel: Channel) -> Self {
        Self {
            clock: Clock::in_zone(config.timezone.clone()),
            openclaw: OpenClawTrust {
                profiles: OpenClawHome::folders_for(&environment.machine, &workspace.root),
                path: environment.path.clone(),
            },
            workspace,
            config,
            environment,
            channel,
            warnings: Warnings::default(),
            is_preview: false,
            is_dry_run: false,
            companion: None,
            store: OnceCell::new(),
        }
    }

    /// The same workspace opened anew, with another configuration.
    pub fn reopened(&self, config: Config) -> Result<Self> {
        let workspace = Workspace::open(&self.workspace.root, self.workspace.layout.name(), &config)?;
        Ok(Self::new(workspace, config, self.environment.clone(), self.channel))
    }

    /// Another workspace under the same configuration.
    pub fn beside(&self, root: &Path) -> Result<Self> {
        let workspace = Workspace::open(root, LayoutName::Auto, &self.config)?;
        Ok(Self::new(workspace, self.config.clone(), self.environment.clone(), self.channel))
    }

    /// One on which a job runs as it really would, and leaves no trace.
    pub fn for_a_dry_run(&self, config: Config) -> Result<Self> {
        Ok(Self { clock: self.clock.clone(), is_preview: true, is_dry_run: true, ..self.reopened(config)? })
    }

    pub fn with_companion(&self) -> impl Iterator<Item = &App> {
        [self].into_iter().chain(self.companion.as_deref())
    }

    /// The store, opened on first use.
    pub fn store(&self) -> Result<&Store> {
        if let Some(store) = self.store.get() {
            return Ok(store);
        }
        let dir = &self.workspace.state_dir;
        let store = match (self.is_dry_run, self.is_preview) {
            (true, _) => Store::open_copy(dir)?,
            (false, true) => Store::open_unchanged(dir)?,
            (false, false) => Store::open(dir)?,
        };
        let own_folder = self.workspace.layout.own_folder();
        if !self.is_preview && !own_folder.is_empty() {
            make_state_dir(&self.workspace.root.join(own_folder))?;
        }
        if self.config.state_dir.is_some() && !self.workspace.layout.is_read_only() {
            self.claim(&store)?;
            if !self.is_preview {
                self.workspace.keep_state_dir()?;
            }
        }
        if !self.is_preview && self.config.layout == LayoutName::Auto {
            // On a full disk it is found anew the next time.
            self.workspace.keep_layout().ok();
        }
        Ok(self.store.get_or_init(|| store))
    }

    /// Ties a state folder to this workspace. With two in one history, a rollback would write one's files into the other.
    fn claim(&self, store: &Store) -> Result<()> {
        let root = self.workspace.root.to_string_lossy();
        match store.owner()? {
            Some(owner) if owner == root => Ok(()),
            Some(owner) if Path::new(&owner).exists() => Err(usage(
                format!("the state folder {} belongs to the workspace {owner}", store.dir.display()),
                "Give this workspace a configuration with a `state_dir` of its own.",
            )),
            _ if self.is_preview => Ok(()),
            _ => store.set_owner(&root),
        }
    }

    pub fn lock(&self, name: LockName) -> Result<Lock> {
        Lock::take(&self.store()?.dir, name)
    }

    pub fn check_writable(&self) -> Result<()> {
        if self.workspace.layout.is_read_only() {
            let hint = "Codex writes them anew from its transcripts. Tell Codex what has changed.";
            return Err(refused("Codex's own memories are only searched", hint));
        }
        if self.is_preview {
            let hint = "Leave --now out, or add --dry-run to a job.";
            return Err(usage("--now is in the future, so nothing may be written", hint));
        }
        Ok(())
    }

    pub fn history(&self) -> Result<History<'_>> {
        let Self { workspace, clock, warnings, openclaw, .. } = self;
        Ok(History { workspace, store: self.store()?, clock, warnings, openclaw })
    }

    pub fn outside_text(&self) -> Result<OutsideText<'_>> {
        self.history().map(OutsideText::of)
    }

    pub fn writer(&self) -> Result<Writer<'_>> {
        self.check_writable()?;
        Writer::take(self.history()?, self.channel)
    }

    /// Changes the store as one transaction, under the write lock. A dry run's copy needs no lock.
    pub fn transaction<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let _writer = (!self.is_dry_run).then(|| self.writer()).transpose()?;
        let store = self.store()?;
        store.atomically(|| work(store))
    }

    /// For a command that only reads. It neither waits nor fails.
    pub fn record_outside_edits(&self) {
        if self.check_writable().is_ok()
            && let Err(error) = self.history().and_then(Writer::catch_up_if_free)
        {
            self.warnings.add(format!("outside edits were not recorded: {error:#}"));
        }
    }

    pub fn sightings(&self) -> Result<Sightings> {
        Sightings::load(self.store()?, &self.clock, self.config.expire.grace_days)
    }

    /// Those that have work here.
    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        Job::ALL.into_iter().filter(|job| *job != Job::Drift || self.workspace.project.is_some())
    }

    /// What a daemon on this app runs with.
    pub fn daemon_settings(&self) -> DaemonSettings {
        let timezone = self.clock.zone().iana_name().map(str::to_owned);
        DaemonSettings { engine: self.config.engine(), schedule: self.config.schedule.clone(), timezone }
    }

    pub fn model_supply(&self) -> ModelSupply<'_> {
        let Environment { host, show_progress, .. } = &self.environment;
        ModelSupply { config: &self.config.models, host, progress: show_progress }
    }
}

#[cfg(test)]
mod samples {
    use super::*;

    impl App {
        /// An app in a new temporary workspace that holds these files, on the rules engine and in UTC.
        pub fn with_files(files: &[(&str, &str)]) -> (tempfile::TempDir, Self) {
            let dir = tempfile::tempdir().unwrap();
            for (path, text) in files {
                let place = dir.path().join(path);
                std::fs::create_dir_all(place.parent().unwrap()).unwrap();
                std::fs::write(place, text).unwrap();
            }
            let config = Config::parse("engine: rules\ntimezone: UTC").unwrap();
            let workspace = Workspace::open(dir.path(), LayoutName::Auto, &config).unwrap();
            let show_progress: ShowProgress = std::sync::Arc::new(|_, _, _| ());
            let environment = Environment {
                host: Host::default(),
                api_key: None,
                path: Vec::new(),
                machine: Machine::default(),
                show_progress,
            };
            (dir, Self::new(workspace, config, environment, Channel::Cli))
        }
    }
}
