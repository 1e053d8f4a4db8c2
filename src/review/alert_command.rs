//! Runs `alert.command` with a time limit.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::config::Alert;

pub fn run(config: &Alert, input: String) -> Result<()> {
    let [program, arguments @ ..] = config.command.as_slice() else { return Ok(()) };
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).process_group(0);
    let mut child = command.spawn().with_context(|| format!("cannot start {program}"))?;
    // A command that never reads must not hold us up.
    let stdin = child.stdin.take();
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(config.timeout_seconds.into()) {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => bail!("{program} ended with {status}"),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
    child.wait()?;
    bail!("{program} did not end within {} s", config.timeout_seconds)
}
