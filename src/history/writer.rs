//! The write lock, and the operations that are committed under it: whole or absent.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::audit::{self, Head, NewRecord};
use super::context::History;
use super::disk::{self, Access};
use super::operation::{Change, Channel, Edit, Operation, Record};
use super::steps::{self, Raced};
use super::trust::TrustKeeper;
use super::{displaced, outside_edits, privacy, sightings, texts};
use crate::base::{OperationId, WorkspacePath, refused};
use crate::store::{Lock, LockName, OperationKind, PendingStep, Sighting};
use crate::workspace::{MAX_FILE_BYTES, Workspace};

/// How often an operation is planned again when another program gets in its way.
const ATTEMPTS: usize = 8;

pub struct Writer<'a> {
    pub history: History<'a>,
    pub channel: Channel,
    skipped: RefCell<BTreeSet<WorkspacePath>>,
    trust: TrustKeeper<'a>,
    /// Who may read the reports, once their folder has been made as private as memory.
    pub report_access: OnceCell<Option<Access>>,
    _lock: Lock,
}

impl<'a> Writer<'a> {
    /// Waits for the write lock, recovers an interrupted operation and records outside edits.
    pub fn take(history: History<'a>, channel: Channel) -> Result<Self> {
        Self::start(history, channel, Lock::take(&history.store.dir, LockName::Write)?)
    }

    /// Recovers and records as `take` does, unless another process holds the lock and so does that anyway.
    pub fn catch_up_if_free(history: History<'a>) -> Result<()> {
        if let Some(lock) = Lock::try_take(&history.store.dir, LockName::Write)? {
            Self::start(history, Channel::Outside, lock)?;
        }
        Ok(())
    }

    fn start(history: History<'a>, channel: Channel, lock: Lock) -> Result<Self> {
        let trust = TrustKeeper::new(history);
        let writer =
            Self { history, channel, skipped: RefCell::default(), trust, report_access: OnceCell::new(), _lock: lock };
        audit::save_head(history.store)?;
        writer.catch_up()?;
        Ok(writer)
    }

    fn catch_up(&self) -> Result<()> {
        self.recover()?;
        self.skipped.replace(outside_edits::scan_and_record(self.history)?);
        Ok(())
    }

    fn recover(&self) -> Result<()> {
        steps::recover(self.history.workspace, self.history.store, |edit| self.trust.retract(edit))?;
        displaced::drain(self.history)
    }

    /// Whether the last scan left this path out.
    pub fn is_skipped(&self, path: &WorkspacePath) -> bool {
        self.skipped.borrow().iter().any(|skipped| path.is_under(skipped))
    }

    /// Commits the operation that `plan` makes from the present files and the operation's id. `plan` runs again if
    /// another program gets in between.
    pub fn commit(&self, plan: impl FnMut(&OperationId) -> Result<Operation>) -> Result<Record> {
        self.commit_with(plan, |_| Ok(()))
    }

    /// Like `commit`. `also` runs in the transaction that adds the audit row.
    pub fn commit_with(
        &self,
        mut plan: impl FnMut(&OperationId) -> Result<Operation>,
        also: impl Fn(&Record) -> Result<()>,
    ) -> Result<Record> {
        let History { store, warnings, .. } = self.history;
        let mut attempts = 0;
        loop {
            attempts += 1;
            let id = Head::of(store)?.next_id();
            let mut operation = plan(&id)?;
            operation.edits.retain(|edit| edit.before != edit.after);
            for edit in &mut operation.edits {
                edit.path = self.history.recorded_name(edit.path.clone())?;
            }
            operation.edits.sort_by_key(Edit::order);
            match self.carry_out(&id, &operation, &also) {
                Ok(record) => {
                    // The operation stands. Whatever fails here, the next writer does again.
                    if let Err(error) = audit::save_head(store).and_then(|()| displaced::drain(self.history)) {
                        warnings.add(format!("tidying up after operation {} failed: {error:#}", record.id));
                    }
                    return Ok(record);
                }
                Err(error) if error.is::<Raced>() && attempts < ATTEMPTS => self.catch_up()?,
                Err(error) => {
                    if let Err(second) = self.recover() {
                        warnings.add(format!("{second:#}; the next command tries again"));
                    }
                    return Err(error);
                }
            }
        }
    }

