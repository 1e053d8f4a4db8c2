//! Suggestions, their alerts, the language of their reports, and the answers that speak for a rule in the policy.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::columns::{Json, from_row};
use super::database::Store;
use crate::base::{AlertId, EntryKey, SuggestionId};
use crate::text::Language;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Watching,
    #[default]
    Ready,
    Accepted,
    Rejected,
    Obsolete,
}

crate::text::display_as_serialized!(Status);

/// The attempts to send one alert.
#[derive(Clone, Debug, Serialize)]
pub struct Delivery {
    pub attempts: u32,
    pub at: Timestamp,
    /// Why the last attempt failed.
    pub error: Option<String>,
}

impl Store {
    pub fn suggestions<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.rows("SELECT body FROM suggestions ORDER BY id", [], |row| row.get(0).map(Json::into_inner))
    }

    pub fn suggestion<T: DeserializeOwned>(&self, id: &SuggestionId) -> Result<Option<T>> {
        self.first_row("SELECT body FROM suggestions WHERE id = ?", [id], |row| row.get(0).map(Json::into_inner))
    }

    pub fn open_suggestion_ids(&self) -> Result<Vec<SuggestionId>> {
        self.rows("SELECT id FROM suggestions WHERE is_open", [], |row| row.get(0))
    }

    pub fn has_unchecked_suggestions(&self) -> Result<bool> {
        let waking = "is_open OR body ->> 'asleep' IS NOT NULL";
        self.value(
            &format!("SELECT EXISTS (SELECT 1 FROM suggestions WHERE ({waking}) AND body ->> 'is_unchecked')"),
            [],
        )
    }

    /// Notes that a report names the secrets in these lines, and says whether one of them is news.
    pub fn note_told_secrets(&self, lines: &[EntryKey]) -> Result<bool> {
        let count = || self.value::<i64>("SELECT count(*) FROM told_secrets", []);
        let before = count()?;
        lines.iter().try_for_each(|line| self.run("INSERT OR IGNORE INTO told_secrets VALUES (?)", [line]))?;
        Ok(count()? > before)
    }

    pub fn save_suggestion(&self, id: &SuggestionId, is_open: bool, body: &impl Serialize) -> Result<()> {
        self.run("REPLACE INTO suggestions VALUES (?, ?, ?)", params![id, is_open, Json(body)])
    }

    /// The language that the last job found the workspace to be in.
    pub fn report_language(&self) -> Result<Option<Language>> {
        self.value("SELECT language FROM state", [])
    }

    pub fn set_report_language(&self, language: Language) -> Result<()> {
        self.run("UPDATE state SET language = ?", [language])
    }

    pub fn deliveries(&self) -> Result<BTreeMap<AlertId, Delivery>> {
        self.rows("SELECT * FROM alerts", [], |row| {
            let delivery = from_row!(row => Delivery { attempts, at, error });
            Ok((row.get("id")?, delivery))
        })
    }

    pub fn save_delivery(&self, id: &AlertId, delivery: &Delivery) -> Result<()> {
        self.run("REPLACE INTO alerts VALUES (?, ?, ?, ?)", params![id, delivery.attempts, delivery.at, delivery.error])
    }

    /// How many different suggestions or tasks speak for a rule.
    pub fn votes_for(&self, rule: &str) -> Result<u16> {
        self.value("SELECT min(count(*), 65535) FROM rule_votes WHERE rule = ?", [rule])
    }

    /// `voter` is the id of a suggestion or a task.
    pub fn add_vote(&self, rule: &str, voter: &str) -> Result<()> {
        self.run("REPLACE INTO rule_votes VALUES (?, ?)", [rule, voter])
    }

    pub fn clear_votes(&self, rule: &str) -> Result<()> {
        self.run("DELETE FROM rule_votes WHERE rule = ?", [rule])
    }
}
