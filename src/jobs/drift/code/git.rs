//! Asks the `git` program about a repository, in ways that run nothing which the repository names and fetch nothing.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::text::one_line;

/// A git hook is given these for its own repository.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
/// A larger version of a file is data, or a build's output.
const MAX_BLOB_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Git<'p> {
    pub top: &'p Path,
}

impl Git<'_> {
    fn command(&self, arguments: &[&str], input: &str) -> Result<Command> {
        let mut stdin = tempfile::tempfile().context("cannot make a temporary file")?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut git = Command::new("git");
        git.args(["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]).args(arguments);
        git.current_dir(self.top).env("GIT_NO_LAZY_FETCH", "1").stdin(stdin);
        HOOK_VARIABLES.iter().for_each(|name| _ = git.env_remove(name));
        Ok(git)
    }

    /// What a command prints between NULs. Exit code 1 only says that it found nothing.
    pub fn records(&self, arguments: &[&str], input: &str) -> Result<Vec<String>> {
        let ended = self.command(arguments, input)?.output().context("git is not installed")?;
        if !matches!(ended.status.code(), Some(0 | 1)) {
            let said = String::from_utf8_lossy(&ended.stderr);
            bail!("git says “{}”", one_line(said.lines().next().unwrap_or_default()));
        }
        Ok(String::from_utf8_lossy(&ended.stdout).split_terminator('\0').map(str::to_owned).collect())
    }

    /// Gives `visit` the position and the text of each blob in turn. One that the clone lacks has none.
    pub fn for_each_blob<'b>(
        &self,
        ids: impl Iterator<Item = &'b str>,
        mut visit: impl FnMut(usize, Option<&str>) -> ControlFlow<()>,
    ) -> Result<()> {
        let input: String = ids.flat_map(|id| [id, "\n"]).collect();
        if input.is_empty() {
            return Ok(());
        }
        let mut command = self.command(&["cat-file", "--batch", "--buffer"], &input)?;
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut output = BufReader::with_capacity(1 << 16, child.stdout.take().context("git has no output")?);
        let (mut header, mut bytes) = (String::new(), Vec::new());
        for at in 0..input.lines().count() {
            header.clear();
            bytes.clear();
            output.read_line(&mut header)?;
            let size: Option<u64> = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
            let mut body = output.by_ref().take(size.map_or(0, |size| size + 1));
            if size > Some(MAX_BLOB_BYTES) {
                std::io::copy(&mut body, &mut std::io::sink())?;
            } else {
                body.read_to_end(&mut bytes)?;
                // Git ends each blob with a newline of its own.
                bytes.pop();
            }
            if visit(at, size.map(|_| String::from_utf8_lossy(&bytes)).as_deref()).is_break() {
                break;
            }
        }
        child.kill().ok();
        child.wait()?;
        Ok(())
    }
}