    fn carry_out(
        &self,
        id: &OperationId,
        operation: &Operation,
        also: &impl Fn(&Record) -> Result<()>,
    ) -> Result<Record> {
        let History { workspace, store, clock, .. } = self.history;
        let Operation { kind, summary, edits, detail, channel } = operation;
        edits.iter().try_for_each(check_size)?;
        let tells_openclaw = self.trust.prepare(edits)?;
        let _agents_locks = take_agents_locks(workspace, edits)?;
        let copies = edits.iter().filter(|edit| !edit.sources.is_empty());
        privacy::protect(workspace, &copies.map(|edit| (&edit.path, &edit.sources[..])).collect::<Vec<_>>())?;
        disk::step()?;
        let pending: Vec<PendingStep> = store.atomically(|| edits.iter().map(|edit| self.announce(edit)).collect())?;
        for (edit, step) in edits.iter().zip(&pending) {
            if tells_openclaw {
                self.trust.announce(edit)?;
            }
            steps::apply(workspace, edit, &step.spare).with_context(|| format!("cannot write {}", edit.path))?;
        }
        disk::step()?;
        store.atomically(|| {
            let mut changes = Vec::new();
            for (edit, step) in edits.iter().zip(pending) {
                self.record_late_edit(&step)?;
                displaced::watch(store, &step.spare, &step.path, step.before.as_ref())?;
                self.record_sightings(edit, *kind)?;
                changes.push(Change { path: step.path, before: step.before, after: step.after });
            }
            store.clear_pending_steps()?;
            let channel = channel.unwrap_or(self.channel);
            let new =
                NewRecord { id: Some(id), at: clock.now(), kind: *kind, channel, summary, changes: &changes, detail };
            let record = audit::append(store, &new)?;
            also(&record)?;
            Ok(record)
        })
    }

    /// Stores both versions of a file and the step between them, before the file is touched.
    fn announce(&self, edit: &Edit) -> Result<PendingStep> {
        let store = self.history.store;
        let spare = steps::spare_for(self.history.workspace, edit)?;
        let recorded = store.recorded_hash(&edit.path)?;
        let before = edit.before.as_ref().map(|bytes| texts::put(store, bytes, recorded.as_ref())).transpose()?;
        let after = edit.after.as_ref().map(|bytes| texts::put(store, bytes, before.as_ref())).transpose()?;
        let step = PendingStep { path: edit.path.clone(), before, after, spare };
        store.add_pending_step(&step)?;
        Ok(step)
    }

    /// Gives its own row to an outside edit that came after the scan and before the plan.
    fn record_late_edit(&self, step: &PendingStep) -> Result<()> {
        let recorded = self.history.store.recorded_hash(&step.path)?;
        if recorded == step.before {
            return Ok(());
        }
        let late = Change { path: step.path.clone(), before: recorded, after: step.before.clone() };
        outside_edits::record_change(self.history, self.history.clock.now(), late)
    }

    fn record_sightings(&self, edit: &Edit, kind: OperationKind) -> Result<()> {
        let History { workspace, store, clock, .. } = self.history;
        let Some(after) = &edit.after else { return Ok(()) };
        let brings_back = matches!(kind, OperationKind::Undo | OperationKind::Rollback | OperationKind::Restore);
        for key in sightings::new_keys(&edit.path, workspace.place_of(&edit.path), edit.before.as_deref(), after) {
            store.add_sighting(key, Sighting { at: clock.now(), was_written: false })?;
            if brings_back {
                store.add_returned(key)?;
            }
        }
        Ok(())
    }
}

fn check_size(edit: &Edit) -> Result<()> {
    if edit.after.as_ref().is_some_and(|after| after.len() as u64 > MAX_FILE_BYTES) {
        return Err(refused(format!("{} would pass the limit of 16 MiB for a file", edit.path), "Split it."));
    }
    Ok(())
}

/// Waits for an agent that locks its files. It may have changed them meanwhile, and the plan is then made again.
fn take_agents_locks(workspace: &Workspace, edits: &[Edit]) -> Result<Vec<Lock>> {
    let mut locks = Vec::new();
    for edit in edits {
        if let Some(file) = workspace.layout.lock_file(&edit.path) {
            locks.push(Lock::take_file(&workspace.resolve(&file)?, LockName::Agent)?);
            steps::check_unchanged(workspace, edit)?;
        }
    }
    Ok(locks)
}
