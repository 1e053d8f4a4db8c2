//! Keeps each file as trusted by OpenClaw as it was, across an operation of ours and across taking one back.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::records::TrustRecords;
use super::write_tool::WriteTool;
use crate::base::{WorkspacePath, refused};
use crate::history::context::History;
use crate::history::operation::Edit;
use crate::history::steps;

/// A change that OpenClaw has to be told of.
struct Notice {
    profile: PathBuf,
    path: WorkspacePath,
    is_trusted: bool,
}

pub struct TrustKeeper<'a> {
    history: History<'a>,
    /// One for each profile, started when it is first needed.
    tools: RefCell<HashMap<PathBuf, WriteTool>>,
}

impl<'a> TrustKeeper<'a> {
    pub fn new(history: History<'a>) -> Self {
        Self { history, tools: RefCell::default() }
    }

    /// Refuses edits that cannot be made safely, before any is made. Says whether OpenClaw has to be told of some.
    pub fn prepare(&self, edits: &[Edit]) -> Result<bool> {
        let untracked = TrustRecords::none(self.history.workspace);
        if edits.iter().all(|edit| untracked.tracked_path(&edit.path).is_none()) {
            return Ok(false);
        }
        let records = self.records()?;
        for edit in edits {
            for notice in notices_for(&records, edit)? {
                self.with_tool(&notice.profile, &edit.path, |_| Ok(()))?;
            }
        }
        Ok(!self.tools.borrow().is_empty())
    }

    /// Has an edit recorded that is about to be made, as OpenClaw does with its own.
    pub fn announce(&self, edit: &Edit) -> Result<()> {
        for notice in notices_for(&self.records()?, edit)? {
            // The agent may have written while the tool started.
            steps::check_unchanged(self.history.workspace, edit)?;
            self.tell(&notice, edit.before.as_deref(), edit.after.as_deref())?;
        }
        Ok(())
    }

    /// Takes the record of an edit back, once the file is as it was.
    pub fn retract(&self, edit: &Edit) -> Result<()> {
        let (before, after) = (edit.before.as_deref(), edit.after.as_deref());
        let records = self.history.records_or_warn();
        for record in records.of(&edit.path).filter(|record| record.is_trusted) {
            if record.is_of(after) && !record.is_of(before) {
                let notice = Notice { profile: record.profile.clone(), path: record.path.clone(), is_trusted: true };
                self.tell(&notice, after, before)?;
            }
        }
        Ok(())
    }

    fn records(&self) -> Result<TrustRecords<'a>> {
        self.history.openclaw.records(self.history.workspace)
    }

    fn tell(&self, notice: &Notice, before: Option<&[u8]>, after: Option<&[u8]>) -> Result<()> {
        let Notice { profile, path, is_trusted } = notice;
        self.with_tool(profile, path, |tool| {
            tool.record(&self.history.workspace.root, path, [before, after], *is_trusted)?;
            let records = self.records()?;
            let record = records.of(path).find(|record| record.profile == *profile);
            let is_as_meant = record.is_some_and(|record| record.is_of(after) && record.is_trusted == *is_trusted);
            ensure!(is_as_meant, "OpenClaw's write tool did not record the change as expected");
            Ok(())
        })
    }

    fn with_tool(&self, profile: &Path, path: &str, work: impl FnOnce(&mut WriteTool) -> Result<()>) -> Result<()> {
        let mut tools = self.tools.borrow_mut();
        let result = match tools.entry(profile.to_owned()) {
            Entry::Occupied(running) => work(running.into_mut()),
            Entry::Vacant(none) => {
                WriteTool::start(self.history.openclaw, profile).and_then(|tool| work(none.insert(tool)))
            }
        };
        result.map_err(|error| {
            tools.remove(profile);
            refused(
                format!("OpenClaw tracks {path}, and would stop trusting it after a write that it is not told of: {error:#}"),
                "Nothing was changed. Put a working `openclaw` on PATH (for the daemon, then run `memsleep service install \
                --start` again), or ask your agent to make the change.",
            )
        })
    }
}

/// A trusted record follows the file. One that is untrusted, or already differs from the file, stays as it is. A copy
/// of untrusted text is marked, as a file with no record counts as trusted.
fn notices_for(records: &TrustRecords, edit: &Edit) -> Result<Vec<Notice>> {
    let Some(path) = records.tracked_path(&edit.path) else { return Ok(Vec::new()) };
    let (before, after) = (edit.before.as_deref(), edit.after.as_deref());
    let mut of_sources = edit.sources.iter().flat_map(|source| records.of(source));
    if let Some(mark) = of_sources.find(|record| !record.is_trusted && !records.is_untrusted(&edit.path)) {
        if before.is_some() {
            return Err(refused(
                format!(
                    "OpenClaw has marked {} untrusted, so its text must not join {path}, which it trusts",
                    mark.path
                ),
                "Nothing was changed. Move the text by hand if you vouch for it.",
            ));
        }
        let notice = Notice { profile: mark.profile.clone(), path, is_trusted: false };
        return Ok(Vec::from_iter(after.filter(|text| !text.is_empty()).map(|_| notice)));
    }
    let in_step =
        records.of(&edit.path).filter(|record| record.is_trusted && record.is_of(before) && !record.is_of(after));
    Ok(in_step.map(|record| Notice { profile: record.profile.clone(), path: path.clone(), is_trusted: true }).collect())
}
