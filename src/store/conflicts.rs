//! The open and the accepted contradictions, with no more than recall needs to know which lines still hold.

use std::ops::Range;

use anyhow::Result;
use jiff::civil::Date;
use serde::Deserialize;

use super::columns::Json;
use super::database::Store;
use super::review::Status;
use crate::base::WorkspacePath;

/// Part of a stored `Suggestion`. Its texts are not masked, as that takes longer than a search: they are only compared.
#[derive(Deserialize)]
pub struct KnownConflict {
    pub status: Status,
    pub target: ContestedEntry,
    pub evidence: Vec<ContestingLine>,
    pub new_value: Option<String>,
    #[serde(default)]
    pub contested: Option<Range<usize>>,
}

#[derive(Deserialize)]
pub struct ContestedEntry {
    pub path: WorkspacePath,
    pub text: String,
    pub heading: String,
}

#[derive(Deserialize)]
pub struct ContestingLine {
    pub path: WorkspacePath,
    pub line: usize,
    pub text: String,
    pub date: Option<Date>,
}

impl Store {
    /// The open findings of drift.
    pub fn outdated_lines(&self) -> Result<Vec<KnownConflict>> {
        let sql = "SELECT body FROM suggestions WHERE is_open AND body ->> 'job' = 'drift'";
        self.rows(sql, [], |row| row.get(0).map(Json::into_inner))
    }
    pub fn known_conflicts(&self) -> Result<Vec<KnownConflict>> {
        let sql = "SELECT body FROM suggestions WHERE body ->> 'kind' = 'contradiction'
            AND body ->> 'target' IS NOT NULL
            AND ((is_open AND body ->> 'is_unchecked' IS NOT 1) OR body ->> 'status' IN ('accepted', 'rejected'))";
        self.rows(sql, [], |row| row.get(0).map(Json::into_inner))
    }
}
