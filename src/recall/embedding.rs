//! Embeds texts, and keeps the results in the index so that none is embedded twice.

use std::collections::HashSet;

use anyhow::Result;

use super::embedder::{Fetch, ModelSupply};
use super::vector::quantise;
use crate::base::WordingKey;
use crate::store::index::{Index, Line};

/// So many lines are in memory at a time, however large the workspace is.
const LINES_AT_A_TIME: u32 = 20_000;
/// So many are embedded between two saves.
const CHUNK: usize = 384;

/// Embeds the lines that lack it, long-term memory and the newest notes first. Returns how many there were.
pub fn embed_missing(index: &Index, supply: &ModelSupply) -> Result<usize> {
    let mut done = 0;
    for _ in 0..index.count_without_vectors()?.div_ceil(LINES_AT_A_TIME) {
        let texts: Vec<String> = index.lines_without_vectors(LINES_AT_A_TIME)?.iter().map(Line::meaning).collect();
        let missing = not_yet_embedded(index, &texts)?;
        if !missing.is_empty() {
            embed_and_save(index, supply, &missing)?;
        }
        done += texts.len();
    }
    index.prune().ok();
    Ok(done)
}

/// Each text once.
fn not_yet_embedded<'t>(index: &Index, texts: &'t [String]) -> Result<Vec<&'t str>> {
    let mut missing = Vec::new();
    let mut seen = HashSet::new();
    for text in texts.iter().map(String::as_str).filter(|text| seen.insert(*text)) {
        if index.vector(WordingKey::of([text]))?.is_none() {
            missing.push(text);
        }
    }
    Ok(missing)
}

fn embed_and_save(index: &Index, supply: &ModelSupply, texts: &[&str]) -> Result<()> {
    let embedder = supply.embedder(Fetch::IfMissing)?;
    let report = |done: usize| (supply.progress)("Embedding lines", done as u64, texts.len() as u64);
    for (at, chunk) in texts.chunks(CHUNK).enumerate() {
        report(at * CHUNK);
        let keys = chunk.iter().map(|text| WordingKey::of([*text]));
        let fresh: Vec<_> = keys.zip(embedder.embed(chunk)?.iter().map(|values| quantise(values))).collect();
        // If the index is busy, they are embedded again another time.
        index.save_vectors(&fresh).ok();
    }
    report(texts.len());
    Ok(())
}
