//! What the history works on.

use crate::clock::Clock;
use crate::store::Store;
use crate::warnings::Warnings;
use crate::workspace::Workspace;

/// A workspace's files, the store that records them, and the clock that dates the records.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store,
    pub clock: &'a Clock,
    pub warnings: &'a Warnings,
}
