//! A file in the state folder by which a command has a running daemon read its configuration again.

use std::path::Path;

use super::lock::{Lock, LockName};

const FILE: &str = "reload";

pub fn ask(dir: &Path) -> std::io::Result<()> {
    if Lock::is_held(dir, LockName::Daemon) { std::fs::write(dir.join(FILE), "") } else { Ok(()) }
}

pub fn take_request(dir: &Path) -> bool {
    std::fs::remove_file(dir.join(FILE)).is_ok()
}
