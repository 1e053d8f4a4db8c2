//! What the history works on.

use super::trust::{OpenClawTrust, TrustRecords};
use crate::base::{Clock, Warnings, explain};
use crate::store::Store;
use crate::workspace::Workspace;

/// A workspace's files, the store that records them, and the clock that dates the records.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store,
    pub clock: &'a Clock,
    pub warnings: &'a Warnings,
    pub openclaw: &'a OpenClawTrust,
}

impl<'a> History<'a> {
    /// OpenClaw's records, for work that can go on without them.
    pub fn records_or_warn(&self) -> TrustRecords<'a> {
        self.openclaw.records(self.workspace).unwrap_or_else(|error| {
            self.warnings.add(explain(&error));
            TrustRecords::none(self.workspace)
        })
    }
}
