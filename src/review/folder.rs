//! Reads and writes the Markdown files in suggestions/.

use std::path::PathBuf;

use anyhow::{Context, Result};
use jiff::civil::Date;

use crate::base::{Warnings, WorkspacePath};
use crate::config::Job;
use crate::history::disk::{self, Access};
use crate::history::{Writer, privacy};
use crate::text::{dates, encoding};
use crate::workspace::Workspace;
use crate::workspace::layout::{POLICY_FILE, REPORTS_INDEX};

pub fn report_path(workspace: &Workspace, day: Date, job: Job) -> WorkspacePath {
    format!("{}/{day}-{job}.md", workspace.layout.reports_folder()).into()
}

/// A job's report, or the list of all that is open.
pub struct ReportFile {
    pub name: String,
    pub text: String,
}

impl ReportFile {
    pub fn is_of(&self, job: Job) -> bool {
        self.name.get("2026-01-01".len()..) == Some(&format!("-{job}.md"))
    }
}

#[derive(Clone, Copy)]
pub struct ReportFolder<'a> {
    pub workspace: &'a Workspace,
    pub warnings: &'a Warnings,
}

impl<'a> ReportFolder<'a> {
    pub fn of(writer: &Writer<'a>) -> Self {
        Self { workspace: writer.history.workspace, warnings: writer.history.warnings }
    }

    /// A file's path in the workspace.
    pub fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.workspace.layout.reports_folder())
    }

    fn place(&self, name: &str) -> Result<PathBuf> {
        Ok(self.workspace.resolve(&self.workspace.layout.reports_folder())?.join(name))
    }

    pub fn has(&self, name: &str) -> Result<bool> {
        Ok(self.workspace.read(&self.path_of(name))?.is_some())
    }

    /// The text of a file, if it is there and readable.
    pub fn read(&self, name: &str) -> Option<String> {
        let path = self.path_of(name);
        let bytes = self.workspace.read(&path).ok()??;
        let decoded = encoding::decode(&bytes).inspect_err(|why| self.warnings.add(format!("skipped {path}: {why}")));
        Some(decoded.ok()?.text)
    }

    /// Each file that may hold items, oldest first.
    pub fn reports(&self) -> Vec<ReportFile> {
        let Some(entries) = self.place("").ok().and_then(|folder| folder.read_dir().ok()) else { return Vec::new() };
        let mut names: Vec<String> =
            entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| name == REPORTS_INDEX || (dates::starts_like_a_date(name) && name.ends_with(".md")));
        names.sort();
        names.into_iter().filter_map(|name| Some(ReportFile { text: self.read(&name)?, name })).collect()
    }

    /// It takes the writer, so that two processes never write here at once.
    pub fn write(&self, writer: &Writer, name: &str, text: &str) -> Result<()> {
        let place = self.place(name)?;
        let cannot = || format!("cannot write {}", self.path_of(name));
        let access = match writer.report_access.get() {
            Some(access) => *access,
            None => self.make_private().with_context(cannot)?,
        };
        writer.report_access.set(access).ok();
        let is_plain_file = place.symlink_metadata().is_ok_and(|file| file.is_file());
        if is_plain_file && self.read(name).as_deref() == Some(text) {
            return Ok(());
        }
        disk::write_whole_like(&place, text.as_bytes(), access).with_context(cannot)
    }

    /// A report may quote any memory file, so all are as private as the most private of those. Returns who may read them.
    fn make_private(&self) -> Result<Option<Access>> {
        let workspace = self.workspace;
        let folder = self.place("")?;
        let index = WorkspacePath::from(self.path_of(REPORTS_INDEX));
        let mut sources = workspace.list().paths();
        sources.retain(|source| workspace.place_of_guest(source).is_none());
        let access = privacy::access_for(workspace, &index, &sources)
            .map(|access| Access { mode: access.mode & 0o066 | 0o600, ..access });
        let reports = folder.read_dir().into_iter().flatten().flatten();
        for report in reports.filter(|report| report.file_type().is_ok_and(|kind| kind.is_file())) {
            access.iter().try_for_each(|access| disk::narrow(&report.path(), *access))?;
        }
        if !privacy::ignored_by_git(workspace, &sources)?.is_empty() {
            privacy::hide_from_git(&folder, &["*", &format!("!/{POLICY_FILE}")])?;
            if privacy::ignored_by_git(workspace, &[index])?.is_empty() {
                self.warnings.add(format!(
                    "reports that quote files which git ignores are committed; run `git rm -r --cached {}`",
                    workspace.layout.reports_folder()
                ));
            }
        }
        Ok(access)
    }

    pub fn remove(&self, _writer: &Writer, name: &str) -> Result<()> {
        Ok(disk::remove(&self.place(name)?)?)
    }
}
