//! Ends a child when its parent is killed. macOS has no signal for that, so these work without one.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, getppid, kill_process};

const POLL: Duration = Duration::from_millis(200);

/// For another program: a shell that waits on a pipe, which closes when we die.
pub struct Tether(Child);

impl Tether {
    /// It starts before the program, so that next to no time passes in which that runs loose.
    pub fn start() -> std::io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"read -r group && { read -r _; kill -s TERM -- "-$group"; }"#]).env_clear();
        // In our own group, Ctrl-C would end it first.
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().map(Self)
    }

    pub fn tie_to(mut self, group: Pid) -> std::io::Result<Self> {
        self.0.stdin.iter_mut().try_for_each(|pipe| writeln!(pipe, "{}", group.as_raw_pid()))?;
        Ok(self)
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// For a memsleep that is itself the child.
pub fn end_with_parent() {
    let parent = getppid();
    std::thread::spawn(move || {
        while getppid() == parent {
            std::thread::sleep(POLL);
        }
        kill_process(getpid(), Signal::TERM).ok();
    });
}
