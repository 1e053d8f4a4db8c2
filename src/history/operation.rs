//! An operation as it is planned, and its record once it is done.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::{OperationId, SuggestionId, TextHash, WorkspacePath};
use crate::store::OperationKind;
use crate::workspace::Document;

/// How a request reached us.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Cli,
    Daemon,
    Mcp,
    Tick,
    /// A command in the agent's chat that the model cannot call.
    Chat,
    /// The page of `memsleep ui`.
    Ui,
    Autopilot,
    Outside,
}

impl Channel {
    /// Whether it is one that a model cannot use.
    pub fn is_the_owners(self) -> bool {
        matches!(self, Self::Cli | Self::Chat | Self::Ui)
    }
}

crate::text::display_as_serialized!(Channel);

/// A file's bytes before and after. `None` means no file.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: WorkspacePath,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The files whose text it takes. It stays as private and as untrusted as they are.
    pub sources: Vec<WorkspacePath>,
    /// It comes back from the history, which does not know who could read it.
    pub is_for_owner_only: bool,
}

impl Edit {
    pub fn new(path: WorkspacePath, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Self {
        Self { path, before, after, sources: Vec::new(), is_for_owner_only: false }
    }

    pub fn between(old: &Document, new: &Document) -> Self {
        Self::new(old.path.clone(), old.bytes(), new.bytes())
    }

    /// The two edits that move a file. `moved` is its text for the new place.
    pub fn moving(old: &Document, to: &WorkspacePath, moved: &Document) -> [Self; 2] {
        [
            Self { sources: vec![old.path.clone()], ..Self::new(to.clone(), None, moved.bytes()) },
            Self::new(old.path.clone(), old.bytes(), None),
        ]
    }

    /// Text is added before any is taken away, so that at every moment some file holds it.
    pub(super) fn order(&self) -> u8 {
        match (&self.before, &self.after) {
            (None, _) => 0,
            (Some(before), Some(after)) if after.starts_with(before) => 1,
            (Some(before), Some(after)) if after.len() >= before.len() => 2,
            (_, Some(_)) => 3,
            (_, None) => 4,
        }
    }
}

pub struct Operation {
    pub kind: OperationKind,
    /// Names paths and ids only. The chain must not hold a note's text.
    pub summary: String,
    pub edits: Vec<Edit>,
    pub detail: Detail,
    /// Where it is not the writer's own.
    pub channel: Option<Channel>,
}

impl Operation {
    pub fn new(kind: OperationKind, summary: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { kind, summary: summary.into(), edits, detail: Detail::default(), channel: None }
    }

    /// One that takes back some records, which are newest first.
    pub(super) fn reversing<'r>(
        records: impl IntoIterator<Item = &'r Record>,
        kind: OperationKind,
        summary: String,
        mut edits: Vec<Edit>,
    ) -> Self {
        name_sources_of_moved_files(&mut edits);
        // What the oldest record did to a suggestion decides.
        let mut ends_accepted: BTreeMap<&SuggestionId, bool> = BTreeMap::new();
        for record in records {
            ends_accepted.extend(record.detail.accepted.iter().map(|id| (id, false)));
            ends_accepted.extend(record.detail.reopened.iter().map(|id| (id, true)));
        }
        let mut operation = Self::new(kind, summary, edits);
        for (id, is_accepted) in ends_accepted {
            let list = if is_accepted { &mut operation.detail.accepted } else { &mut operation.detail.reopened };
            list.push(id.clone());
        }
        operation
    }
}

/// A file that moves back has the copy that it leaves behind as its source.
fn name_sources_of_moved_files(edits: &mut [Edit]) {
    let removed: Vec<Edit> = edits.iter().filter(|edit| edit.after.is_none()).cloned().collect();
    for edit in edits.iter_mut().filter(|edit| edit.before.is_none()) {
        let is_its_copy = |gone: &&Edit| gone.before == edit.after || gone.path.name() == edit.path.name();
        edit.sources = removed.iter().filter(is_its_copy).map(|gone| gone.path.clone()).collect();
        edit.is_for_owner_only = edit.sources.is_empty();
    }
}

/// A file's hash before and after. No hash means no file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub path: WorkspacePath,
    pub before: Option<TextHash>,
    pub after: Option<TextHash>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// The suggestions that the operation made accepted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<SuggestionId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reopened: Vec<SuggestionId>,
    /// The rows that an undo reversed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undone: Vec<i64>,
    /// For each stored text that a purge destroyed, the one that stands in for it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub purged: BTreeMap<TextHash, TextHash>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub seq: i64,
    pub id: OperationId,
    pub at: Timestamp,
    pub kind: OperationKind,
    pub channel: Channel,
    pub summary: String,
    pub changes: Vec<Change>,
    #[serde(flatten)]
    pub detail: Detail,
    pub hash: String,
}

impl Record {
    /// Whether its files were there already, so that it says nothing of who wrote them, or when.
    pub fn only_found_its_files(&self) -> bool {
        self.kind == OperationKind::Baseline || self.changes.first().is_some_and(|change| change.before == change.after)
    }
}
