//! File contents by hash, as compressed deltas. The chain holds only the hashes, so a text can be purged.

use std::collections::{BTreeMap, HashSet};
use std::io::{Read, Write};

use anyhow::Result;

use crate::base::{TextHash, refused};
use crate::store::{Store, StoredText};

/// Every so many versions a text is stored whole, which bounds a read and the reach of damage.
const MAX_DEPTH: u32 = 50;

/// Stores a text as a delta against the stored text `base`, and returns its hash.
pub fn put(store: &Store, bytes: &[u8], base: Option<&TextHash>) -> Result<TextHash> {
    let hash = TextHash::of(bytes);
    let is_known = store.text_depth(&hash)?.is_some();
    if is_known && get(store, &hash).is_ok() {
        return Ok(hash);
    }
    // A damaged copy is replaced by a whole one, which cannot close a loop of deltas.
    let text = match base {
        Some(base) if !is_known => as_delta(store, bytes, base)?,
        _ => as_whole(bytes)?,
    };
    store.put_text(&hash, &text)?;
    Ok(hash)
}

fn as_whole(bytes: &[u8]) -> Result<StoredText> {
    Ok(StoredText { base: None, depth: 0, data: compress(bytes, &[])? })
}

/// Whole, where the base is too deep or cannot be read.
fn as_delta(store: &Store, bytes: &[u8], base: &TextHash) -> Result<StoredText> {
    if let Ok(Some(depth @ ..MAX_DEPTH)) = store.text_depth(base)
        && let Ok(prefix) = get(store, base)
    {
        return Ok(StoredText { base: Some(base.clone()), depth: depth + 1, data: compress(bytes, &prefix)? });
    }
    as_whole(bytes)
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

/// Destroys some texts, and lets stored ones stand in for them. Call it inside a transaction.
pub fn replace(store: &Store, stand_ins: &BTreeMap<TextHash, TextHash>) -> Result<()> {
    for (hash, base) in store.text_bases()? {
        let loses_its_base = stand_ins.contains_key(&base) && !stand_ins.contains_key(&hash);
        if loses_its_base {
            store.put_text(&hash, &as_whole(&get(store, &hash)?)?)?;
        }
    }
    stand_ins.iter().try_for_each(|(old, new)| store.destroy_text(old, new))
}

/// The text with this hash, checked against it, or else the one that a purge put in its place.
pub fn get(store: &Store, hash: &TextHash) -> Result<Vec<u8>> {
    get_after(store, hash, None)
}

/// Like `get`. A text that has just been read spares working through the deltas up to it.
pub fn get_after(store: &Store, hash: &TextHash, known: Option<&(TextHash, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut hash = hash.clone();
    let mut seen = HashSet::new();
    while store.text_depth(&hash)?.is_none()
        && seen.insert(hash.clone())
        && let Some(stand_in) = store.stand_in_for(&hash)?
    {
        hash = stand_in;
    }
    get_exact(store, &hash, known)
}

fn get_exact(store: &Store, hash: &TextHash, known: Option<&(TextHash, Vec<u8>)>) -> Result<Vec<u8>> {
    let lost = |why: &str| {
        refused(
            format!("the stored text {} is {why}", hash.get(..12).unwrap_or(hash)),
            "No file was changed. `memsleep verify` lists the damage; a backup of the state folder mends it.",
        )
    };
    let mut deltas: Vec<Vec<u8>> = Vec::new();
    let mut next = Some(hash.clone());
    let mut text = Vec::new();
    while let Some(wanted) = next.filter(|_| deltas.len() <= 2 * MAX_DEPTH as usize) {
        if let Some((_, bytes)) = known.filter(|(hash, _)| *hash == wanted) {
            text.clone_from(bytes);
            break;
        }
        let stored = store.text(&wanted).map_err(|_| lost("damaged"))?.ok_or_else(|| lost("missing"))?;
        deltas.push(stored.data);
        next = stored.base;
    }
    for delta in deltas.iter().rev() {
        let mut newer = Vec::new();
        let decoder = zstd::stream::read::Decoder::with_ref_prefix(delta.as_slice(), &text)?;
        decoder.take(1 << 28).read_to_end(&mut newer).map_err(|_| lost("damaged"))?;
        text = newer;
    }
    if TextHash::of(&text) == *hash { Ok(text) } else { Err(lost("damaged")) }
}

/// Like `get`, where no hash stands for no file.
pub fn get_file(store: &Store, hash: Option<&TextHash>) -> Result<Option<Vec<u8>>> {
    hash.map(|hash| get(store, hash)).transpose()
}
