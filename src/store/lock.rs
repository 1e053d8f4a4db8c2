//! Locks that the operating system releases when their process ends.

use std::fs::{File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::base::refused;

#[derive(Clone, Copy, Debug)]
pub enum LockName {
    Daemon,
    Job,
    Write,
    /// The agent's own, on one of its files.
    Agent,
}

impl LockName {
    fn file(self) -> &'static str {
        match self {
            Self::Daemon => "daemon.lock",
            Self::Job => "job.lock",
            Self::Write | Self::Agent => "write.lock",
        }
    }

    /// Only writers wait their turn. The others just outwait a `status` that is looking.
    fn patience(self) -> Duration {
        match self {
            Self::Write | Self::Agent => Duration::from_secs(10),
            Self::Daemon | Self::Job => Duration::from_millis(200),
        }
    }

    fn refusal(self) -> anyhow::Error {
        match self {
            Self::Daemon => refused("a daemon already runs on this workspace", "`memsleep status` shows it."),
            Self::Job => refused("a job is already running on this workspace", "Wait for it to end, then try again."),
            Self::Write => refused("another memsleep has been writing for 10 s", "Try again in a moment."),
            Self::Agent => refused("the agent has had its memory locked for 10 s", "Try again in a moment."),
        }
    }
}

/// Held until it is dropped.
pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// The lock, unless somebody holds it.
    pub fn try_take(dir: &Path, name: LockName) -> Result<Option<Self>> {
        Self::try_take_file(dir.join(name.file()))
    }

    fn try_take_file(path: PathBuf) -> Result<Option<Self>> {
        let cannot = || format!("cannot lock {}", path.display());
        let file = File::options().create(true).append(true).open(&path).with_context(cannot)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { file, path })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(cannot),
        }
    }

    /// The lock or a refusal.
    pub fn take(dir: &Path, name: LockName) -> Result<Self> {
        Self::take_file(&dir.join(name.file()), name)
    }

    pub fn take_file(path: &Path, name: LockName) -> Result<Self> {
        let start = Instant::now();
        loop {
            if let Some(lock) = Self::try_take_file(path.to_owned())? {
                return Ok(lock);
            }
            if start.elapsed() > name.patience() {
                return Err(name.refusal());
            }
            std::thread::sleep(Duration::from_millis(fastrand::u64(2..12)));
        }
    }

    /// Whether its file was removed or replaced, so that it keeps nobody out.
    pub fn is_lost(&self) -> bool {
        let identity = |file: std::fs::Metadata| (file.dev(), file.ino());
        self.file.metadata().ok().map(identity) != self.path.metadata().ok().map(identity)
    }

    pub fn is_held(dir: &Path, name: LockName) -> bool {
        File::open(dir.join(name.file()))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
