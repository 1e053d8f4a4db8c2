//! Embeds texts, and keeps the results in the index so that none is embedded twice.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::vector::{Vector, quantise};
use crate::ids::WordingKey;
use crate::models::{Fetch, ModelSupply};
use crate::store::index::{Index, Line};

/// So many lines are in memory at a time, however large the workspace is.
const LINES_AT_A_TIME: u32 = 20_000;
/// So many are embedded between two saves.
const CHUNK: usize = 96;

/// Embeds the lines that lack it, long-term memory and the newest notes first. Returns how many there were.
pub fn embed_missing(index: &Index, supply: &ModelSupply) -> Result<usize> {
    let mut done = 0;
    for _ in 0..index.count_without_vectors()?.div_ceil(LINES_AT_A_TIME) {
        let texts: Vec<String> = index.lines_without_vectors(LINES_AT_A_TIME)?.iter().map(Line::meaning).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        done += vectors_of(index, supply, &texts)?.len();
    }
    index.prune().ok();
    Ok(done)
}

/// The vector of each text. The embedder is loaded only if one is missing, and dropped afterwards.
pub fn vectors_of(index: &Index, supply: &ModelSupply, texts: &[&str]) -> Result<Vec<Vector>> {
    let mut known: HashMap<WordingKey, Vec<u8>> = HashMap::new();
    let mut missing: Vec<&str> = Vec::new();
    let mut seen = HashSet::new();
    for text in texts.iter().copied().filter(|text| seen.insert(*text)) {
        let key = WordingKey::of([text]);
        match index.vector(key)? {
            Some(bytes) => _ = known.insert(key, bytes),
            None => missing.push(text),
        }
    }
    if !missing.is_empty() {
        known.extend(embed_and_save(index, supply, &missing)?);
    }
    Ok(texts.iter().map(|text| Vector::from_bytes(&known[&WordingKey::of([*text])])).collect())
}

fn embed_and_save(index: &Index, supply: &ModelSupply, texts: &[&str]) -> Result<Vec<(WordingKey, Vec<u8>)>> {
    let embedder = supply.embedder(Fetch::IfMissing)?;
    let report = |done: usize| (supply.progress)("Embedding lines", done as u64, texts.len() as u64);
    let mut all = Vec::new();
    for chunk in texts.chunks(CHUNK) {
        report(all.len());
        let keys = chunk.iter().map(|text| WordingKey::of([*text]));
        let fresh: Vec<_> = keys.zip(embedder.embed(chunk)?.iter().map(|values| quantise(values))).collect();
        // If the index is busy, they are embedded again another time.
        index.save_vectors(&fresh).ok();
        all.extend(fresh);
    }
    report(all.len());
    Ok(all)
}
