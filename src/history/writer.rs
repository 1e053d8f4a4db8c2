//! The write lock, and the operations that are committed under it: whole or absent.

use std::cell::RefCell;
use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rusqlite::params;

use super::audit::{self, Change, Detail, Entry, Head, Kind, Record};
use super::steps::{self, Raced};
use super::{disk, displaced, look, sightings, texts};
use crate::problem::refused;
use crate::site::{Channel, Site};
use crate::store::{Lock, LockName};
use crate::workspace::{Document, MAX_FILE_BYTES, WorkspacePath};

/// How often an operation is planned again when another program gets in its way.
const ATTEMPTS: usize = 8;

/// A file's bytes before and after. `None` means no file.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: WorkspacePath,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The file whose mode a new file takes, so that a private note stays private in the archive.
    pub like: Option<WorkspacePath>,
}

impl Edit {
    pub fn between(old: &Document, new: &Document) -> Self {
        Self { path: old.path.clone(), before: old.bytes(), after: new.bytes(), like: None }
    }

    /// The two edits that move a file.
    pub fn moving(from: &WorkspacePath, to: &WorkspacePath, bytes: Vec<u8>) -> [Self; 2] {
        [
            Self { path: to.clone(), before: None, after: Some(bytes.clone()), like: Some(from.clone()) },
            Self { path: from.clone(), before: Some(bytes), after: None, like: None },
        ]
    }

    /// Text is added before any is taken away, so that at every moment some file holds it.
    fn order(&self) -> u8 {
        match (&self.before, &self.after) {
            (None, _) => 0,
            (Some(before), Some(after)) if after.len() >= before.len() && after.starts_with(before) => 1,
            (Some(before), Some(after)) if after.len() >= before.len() => 2,
            (_, Some(_)) => 3,
            (_, None) => 4,
        }
    }
}

pub struct Operation {
    pub kind: Kind,
    /// Names paths and ids only. The chain must not hold a note's text.
    pub summary: String,
    pub edits: Vec<Edit>,
    pub detail: Detail,
    pub channel: Option<Channel>,
}

impl Operation {
    pub fn new(kind: Kind, summary: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { kind, summary: summary.into(), edits, detail: Detail::default(), channel: None }
    }
}

pub struct Writer<'a> {
    pub site: &'a Site,
    skipped: RefCell<BTreeSet<WorkspacePath>>,
    _lock: Lock,
}

impl<'a> Writer<'a> {
    /// Waits for the write lock, recovers an interrupted operation and records outside edits.
    pub fn take(site: &'a Site) -> Result<Self> {
        site.check_writable()?;
        Self::start(site, Lock::take(&site.store()?.dir, LockName::Write)?)
    }

    /// Records outside edits for a command that only reads. It neither waits nor fails.
    pub fn glance(site: &'a Site) {
        let glance =
            || Lock::try_take(&site.store()?.dir, LockName::Write)?.map(|lock| Self::start(site, lock)).transpose();
        if !site.is_preview
            && let Err(error) = glance()
        {
            site.warn(format!("outside edits were not recorded: {error:#}"));
        }
    }

    fn start(site: &'a Site, lock: Lock) -> Result<Self> {
        let writer = Self { site, skipped: RefCell::default(), _lock: lock };
        audit::save_head(site.store()?)?;
        writer.catch_up()?;
        Ok(writer)
    }

    fn catch_up(&self) -> Result<()> {
        steps::recover(self.site)?;
        displaced::drain(self.site)?;
        self.skipped.replace(look::record(self.site)?);
        Ok(())
    }

    /// Whether the last look left this path out.
    pub fn is_skipped(&self, path: &WorkspacePath) -> bool {
        self.skipped.borrow().iter().any(|skipped| path.is_under(skipped))
    }

    /// Whether a replaced file is still being watched for late appends.
    pub fn has_displaced(&self) -> Result<bool> {
        displaced::any(self.site.store()?)
    }

