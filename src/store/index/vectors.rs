//! The embeddings, which the index keeps by wording, whichever line has it.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};
use rustc_hash::FxHashMap;

use super::file::Index;
use super::line::{Line, LineId};
use crate::base::WordingKey;

/// How long these stay once no line needs them.
const KEEP_DAYS: i64 = 60;
const LACKS_VECTOR: &str = "meaning NOT IN (SELECT key FROM vectors)";

fn day_number() -> i64 {
    Timestamp::now().as_second() / 86_400
}

impl Index {
    pub fn vector(&self, key: WordingKey) -> Result<Option<Vec<u8>>> {
        let mut query = self.db.prepare_cached("SELECT value FROM vectors WHERE key = ?")?;
        Ok(query.query_row([key], |row| row.get(0)).optional()?)
    }

    pub fn save_vectors(&self, vectors: &[(WordingKey, Vec<u8>)]) -> Result<()> {
        self.atomically(|| {
            for (key, bytes) in vectors {
                self.db.prepare_cached("REPLACE INTO vectors VALUES (?, ?, ?)")?.execute(params![
                    key,
                    bytes,
                    day_number()
                ])?;
            }
            Ok(())
        })
    }

    pub fn count_without_vectors(&self) -> Result<u32> {
        Ok(self.db.query_row(&format!("SELECT count(*) FROM lines WHERE {LACKS_VECTOR}"), [], |row| row.get(0))?)
    }

    /// Undated lines first, and then the newest.
    pub fn lines_without_vectors(&self, limit: u32) -> Result<Vec<Line>> {
        self.lines_where(&format!("{LACKS_VECTOR} ORDER BY date IS NOT NULL, date DESC LIMIT ?"), [limit])
    }

    /// What `score` makes of each embedded line's vector, in the order of ids. Each table is read straight through, as a
    /// join would jump to another page for every line.
    pub fn score_vectors(&self, score: impl Fn(&[u8]) -> f32) -> Result<Vec<(LineId, f32)>> {
        let mut vectors = self.db.prepare("SELECT key, value FROM vectors")?;
        let scores = vectors.query_map([], |row| Ok((row.get(0)?, score(row.get_ref(1)?.as_blob()?))))?;
        let scores: FxHashMap<i64, f32> = scores.collect::<Result<_, _>>()?;
        let mut lines = self.db.prepare("SELECT id, meaning FROM lines ORDER BY id")?;
        let scored = lines.query_map([], |row| Ok((LineId(row.get(0)?), scores.get(&row.get::<_, i64>(1)?))))?;
        Ok(scored.filter_map(|row| row.map(|(id, score)| Some((id, *score?))).transpose()).collect::<Result<_, _>>()?)
    }

    pub fn has_vectors(&self) -> Result<bool> {
        Ok(self.db.query_row("SELECT EXISTS (SELECT 1 FROM vectors)", [], |row| row.get(0))?)
    }

    pub fn prune(&self) -> Result<()> {
        let oldest = day_number() - KEEP_DAYS;
        self.db.execute("DELETE FROM vectors WHERE day < ? AND key NOT IN (SELECT meaning FROM lines)", [oldest])?;
        Ok(())
    }
}
