//! Tells outside text from the owner's and the agent's own.
//!
//! The parser knows quotations and marked blocks. This adds what was written to a file after OpenClaw marked it
//! untrusted, and takes away what the owner vouches for.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::context::History;
use super::texts;
use super::trust::TrustRecords;
use crate::base::WorkspacePath;
use crate::secrets::Masked;
use crate::store::index::Line;
use crate::workspace::Document;

pub struct OutsideText<'a> {
    history: History<'a>,
    records: TrustRecords<'a>,
    /// For each untrusted file that has come up, the lines that it had before the mark.
    trusted_lines: RefCell<HashMap<WorkspacePath, HashSet<Masked>>>,
}

impl<'a> OutsideText<'a> {
    pub fn of(history: History<'a>) -> Self {
        Self { history, records: history.records_or_warn(), trusted_lines: RefCell::default() }
    }

    pub fn mark_document(&self, document: &mut Document) {
        let is_vouched_for = self.history.workspace.is_vouched_for(&document.path);
        let is_untrusted = self.records.is_untrusted(&document.path);
        for line in &mut document.fragments {
            let came_later = || is_untrusted && !self.had_before_the_mark(&line.path, &line.citation().text);
            line.is_outside = !is_vouched_for && (line.is_outside || came_later());
        }
    }

    pub fn has(&self, line: &Line) -> bool {
        let path = &line.citation.path;
        let came_later = || self.records.is_untrusted(path) && !self.had_before_the_mark(path, &line.citation.text);
        (line.outside || came_later()) && !self.history.workspace.is_vouched_for(path)
    }

    /// Where the history has no version from before the mark, no line is known to be older.
    fn had_before_the_mark(&self, path: &WorkspacePath, text: &Masked) -> bool {
        let mut known = self.trusted_lines.borrow_mut();
        known.entry(path.clone()).or_insert_with(|| self.last_trusted_lines(path).unwrap_or_default()).contains(text)
    }

    fn last_trusted_lines(&self, path: &WorkspacePath) -> Result<HashSet<Masked>> {
        let History { workspace, store, .. } = self.history;
        let bytes = texts::get_file(store, store.trusted_version(path)?.as_ref())?;
        Ok(workspace.decode(path, bytes.as_deref())?.fragments.iter().map(|line| line.citation().text).collect())
    }
}
