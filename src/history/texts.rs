//! File contents by hash, as compressed deltas. The chain holds only the hashes, so a text can be purged.

use std::collections::{BTreeMap, HashSet};
use std::io::{Read, Write};

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use crate::problem::refused;
use crate::store::Store;
use crate::text::sha256;

/// Every so many versions a text is stored whole, which bounds a read and the reach of damage.
const MAX_DEPTH: u32 = 50;

fn depth(store: &Store, hash: &str) -> Result<Option<u32>> {
    let mut query = store.db.prepare_cached("SELECT depth FROM texts WHERE hash = ?")?;
    Ok(query.query_row([hash], |row| row.get(0)).optional()?)
}

/// Stores a text as a delta against the stored text `base`, and returns its hash.
pub fn put(store: &Store, bytes: &[u8], base: Option<&str>) -> Result<String> {
    let hash = sha256(bytes);
    let is_known = depth(store, &hash)?.is_some();
    if is_known && get(store, &hash).is_ok() {
        return Ok(hash);
    }
    // A damaged copy is replaced by a whole one, which cannot close a loop of deltas.
    let base = base.filter(|_| !is_known).and_then(|base| {
        let depth = depth(store, base).ok()?.filter(|depth| *depth < MAX_DEPTH)?;
        Some((base, depth + 1, get(store, base).ok()?))
    });
    let prefix = base.as_ref().map_or(&[][..], |(_, _, text)| text);
    let data = compress(bytes, prefix)?;
    let (base, depth) = base.as_ref().map_or((None, 0), |(base, depth, _)| (Some(*base), *depth));
    store.run("REPLACE INTO texts VALUES (?, ?, ?, ?)", params![hash, base, depth, data])?;
    Ok(hash)
}

fn compress(bytes: &[u8], prefix: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = zstd::stream::write::Encoder::with_ref_prefix(Vec::new(), 3, prefix)?;
    encoder.set_pledged_src_size(Some(bytes.len() as u64))?;
    if prefix.len() > 1 << 19 {
        encoder.window_log(25)?;
        encoder.long_distance_matching(true)?;
    }
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

pub fn base_of(store: &Store, hash: &str) -> Result<Option<String>> {
    Ok(store.db.query_row("SELECT base FROM texts WHERE hash = ?", [hash], |row| row.get(0))?)
}

/// Destroys some texts, and lets stored ones stand in for them. Call it inside a transaction.
pub fn replace(store: &Store, stand_ins: &BTreeMap<String, String>) -> Result<()> {
    let deltas: Vec<(String, String)> =
        store.rows("SELECT hash, base FROM texts WHERE base IS NOT NULL", [], |row| row.try_into())?;
    for (hash, _) in deltas.iter().filter(|(hash, base)| stand_ins.contains_key(base) && !stand_ins.contains_key(hash))
    {
        let whole = compress(&get(store, hash)?, &[])?;
        store.run("UPDATE texts SET base = NULL, depth = 0, data = ? WHERE hash = ?", params![whole, hash])?;
    }
    for (old, new) in stand_ins {
        store.run("DELETE FROM texts WHERE hash = ?", [old])?;
        store.set("purged", old, new)?;
    }
    Ok(())
}

/// The text with this hash, checked against it, or else the one that a purge put in its place.
pub fn get(store: &Store, hash: &str) -> Result<Vec<u8>> {
    let mut hash = hash.to_owned();
    let mut seen = HashSet::new();
    while depth(store, &hash)?.is_none()
        && seen.insert(hash.clone())
        && let Some(stand_in) = store.get("purged", &hash)?
    {
        hash = stand_in;
    }
    get_exact(store, &hash)
}

fn get_exact(store: &Store, hash: &str) -> Result<Vec<u8>> {
    let lost = |why: &str| {
        refused(
            format!("the stored text {} is {why}", hash.get(..12).unwrap_or(hash)),
            "No file was changed. `memsleep verify` lists the damage; a backup of the state folder mends it.",
        )
    };
    let mut query = store.db.prepare_cached("SELECT base, data FROM texts WHERE hash = ?")?;
    let (mut deltas, mut next) = (Vec::<Vec<u8>>::new(), Some(hash.to_owned()));
    while let Some(wanted) = next.filter(|_| deltas.len() <= 2 * MAX_DEPTH as usize) {
        let row = query.query_row([wanted], |row| row.try_into()).optional().map_err(|_| lost("damaged"))?;
        let (base, data) = row.ok_or_else(|| lost("missing"))?;
        deltas.push(data);
        next = base;
    }
    let mut text = Vec::new();
    for delta in deltas.iter().rev() {
        let mut newer = Vec::new();
        let decoder = zstd::stream::read::Decoder::with_ref_prefix(delta.as_slice(), &text)?;
        decoder.take(1 << 28).read_to_end(&mut newer).map_err(|_| lost("damaged"))?;
        text = newer;
    }
    if sha256(&text) == hash { Ok(text) } else { Err(lost("damaged")) }
}

/// Like `get`, where no hash stands for no file.
pub fn get_file(store: &Store, hash: Option<&str>) -> Result<Option<Vec<u8>>> {
    hash.map(|hash| get(store, hash)).transpose()
}
