//! The user's turns, masked, from the hook until a model has read them.

use anyhow::Result;
use jiff::civil::Date;
use rusqlite::params;

use super::database::Store;
use crate::base::TurnId;
use crate::secrets::Masked;

pub struct WaitingTurn {
    pub id: TurnId,
    pub day: Date,
    pub text: Masked,
    /// It is one sentence that the model has kept, and waits to be written.
    pub is_kept: bool,
}

impl Store {
    /// Oldest first.
    pub fn turns(&self) -> Result<Vec<WaitingTurn>> {
        self.rows("SELECT * FROM turns ORDER BY id", [], |row| {
            let text = Masked::from_index(row.get("text")?);
            Ok(WaitingTurn { id: row.get("id")?, day: row.get("day")?, text, is_kept: row.get("is_kept")? })
        })
    }

    /// The same words wait once.
    pub fn add_turn(&self, day: Date, text: &Masked, is_kept: bool) -> Result<()> {
        let sql = "INSERT INTO turns (day, text, is_kept) SELECT ?1, ?2, ?3
            WHERE NOT EXISTS (SELECT 1 FROM turns WHERE text = ?2 AND is_kept = ?3)";
        self.run(sql, params![day, &**text, is_kept])
    }

    /// Its bytes are overwritten.
    pub fn remove_turn(&self, id: TurnId) -> Result<()> {
        self.overwrite_deleted()?;
        self.run("DELETE FROM turns WHERE id = ?", [id])
    }
}
