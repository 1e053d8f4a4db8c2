//! The main line of a repository's history, newest first. What is not committed yet counts as its first commit.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use anyhow::Result;
use jiff::Timestamp;

use super::git::Git;
use crate::base::WorkspacePath;

/// Bounds on the time of one run.
const MAX_COMMITS: &str = "--max-count=20000";
const MAX_VERSIONS_OF_A_FILE: usize = 300;

#[derive(Default)]
pub struct Commit {
    /// Abbreviated. It is empty for what is not committed.
    pub id: String,
    pub at: Timestamp,
    pub subject: String,
}

pub struct FileChange {
    /// A position in the log.
    pub commit: usize,
    pub path: WorkspacePath,
    /// The blob before, unless the file is new.
    pub old: Option<String>,
    pub is_deletion: bool,
}

pub struct Log {
    pub commits: Vec<Commit>,
    pub changes: Vec<FileChange>,
    /// The positions of each file's changes.
    by_path: HashMap<WorkspacePath, Vec<usize>>,
    pub is_shallow: bool,
}

impl Log {
    pub fn empty() -> Self {
        Self { commits: vec![Commit::default()], changes: Vec::new(), by_path: HashMap::new(), is_shallow: false }
    }

    pub fn of(git: Git) -> Result<Self> {
        const RAW: [&str; 5] = ["-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules"];
        const MAIN_LINE: [&str; 8] = [
            "log",
            "--first-parent",
            "-m",
            "--root",
            "--no-show-signature",
            "--no-color",
            "--format=%x01%H %ct %s",
            MAX_COMMITS,
        ];
        let state = git.records(&["rev-parse", "--is-shallow-repository", "--verify", "--quiet", "HEAD"], "")?.concat();
        let mut log = Self { is_shallow: state.starts_with("true"), ..Self::empty() };
        if state.lines().count() > 1 {
            log.read(git.records(&[&["diff-index"], &RAW[..], &["HEAD", "--"]].concat(), "")?);
            log.read(git.records(&[&MAIN_LINE[..], &RAW, &["HEAD", "--"]].concat(), "")?);
        }
        Ok(log)
    }

    fn read(&mut self, records: Vec<String>) {
        let mut records = records.into_iter();
        while let Some(record) = records.next() {
            let record = record.trim_start_matches('\n');
            if let Some(header) = record.strip_prefix('\u{1}') {
                let mut fields = header.splitn(3, ' ');
                let id = fields.next().unwrap_or_default().chars().take(8).collect();
                let at = fields.next().and_then(|seconds| Timestamp::from_second(seconds.parse().ok()?).ok());
                self.commits.push(Commit { id, at: at.unwrap_or_default(), subject: fields.collect() });
            } else if let [_, _, old, _, status] = record.split(' ').collect::<Vec<&str>>()[..] {
                let path = WorkspacePath::from(records.next().unwrap_or_default());
                self.by_path.entry(path.clone()).or_default().push(self.changes.len());
                let old = (status != "A").then(|| old.to_owned());
                self.changes.push(FileChange { commit: self.commits.len() - 1, path, old, is_deletion: status == "D" });
            }
        }
    }

    pub fn changes_of(&self, path: &WorkspacePath) -> impl Iterator<Item = &FileChange> {
        self.by_path.get(path).into_iter().flatten().map(|at| &self.changes[*at])
    }

    /// Whether a commit after the one at a position has changed a file.
    pub fn has_changed_after(&self, path: &WorkspacePath, position: usize) -> bool {
        self.changes_of(path).next().is_some_and(|change| change.commit < position)
    }

    /// The position of the last commit up to a time.
    pub fn position_at(&self, time: Timestamp) -> usize {
        1 + self.commits[1..].iter().take_while(|commit| commit.at > time).count()
    }

    /// For each line of some tracked files, the position of the commit since which the file has had it.
    pub fn origins(&self, git: Git, files: &[(WorkspacePath, Vec<&str>)]) -> Result<Vec<Vec<usize>>> {
        let changes_of = |(at, (path, _)): (usize, &(WorkspacePath, Vec<&str>))| {
            self.changes_of(path).take(MAX_VERSIONS_OF_A_FILE).map(|change| (at, change)).collect::<Vec<_>>()
        };
        let changes: Vec<(usize, &FileChange)> = files.iter().enumerate().flat_map(changes_of).collect();
        let mut origins: Vec<Vec<usize>> =
            files.iter().map(|(_, lines)| vec![self.commits.len(); lines.len()]).collect();
        git.for_each_blob(changes.iter().map(|(_, change)| change.old.as_deref().unwrap_or("0")), |at, before| {
            let (file, change) = changes[at];
            let before: HashSet<&str> =
                before.unwrap_or_default().trim_start_matches('\u{feff}').lines().map(str::trim).collect();
            let new = files[file].1.iter().zip(&mut origins[file]).filter(|(line, _)| !before.contains(line.trim()));
            new.for_each(|(_, origin)| *origin = change.commit.min(*origin));
            ControlFlow::Continue(())
        })?;
        Ok(origins)
    }
}
