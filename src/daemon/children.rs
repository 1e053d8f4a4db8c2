//! Starts and stops the daemon's child processes. Their memory goes back to the system when they end.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::Result;
use jiff::Timestamp;
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::UnboundedSender;

use super::work::{Work, WorkOrder, WorkResult};
use crate::app::App;

pub struct EndedChild {
    /// The workspace that it worked on.
    pub root: PathBuf,
    pub work: Work,
    pub start: Timestamp,
    /// `None` if the child was killed, or never started.
    pub reply: Option<WorkResult>,
    pub status: String,
}

struct Running {
    work: Work,
    /// `None` if it did not start.
    pid: Option<Pid>,
}

pub struct Children {
    /// Read at the start, because an upgrade replaces the file.
    program: PathBuf,
    running: Vec<Running>,
    ended: UnboundedSender<EndedChild>,
}

impl Children {
    pub fn new(ended: UnboundedSender<EndedChild>) -> Result<Self> {
        Ok(Self { program: std::env::current_exe()?, running: Vec::new(), ended })
    }

    pub fn runs(&self, work: Work) -> bool {
        self.running.iter().any(|child| child.work == work)
    }

    pub fn runs_a_job(&self) -> bool {
        self.running.iter().any(|child| matches!(child.work, Work::Job { .. }))
    }

    pub fn start(&mut self, app: &App, work: Work) {
        self.start_for(app, work, Vec::new());
    }

    /// The child gets the configuration that the daemon holds, so a half-edited file cannot reach it.
    pub fn start_for(&mut self, app: &App, work: Work, roots: Vec<PathBuf>) {
        let order = serde_json::to_vec(&WorkOrder { work, config: app.config.clone(), roots }).unwrap_or_default();
        let mut command = tokio::process::Command::new(&self.program);
        command
            .arg("--workspace")
            .arg(&app.workspace.root)
            .arg("daemon-step")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let child = command.kill_on_drop(true).spawn();
        let pid = child.as_ref().ok().and_then(|child| Pid::from_raw(child.id()?.try_into().ok()?));
        self.running.push(Running { work, pid });
        let ended = self.ended.clone();
        let root = app.workspace.root.clone();
        let start = app.clock.now();
        let output = async move {
            let mut child = child?;
            if let Some(mut stdin) = child.stdin.take() {
                stdin.write_all(&order).await?;
            }
            child.wait_with_output().await
        };
        tokio::spawn(async move {
            let output = output.await;
            let reply = output.as_ref().ok().and_then(|output| serde_json::from_slice(&output.stdout).ok());
            let status = output.map_or_else(|error| error.to_string(), |output| output.status.to_string());
            ended.send(EndedChild { root, work, start, reply, status }).ok();
        });
    }

    pub fn forget(&mut self, work: Work) {
        self.running.retain(|child| child.work != work);
    }

    /// Asks a child to end, and says whether there was one.
    pub fn stop(&self, work: Work) -> bool {
        let mut pids = self.running.iter().filter(|child| child.work == work).filter_map(|child| child.pid);
        pids.any(|pid| kill_process(pid, Signal::TERM).is_ok())
    }

    /// Asks all to end, and says how many have yet to be heard of.
    pub fn stop_all(&self) -> usize {
        for child in &self.running {
            self.stop(child.work);
        }
        self.running.len()
    }
}
