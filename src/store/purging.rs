//! Where in the database a note's words can stand, apart from the stored texts.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::params;
use serde_json::Value;

use super::columns::Json;
use super::database::Store;
use crate::base::SuggestionId;

/// A table whose rows may quote notes, and can be done without.
struct WordedTable {
    name: &'static str,
    /// An expression for all the words in a row.
    words: &'static str,
    is_folded: bool,
}

const WORDED_TABLES: [WordedTable; 12] = [
    WordedTable { name: "code_checkpoints", words: "body ->> 'look_ups'", is_folded: false },
    WordedTable { name: "subjects", words: "name || ' ' || aliases || ' ' || topics", is_folded: false },
    WordedTable { name: "facts", words: "subject || ' ' || words", is_folded: false },
    WordedTable { name: "read_tasks", words: "body ->> 'words'", is_folded: false },
    WordedTable { name: "turns", words: "text", is_folded: false },
    WordedTable { name: "troubles", words: "message", is_folded: false },
    WordedTable { name: "alerts", words: "error", is_folded: false },
    WordedTable { name: "runs", words: "summary || ' ' || warnings", is_folded: false },
    WordedTable { name: "expired", words: "moves", is_folded: false },
    WordedTable { name: "relations", words: "subject || ' ' || relation || ' ' || object", is_folded: false },
    WordedTable { name: "task_ties", words: "priority", is_folded: false },
    WordedTable { name: "rule_votes", words: "rule", is_folded: true },
];

pub struct WordedRow {
    table: &'static str,
    rowid: i64,
    pub words: String,
    /// It has single words of a note, in lower case.
    pub is_folded: bool,
}

impl Store {
    pub fn worded_rows(&self) -> Result<Vec<WordedRow>> {
        let mut all = Vec::new();
        for WordedTable { name, words, is_folded } in WORDED_TABLES {
            let rows: Vec<WordedRow> =
                self.rows(&format!("SELECT rowid, coalesce({words}, '') FROM {name}"), [], |row| {
                    Ok(WordedRow { table: name, rowid: row.get(0)?, words: row.get(1)?, is_folded })
                })?;
            all.extend(rows);
        }
        Ok(all)
    }

    pub fn delete_worded_row(&self, row: &WordedRow) -> Result<()> {
        self.run(&format!("DELETE FROM {} WHERE rowid = ?", row.table), [row.rowid])
    }

    /// The suggestions exactly as they are stored. Reading them as `Suggestion`s would mask what is sought.
    pub fn raw_suggestions(&self) -> Result<BTreeMap<SuggestionId, Value>> {
        self.rows("SELECT id, body FROM suggestions", [], |row| Ok((row.get(0)?, row.get(1).map(Json::into_inner)?)))
    }

    pub fn save_raw_suggestion(&self, id: &SuggestionId, body: &Value) -> Result<()> {
        self.run("UPDATE suggestions SET body = ? WHERE id = ?", params![Json(body), id])
    }

    /// From now on, what is deleted is overwritten with zeros.
    pub fn overwrite_deleted(&self) -> Result<()> {
        Ok(self.db.pragma_update(None, "secure_delete", true)?)
    }

    /// Writes the file anew, so that no free page keeps old bytes.
    pub fn rewrite_file(&self) -> Result<()> {
        Ok(self.db.execute_batch("VACUUM")?)
    }
}
