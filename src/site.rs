//! Everything that a command works on, as plain values: workspace, configuration, clock and store.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::store::Store;
use crate::workspace::Workspace;

/// Told what is being done, how much of it is done, and how much there is.
pub type Progress = Arc<dyn Fn(&str, u64, u64) + Send + Sync>;

/// What the command line read from the environment.
#[derive(Clone)]
pub struct Host {
    /// Where downloaded models go.
    pub cache_dir: Option<PathBuf>,
    pub api_key: Option<String>,
    pub hub: Option<String>,
    pub is_offline: bool,
    pub progress: Progress,
}

/// How a request reached us.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Cli,
    Daemon,
    Mcp,
    Tick,
    Outside,
}

crate::text::display_as_serialized!(Channel);

pub struct Site {
    pub workspace: Workspace,
    pub config: Config,
    pub host: Host,
    pub channel: Channel,
    /// The clock that `--now` set.
    pub clock: Option<Timestamp>,
    /// A dry run or a look into the future: nothing may be written.
    pub is_preview: bool,
    zone: OnceCell<TimeZone>,
    store: OnceCell<Store>,
    warnings: RefCell<Vec<String>>,
}

impl Site {
    pub fn new(workspace: Workspace, config: Config, host: Host, channel: Channel) -> Self {
        let (zone, store, warnings) = Default::default();
        Self { workspace, config, host, channel, clock: None, is_preview: false, zone, store, warnings }
    }

    /// The store, opened on first use.
    pub fn store(&self) -> Result<&Store> {
        if let Some(store) = self.store.get() {
            return Ok(store);
        }
        let dir = &self.workspace.state_dir;
        let store = if self.is_preview { Store::peek(dir) } else { Store::open(dir) }?;
        if self.config.state_dir.is_some() {
            self.claim(&store)?;
        }
        Ok(self.store.get_or_init(|| store))
    }

    /// Ties a state folder to this workspace. With two in one history, a rollback would write one's files into the other.
    fn claim(&self, store: &Store) -> Result<()> {
        let root = self.workspace.root.to_string_lossy();
        match store.get::<String>("store", "workspace")? {
            Some(owner) if owner == root => Ok(()),
            Some(owner) if std::path::Path::new(&owner).exists() => Err(crate::problem::usage(
                format!("the state folder {} belongs to the workspace {owner}", store.dir.display()),
                "Give this workspace a configuration with a `state_dir` of its own.",
            )),
            _ if self.is_preview => Ok(()),
            _ => store.set("store", "workspace", &root),
        }
    }

    pub fn check_writable(&self) -> Result<()> {
        if self.is_preview {
            return Err(crate::problem::usage(
                "--now is in the future, so nothing may be written",
                "Leave --now out, or add --dry-run to a job.",
            ));
        }
        Ok(())
    }

    pub fn zone(&self) -> &TimeZone {
        self.zone.get_or_init(|| self.config.zone().unwrap_or(TimeZone::UTC))
    }

    pub fn now(&self) -> Timestamp {
        self.clock.unwrap_or_else(Timestamp::now)
    }

    pub fn day_of(&self, time: Timestamp) -> Date {
        self.zone().to_datetime(time).date()
    }

    pub fn today(&self) -> Date {
        self.day_of(self.now())
    }

    /// A time as the user's clock shows it.
    pub fn local(&self, time: Timestamp) -> String {
        self.zone().to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
    }

    pub fn warn(&self, warning: impl Into<String>) {
        let warning = crate::text::one_line(&crate::workspace::secrets::mask(&warning.into()));
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn warn_all(&self, warnings: impl IntoIterator<Item = String>) {
        warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.borrow().clone()
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }
}

#[cfg(test)]
impl Site {
    /// A site in a new temporary workspace that holds these files, on the rules engine and in UTC.
    pub fn with_files(files: &[(&str, &str)]) -> (tempfile::TempDir, Self) {
        let dir = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let place = dir.path().join(path);
            std::fs::create_dir_all(place.parent().unwrap()).unwrap();
            std::fs::write(place, text).unwrap();
        }
        let config = Config::parse("engine: rules\ntimezone: UTC").unwrap();
        let workspace = Workspace::open(dir.path(), &config).unwrap();
        let host =
            Host { cache_dir: None, api_key: None, hub: None, is_offline: true, progress: Arc::new(|_, _, _| ()) };
        (dir, Self::new(workspace, config, host, Channel::Cli))
    }
}
