//! What the owner has been told, and the troubles that a digest has to tell of.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::database::Store;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trouble {
    /// The agent's model has failed at a question.
    Model,
    Autopilot,
    /// `digest.command` has failed.
    Digest,
}

super::columns::stored_by_name!(Trouble);

impl Store {
    pub fn digested_at(&self) -> Result<Option<Timestamp>> {
        self.value("SELECT digested_at FROM state", [])
    }

    /// Notes a digest, and forgets all that was told before it.
    pub fn start_digest(&self, at: Timestamp) -> Result<()> {
        self.run("DELETE FROM told", [])?;
        self.run("UPDATE state SET digested_at = ?", [at])
    }

    /// The version of each subject.
    pub fn told(&self) -> Result<BTreeMap<String, String>> {
        self.rows("SELECT subject, version FROM told", [], |row| row.try_into())
    }

    pub fn add_told(&self, subject: &str, version: &str) -> Result<()> {
        self.run("REPLACE INTO told VALUES (?, ?)", [subject, version])
    }

    pub fn trouble(&self, subject: Trouble) -> Result<Option<String>> {
        self.first_row("SELECT message FROM troubles WHERE subject = ?", [subject], |row| row.get(0))
    }

    /// No message says that it is over.
    pub fn set_trouble(&self, subject: Trouble, message: Option<&str>) -> Result<()> {
        match message {
            Some(message) => self.run("REPLACE INTO troubles VALUES (?, ?)", params![subject, message]),
            None => self.run("DELETE FROM troubles WHERE subject = ?", [subject]),
        }
    }
}
