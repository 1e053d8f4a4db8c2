//! Starts and stops the daemon's child processes. Their memory goes back to the system when they end.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use super::step::{Order, Reply, Step};
use crate::site::Site;

pub struct Ended {
    pub step: Step,
    pub start: Timestamp,
    /// `None` if the child was killed, or never started.
    pub reply: Option<Reply>,
    pub status: String,
}

pub struct Children {
    /// Read at the start, because an upgrade replaces the file.
    program: PathBuf,
    running: Vec<(Step, Option<Pid>)>,
    ended: UnboundedSender<Ended>,
}

impl Children {
    pub fn new(ended: UnboundedSender<Ended>) -> Result<Self> {
        Ok(Self { program: std::env::current_exe()?, running: Vec::new(), ended })
    }

    pub fn runs(&self, step: Step) -> bool {
        self.running.iter().any(|child| child.0 == step)
    }

    pub fn runs_a_job(&self) -> bool {
        self.running.iter().any(|child| matches!(child.0, Step::Job { .. }))
    }

    /// The child gets the configuration that the daemon holds, so a half-edited file cannot reach it.
    pub fn start(&mut self, site: &Site, step: Step) {
        let order = serde_json::to_vec(&Order { step, config: site.config.clone() }).unwrap_or_default();
        let mut command = tokio::process::Command::new(&self.program);
        command
            .arg("--workspace")
            .arg(&site.workspace.root)
            .arg("daemon-step")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let child = command.kill_on_drop(true).spawn();
        self.running.push((step, child.as_ref().ok().and_then(|child| Pid::from_raw(child.id()?.try_into().ok()?))));
        let (ended, start) = (self.ended.clone(), site.now());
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
            ended.send(Ended { step, start, reply, status }).ok();
        });
    }

    pub fn forget(&mut self, step: Step) {
        self.running.retain(|child| child.0 != step);
    }

    /// Asks a child to end, and says whether there was one.
    pub fn stop(&self, step: Step) -> bool {
        self.running
            .iter()
            .filter(|child| child.0 == step)
            .filter_map(|child| child.1)
            .any(|pid| kill_process(pid, Signal::TERM).is_ok())
    }

    pub async fn stop_all(&mut self, ended: &mut UnboundedReceiver<Ended>) {
        self.running.iter().for_each(|child| _ = self.stop(child.0));
        while !self.running.is_empty()
            && let Ok(Some(child)) = tokio::time::timeout(Duration::from_secs(5), ended.recv()).await
        {
            self.forget(child.step);
        }
    }
}
