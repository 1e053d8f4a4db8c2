//! OpenClaw's own `write` tool, running in a child process. It is the only thing that changes OpenClaw's records.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::records::OpenClawTrust;
use crate::base::{WorkspacePath, programs};

const SCRIPT: &str = include_str!("write_tool.mjs");
/// It opens the script's own lines, among whatever OpenClaw logs.
const REPLY_MARK: &str = "memsleep: ";
const TIME_LIMIT: Duration = Duration::from_secs(90);

#[derive(Serialize)]
struct TrackedWrite<'a> {
    root: &'a Path,
    path: &'a WorkspacePath,
    before: &'a str,
    after: &'a str,
    trusted: bool,
}

pub struct WriteTool {
    child: Child,
    replies: Receiver<String>,
}

impl OpenClawTrust {
    /// OpenClaw's own installer puts the program into the profile's folder.
    pub fn program(&self, profile: &Path) -> Option<PathBuf> {
        programs::find("openclaw", &[&self.path[..], &[profile.join("bin")]].concat())
    }
}

impl WriteTool {
    /// The script is loaded into the program itself, as only that knows which Node and which package are its own.
    pub fn start(openclaw: &OpenClawTrust, profile: &Path) -> Result<Self> {
        let program = openclaw.program(profile).context("`openclaw` is not on PATH")?;
        let script = utf8_percent_encode(SCRIPT, NON_ALPHANUMERIC);
        let mut child = Command::new(&program)
            .arg("--version")
            .env("NODE_OPTIONS", format!("--import=data:text/javascript,{script}"))
            .env("OPENCLAW_STATE_DIR", profile)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let lines = BufReader::new(child.stdout.take().context("it has no output")?).lines().map_while(Result::ok);
        let (sender, replies) = channel();
        std::thread::spawn(move || {
            let mut own = lines.filter_map(|line| line.strip_prefix(REPLY_MARK).map(str::to_owned));
            own.try_for_each(|reply| sender.send(reply))
        });
        let tool = Self { child, replies };
        tool.await_reply()?;
        Ok(tool)
    }

    /// Has a change of a file recorded. With `is_trusted` it counts as the owner's, and OpenClaw keeps the file's
    /// standing if `before` is what it has on record. Without, it marks the file untrusted.
    pub fn record(
        &mut self,
        root: &Path,
        path: &WorkspacePath,
        [before, after]: [Option<&[u8]>; 2],
        is_trusted: bool,
    ) -> Result<()> {
        let [before, after] = [before, after].map(|bytes| String::from_utf8_lossy(bytes.unwrap_or_default()));
        let change =
            serde_json::to_string(&TrackedWrite { root, path, before: &before, after: &after, trusted: is_trusted })?;
        writeln!(self.child.stdin.as_mut().context("it takes no input")?, "{change}")?;
        self.await_reply()
    }

    fn await_reply(&self) -> Result<()> {
        match self.replies.recv_timeout(TIME_LIMIT) {
            Ok(reply) if reply == "ok" => Ok(()),
            Ok(error) => bail!("OpenClaw's write tool failed: {error}"),
            Err(RecvTimeoutError::Timeout) => bail!("`openclaw` did not answer within {} s", TIME_LIMIT.as_secs()),
            Err(RecvTimeoutError::Disconnected) => bail!("`openclaw` ended without running its write tool"),
        }
    }
}

impl Drop for WriteTool {
    /// The end of its input ends it. One that hangs is killed.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        if self.replies.recv_timeout(Duration::from_secs(5)) != Err(RecvTimeoutError::Disconnected) {
            self.child.kill().ok();
        }
        self.child.wait().ok();
    }
}
