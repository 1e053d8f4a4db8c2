//! The line that something which a model has read rests on. It holds only for as long as memory has that line.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::index::{Index, Line};
use crate::base::{WordingKey, WorkspacePath};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub path: WorkspacePath,
    pub key: WordingKey,
    /// That of its note, or the day on which an entry was read.
    pub day: Date,
}

impl Source {
    pub fn of(line: &Line, day: Date) -> Self {
        Self { path: line.citation.path.clone(), key: line.key(), day }
    }
}

/// Finds the lines of sources in the index, and reads each file once.
pub struct SourceLines<'i> {
    index: &'i Index,
    files: RefCell<HashMap<WorkspacePath, HashMap<WordingKey, Line>>>,
}

impl<'i> SourceLines<'i> {
    pub fn in_index(index: &'i Index) -> Self {
        Self { index, files: RefCell::default() }
    }

    /// Also after it has moved within its file, or with its note into the archive.
    pub fn find(&self, Source { path, key, .. }: &Source) -> Result<Option<Line>> {
        let mut files = self.files.borrow_mut();
        for path in [path.clone(), self.index.layout.archived_note(path.name())] {
            let lines = match files.entry(path) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unread) => {
                    let lines = self.index.lines_of(unread.key())?;
                    unread.insert(lines.into_iter().map(|line| (line.key(), line)).collect())
                }
            };
            if let Some(line) = lines.get(key) {
                return Ok(Some(line.clone()));
            }
        }
        Ok(None)
    }

    /// There are none if one is gone.
    pub fn find_all(&self, sources: &[Source]) -> Result<Option<Vec<Line>>> {
        sources.iter().map(|source| self.find(source)).collect()
    }
}
