//! How the code stood when a model last held an entry against it, and whether the owner knows that code is sent.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::columns::Json;
use super::database::Store;
use crate::base::{FragmentId, WorkspacePath};

#[derive(Clone, Serialize, Deserialize)]
pub struct CodeCheckpoint {
    pub commit: String,
    /// The files and folders that bear on the entry, each with a digest.
    pub files: BTreeMap<WorkspacePath, i64>,
    /// What the model has asked to see, and has yet to be shown.
    pub look_ups: Vec<LookUp>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LookUp {
    pub path: String,
    /// A regular expression.
    pub find: String,
}

impl Store {
    pub fn code_checkpoints(&self) -> Result<HashMap<FragmentId, CodeCheckpoint>> {
        self.rows("SELECT entry, body FROM code_checkpoints", [], |row| {
            Ok((row.get(0)?, row.get(1).map(Json::into_inner)?))
        })
    }

    pub fn save_code_checkpoint(&self, entry: FragmentId, checkpoint: &CodeCheckpoint) -> Result<()> {
        self.run("REPLACE INTO code_checkpoints VALUES (?, ?)", params![entry, Json(checkpoint)])
    }

    /// Forgets those of all other entries.
    pub fn keep_code_checkpoints(&self, entries: &HashSet<FragmentId>) -> Result<()> {
        self.run("DELETE FROM code_checkpoints WHERE entry NOT IN (SELECT value FROM json_each(?))", [Json(entries)])
    }

    pub fn sends_code(&self) -> Result<bool> {
        self.value("SELECT sends_code FROM state", [])
    }

    /// Call it only where the owner is told.
    pub fn start_sending_code(&self) -> Result<()> {
        self.run("UPDATE state SET sends_code = 1", [])
    }
}
