//! The domains of launchd, and loading an agent into one.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::base::programs::{self, Ended};

/// launchd gives a job 20 s to end.
const LIMIT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    Desktop,
    /// That of a user who is logged in only by SSH.
    Background,
}

fn launchctl(words: &[&str]) -> Result<Ended> {
    let mut command = Command::new("launchctl");
    command.args(words);
    programs::run(command, "", LIMIT)
}

impl Domain {
    pub fn of_this_login() -> Self {
        let lacks_a_desktop = launchctl(&["print", &Self::Desktop.target()]).is_ok_and(|ended| !ended.status.success());
        if lacks_a_desktop { Self::Background } else { Self::Desktop }
    }

    pub fn target(self) -> String {
        format!("{}/{}", if self == Self::Desktop { "gui" } else { "user" }, rustix::process::getuid().as_raw())
    }

    pub fn session_type(self) -> &'static str {
        if self == Self::Desktop { "Aqua" } else { "Background" }
    }

    /// launchd refuses a label that is loaded, so an earlier daemon is taken out first.
    pub fn load(self, label: &str, file: &Path) -> Result<()> {
        Self::Desktop.unload(label)?;
        Self::Background.unload(label)?;
        let ended = launchctl(&["bootstrap", &self.target(), &file.to_string_lossy()])?;
        ensure!(ended.status.success(), "launchctl: {}", ended.stderr);
        Ok(())
    }

    /// `bootout` may return while the job is still ending.
    fn unload(self, label: &str) -> Result<()> {
        let (service, start) = (format!("{}/{label}", self.target()), Instant::now());
        launchctl(&["bootout", &service])?;
        while launchctl(&["print", &service])?.status.success() {
            ensure!(start.elapsed() < LIMIT, "{service} does not stop");
            std::thread::sleep(POLL);
        }
        Ok(())
    }
}
