//! Finds other programs, and runs one with no shell and within a time limit.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::fs::{Access, access};
use rustix::process::{Pid, Signal, kill_process_group};

use super::tether::Tether;

const MAX_OUTPUT_MIB: u64 = 16;
/// How long a program that is asked to end may take.
const GRACE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(10);

pub struct Ended {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Where a program is, by its own path or else in one of the folders of PATH.
pub fn find(program: &str, path: &[PathBuf]) -> Option<PathBuf> {
    let can_run = |file: &PathBuf| file.is_file() && access(file, Access::EXEC_OK).is_ok();
    if program.contains('/') {
        return Some(Path::new(program).to_owned()).filter(can_run);
    }
    path.iter().map(|folder| folder.join(program)).find(can_run)
}

/// Runs a command to its end. Once the time is up, it is killed with all that it started.
pub fn run(mut command: Command, input: &str, time_limit: Duration) -> Result<Ended> {
    let program = command.get_program().display().to_string();
    // With pipes, a program that never reads, or that leaves a child behind, would hold us up.
    let mut stdin = tempfile::tempfile().context("cannot make a temporary file")?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).process_group(0);
    // In a group of its own it gets no Ctrl-C, and nobody would be left to time it.
    let tether = Tether::start();
    let mut child = command.spawn().with_context(|| format!("cannot start {program}"))?;
    let _tied = tether.and_then(|tether| tether.tie_to(Pid::from_child(&child)));

    let start = Instant::now();
    let fault = loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ended { status, stdout: text_of(stdout)?, stderr: text_of(stderr)? });
        }
        if start.elapsed() >= time_limit {
            break format!("did not end within {} s", time_limit.as_secs());
        }
        if stdout.metadata()?.len() + stderr.metadata()?.len() > MAX_OUTPUT_MIB << 20 {
            break format!("printed over {MAX_OUTPUT_MIB} MiB");
        }
        // A quick program is not kept waiting.
        std::thread::sleep(POLL.min(start.elapsed() / 4));
    };
    stop(&mut child)?;
    bail!("{program} {fault}")
}

/// It asks first, as only the program can end a child that has left its group. OpenClaw starts such a child.
fn stop(child: &mut Child) -> Result<()> {
    let group = Pid::from_child(child);
    kill_process_group(group, Signal::TERM).ok();
    let asked = Instant::now();
    while child.try_wait()?.is_none() && asked.elapsed() < GRACE {
        std::thread::sleep(POLL);
    }
    kill_process_group(group, Signal::KILL).ok();
    child.wait()?;
    Ok(())
}

fn text_of(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_MIB << 20).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