    /// Commits the operation that `plan` makes from the present files and the operation's id.
    ///
    /// `plan` runs again if another program gets in between. `also` runs in the transaction that adds the audit row.
    pub fn commit(
        &self,
        mut plan: impl FnMut(&str) -> Result<Operation>,
        also: impl Fn(&Record) -> Result<()>,
    ) -> Result<Record> {
        let store = self.site.store()?;
        let mut attempts = 0;
        loop {
            attempts += 1;
            let id = Head::of(store)?.next_id();
            let mut operation = plan(&id)?;
            operation.edits.retain(|edit| edit.before != edit.after);
            operation.edits.sort_by_key(Edit::order);
            match self.carry_out(&id, &operation, &also) {
                Ok(record) => {
                    // The operation stands. Whatever fails here, the next writer does again.
                    if let Err(error) = audit::save_head(store).and_then(|()| displaced::drain(self.site)) {
                        self.site.warn(format!("tidying up after operation {} failed: {error:#}", record.id));
                    }
                    return Ok(record);
                }
                Err(error) if error.is::<Raced>() && attempts < ATTEMPTS => self.catch_up()?,
                Err(error) => {
                    if let Err(second) = steps::recover(self.site).and_then(|()| displaced::drain(self.site)) {
                        self.site.warn(format!("{second:#}; the next command tries again"));
                    }
                    return Err(error);
                }
            }
        }
    }

    fn carry_out(&self, id: &str, operation: &Operation, also: &impl Fn(&Record) -> Result<()>) -> Result<Record> {
        let (site, store) = (self.site, self.site.store()?);
        let mut spares = Vec::new();
        for edit in &operation.edits {
            if edit.after.as_ref().is_some_and(|after| after.len() as u64 > MAX_FILE_BYTES) {
                return Err(refused(format!("{} would pass the limit of 16 MiB for a file", edit.path), "Split it."));
            }
            spares.push(steps::spare_for(site, edit)?);
        }
        disk::step()?;
        let changes = store.atomically(|| {
            let edits = operation.edits.iter().zip(&spares);
            edits.map(|(edit, spare)| self.announce(edit, spare)).collect::<Result<Vec<Change>>>()
        })?;
        for (edit, spare) in operation.edits.iter().zip(&spares) {
            steps::apply(site, edit, spare).with_context(|| format!("cannot write {}", edit.path))?;
        }
        disk::step()?;
        store.atomically(|| {
            changes.iter().try_for_each(|change| self.record_late_edit(change))?;
            for ((edit, change), spare) in operation.edits.iter().zip(&changes).zip(&spares) {
                displaced::keep(store, spare, &edit.path, change.before.as_deref())?;
                if let Some(after) = &edit.after {
                    sightings::note(store, &edit.path, edit.before.as_deref(), after, site.now(), false)?;
                    if matches!(operation.kind, Kind::Undo | Kind::Rollback | Kind::Restore) {
                        sightings::note_return(store, &edit.path, edit.before.as_deref(), after)?;
                    }
                }
            }
            store.run("DELETE FROM pending", [])?;
            let Operation { kind, summary, detail, channel, .. } = operation;
            let channel = channel.unwrap_or(site.channel);
            let record = audit::append(
                store,
                &Entry { id: Some(id), at: site.now(), kind: *kind, channel, summary, changes: &changes, detail },
            )?;
            also(&record)?;
            Ok(record)
        })
    }

    /// Stores both versions of a file and the step between them, before the file is touched.
    fn announce(&self, edit: &Edit, spare: &str) -> Result<Change> {
        let store = self.site.store()?;
        let recorded = self.recorded(&edit.path)?;
        let before = edit.before.as_ref().map(|bytes| texts::put(store, bytes, recorded.as_deref())).transpose()?;
        let after = edit.after.as_ref().map(|bytes| texts::put(store, bytes, before.as_deref())).transpose()?;
        store.run("INSERT INTO pending VALUES (NULL, ?, ?, ?, ?)", params![&*edit.path, before, after, spare])?;
        Ok(Change { path: edit.path.clone(), before, after })
    }

    /// Gives its own row to an outside edit that came after the look and before the plan.
    fn record_late_edit(&self, change: &Change) -> Result<()> {
        let late =
            Change { path: change.path.clone(), before: self.recorded(&change.path)?, after: change.before.clone() };
        if late.before == late.after { Ok(()) } else { look::append_outside(self.site, self.site.now(), late) }
    }

    fn recorded(&self, path: &str) -> Result<Option<String>> {
        let hashes: Vec<String> =
            self.site.store()?.rows("SELECT hash FROM files WHERE path = ?", [path], |row| row.get(0))?;
        Ok(hashes.into_iter().next())
    }
}
