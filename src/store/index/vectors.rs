//! What the index keeps by wording, whichever line has it: embeddings, and what `context` has handed out.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};

use super::file::Index;
use super::line::{Line, LineId};
use crate::ids::WordingKey;
use crate::text::terms::wording;

/// How long these stay once no line needs them.
const KEEP_DAYS: i64 = 60;
const LACKS_VECTOR: &str = "meaning NOT IN (SELECT key FROM vectors)";

/// Changes whenever the embedded lines may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorsVersion {
    digest: i64,
    vectors: i64,
}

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

    /// `None` while a file is too new for a change to show.
    pub fn vectors_version(&self) -> Result<Option<VectorsVersion>> {
        let vectors = self.db.query_row("SELECT count(*) FROM vectors", [], |row| row.get(0))?;
        Ok(self.digest()?.map(|digest| VectorsVersion { digest, vectors }))
    }

    /// What `read` makes of each embedded line, in the order of ids.
    pub fn embedded_lines<T>(&self, read: impl Fn(LineId, &[u8]) -> T) -> Result<Vec<T>> {
        let mut query =
            self.db.prepare("SELECT id, value FROM lines CROSS JOIN vectors ON key = meaning ORDER BY id")?;
        let lines = query.query_map([], |row| Ok(read(LineId(row.get(0)?), row.get_ref(1)?.as_blob()?)))?;
        Ok(lines.collect::<Result<_, _>>()?)
    }

    pub fn prune(&self) -> Result<()> {
        let oldest = day_number() - KEEP_DAYS;
        self.db.execute("DELETE FROM vectors WHERE day < ? AND key NOT IN (SELECT meaning FROM lines)", [oldest])?;
        self.db.execute("DELETE FROM injected WHERE day < ?", [oldest])?;
        Ok(())
    }

    /// Notes that `context` has just handed these texts to an agent.
    pub fn note_injected(&self, texts: &[String]) -> Result<()> {
        self.atomically(|| {
            for text in texts {
                self.db.execute("REPLACE INTO injected VALUES (?, ?)", params![injected_key(text), day_number()])?;
            }
            Ok(())
        })
    }

    /// Whether `context` handed this text out today or yesterday.
    pub fn was_injected(&self, text: &str) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM injected WHERE key = ? AND day >= ?)";
        Ok(self.db.query_row(sql, params![injected_key(text), day_number() - 1], |row| row.get(0))?)
    }
}

fn injected_key(text: &str) -> WordingKey {
    WordingKey::of([wording(text).as_str()])
}
