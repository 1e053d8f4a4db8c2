//! Which entries a model has to see: those that it has not, and those whose files have changed since.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::survey::{Entry, Survey};
use crate::base::{FragmentId, WorkspacePath};
use crate::store::CodeCheckpoint;
use crate::text::key_of;
use crate::workspace::read_code;

pub struct Checkpoints<'s> {
    survey: &'s Survey<'s>,
    pub stored: HashMap<FragmentId, CodeCheckpoint>,
    digests: RefCell<HashMap<WorkspacePath, i64>>,
}

impl<'s> Checkpoints<'s> {
    pub fn new(survey: &'s Survey<'s>, stored: HashMap<FragmentId, CodeCheckpoint>) -> Self {
        Self { survey, stored, digests: RefCell::default() }
    }

    /// Of a file's text, or of the names in a folder.
    fn digest_of(&self, path: &WorkspacePath) -> i64 {
        let files = &self.survey.files;
        let of_text =
            || read_code(&files.top, path).filter(|_| files.is_tracked(path)).map(|text| key_of([text.as_str()]));
        *self
            .digests
            .borrow_mut()
            .entry(path.clone())
            .or_insert_with(|| of_text().unwrap_or_else(|| key_of(files.names_in(path).into_keys())))
    }

    /// What is stored once the model has answered.
    pub fn now(&self, files: &BTreeSet<WorkspacePath>) -> CodeCheckpoint {
        let files: BTreeMap<WorkspacePath, i64> =
            files.iter().map(|path| (path.clone(), self.digest_of(path))).collect();
        let commit = self.survey.log.commits.get(1).map(|head| head.id.clone()).unwrap_or_default();
        CodeCheckpoint { commit, files, look_ups: Vec::new() }
    }

    /// The position in the log of the commit at which it was asked about. One that is no longer there is older than all.
    fn position_of(&self, checkpoint: &CodeCheckpoint) -> usize {
        let commits = &self.survey.log.commits;
        commits.iter().rposition(|commit| commit.id == checkpoint.commit).unwrap_or(commits.len())
    }

    fn is_overtaken(&self, checkpoint: &CodeCheckpoint) -> bool {
        checkpoint.files.iter().any(|(path, digest)| self.digest_of(path) != *digest)
    }

    /// It needs no search, and is true wherever `is_due` is.
    pub fn may_be_due(&self, entry: &Entry) -> bool {
        self.stored.get(&entry.line.id).is_none_or(|checkpoint| {
            let latest = self.survey.log.changes.first();
            self.is_overtaken(checkpoint) || latest.is_some_and(|change| change.commit < self.position_of(checkpoint))
        })
    }

    /// `files` are those that bear on it now.
    pub fn is_due(&self, entry: &Entry, files: &BTreeSet<WorkspacePath>) -> bool {
        self.stored.get(&entry.line.id).is_none_or(|checkpoint| {
            let mut others = files.iter().filter(|path| !checkpoint.files.contains_key(path));
            self.is_overtaken(checkpoint)
                || others.any(|path| self.survey.log.has_changed_after(path, self.position_of(checkpoint)))
        })
    }
}
