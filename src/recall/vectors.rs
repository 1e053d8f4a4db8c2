//! The lines' embeddings: filling them in, and loading them for a search.

use anyhow::Result;

use super::line::LineId;
use super::{Index, Line, Vector};
use crate::models::{self, Fetch};
use crate::site::Site;

const LACKS_VECTOR: &str = "meaning NOT IN (SELECT key FROM computed)";

/// How many lines have no embedding yet.
pub fn without_vectors(index: &Index) -> Result<u32> {
    Ok(index.db.query_row(&format!("SELECT count(*) FROM lines WHERE {LACKS_VECTOR}"), [], |row| row.get(0))?)
}

/// Embeds the lines that lack it, long-term memory and the newest notes first. Returns how many there were.
pub fn embed_missing(site: &Site, index: &Index) -> Result<usize> {
    let mut done = 0;
    // In portions, so that memory does not grow with the workspace.
    for _ in 0..without_vectors(index)?.div_ceil(20_000) {
        let lines = index.all_lines(&format!("{LACKS_VECTOR} ORDER BY date IS NOT NULL, date DESC LIMIT 20000"), [])?;
        let texts: Vec<String> = lines.iter().map(Line::meaning).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        done += index.vectors(site, &texts, || models::embedder(site, Fetch::IfMissing))?.len();
    }
    index.prune().ok();
    Ok(done)
}

/// Every embedded line, in the order of ids.
#[derive(Default)]
pub(super) struct Loaded {
    /// The state of the index that these came from.
    version: (Option<i64>, i64),
    pub lines: Vec<(LineId, Vector)>,
}

impl Loaded {
    pub fn refresh(&mut self, index: &Index) -> Result<()> {
        let version = index.db.query_row(
            "SELECT digest, (SELECT count(*) FROM computed WHERE length(value) > 12) FROM state",
            [],
            |row| row.try_into(),
        )?;
        if self.version != version || self.version.0.is_none() {
            let mut query =
                index.db.prepare("SELECT id, value FROM lines CROSS JOIN computed ON key = meaning ORDER BY id")?;
            let lines = query.query_map([], |row| {
                Ok((LineId(row.get(0)?), Vector::from_bytes(row.get_ref(1)?.as_blob().unwrap_or_default())))
            })?;
            *self = Self { version, lines: lines.collect::<Result<_, _>>()? };
        }
        Ok(())
    }
}
