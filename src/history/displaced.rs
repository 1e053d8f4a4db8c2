//! The agent ignores our lock. What it writes to a file that we have just replaced is fetched back from the old one.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::{disk, texts};
use crate::site::Site;
use crate::store::Store;
use crate::workspace::WorkspacePath;

const MINUTE_MS: i64 = 60_000;

/// Watches a spare file, if there is one. `known` is the hash of the part that needs no rescue.
pub fn keep(store: &Store, spare: &str, path: &str, known: Option<&str>) -> Result<()> {
    match known.filter(|_| store.dir.join(spare).exists()) {
        Some(known) => store.run("REPLACE INTO displaced VALUES (?, ?, ?, ?)", params![spare, path, known, now()]),
        None => Ok(()),
    }
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

pub fn any(store: &Store) -> Result<bool> {
    Ok(store.db.query_row("SELECT EXISTS (SELECT 1 FROM displaced)", [], |row| row.get(0))?)
}

/// The files that any process has open, where the system tells.
fn open_files() -> Option<HashSet<PathBuf>> {
    let processes = std::fs::read_dir("/proc").ok()?.flatten();
    let tables = processes.filter_map(|process| process.path().join("fd").read_dir().ok());
    Some(tables.flatten().flatten().filter_map(|handle| handle.path().read_link().ok()).collect())
}

pub fn drain(site: &Site) -> Result<()> {
    let store = site.store()?;
    let rows: Vec<(String, String, String, i64)> =
        store.rows("SELECT spare, path, known, at FROM displaced ORDER BY at", [], |row| row.try_into())?;
    let open_files = LazyCell::new(open_files);
    let is_open = |file: &Path| Some(open_files.as_ref()?.contains(&file.canonicalize().ok()?));
    let mut finished = Vec::new();
    for (name, path, hash, at) in rows {
        let (spare, age) = (store.dir.join(&name), now() - at);
        // In the state folder a spare is in nobody's way, so it also outwaits writers that we cannot see.
        let is_due = age > MINUTE_MS || Path::new(&name).is_absolute();
        let is_last_look = is_due && !is_open(&spare).unwrap_or(age < 24 * 60 * MINUTE_MS);
        let Some(bytes) = disk::read(&spare)? else {
            finished.push(name);
            continue;
        };
        if crate::text::sha256(&bytes) != hash
            && rescue(site, &path.into(), &bytes, &texts::get(store, &hash).unwrap_or_default())?
        {
            let known = texts::put(store, &bytes, Some(&hash))?;
            store.run("UPDATE displaced SET known = ?, at = ? WHERE spare = ?", params![known, now(), name])?;
        } else if is_last_look {
            disk::remove(&spare)?;
            finished.push(name);
        }
    }
    if finished.is_empty() {
        return Ok(());
    }
    store.atomically(|| finished.iter().try_for_each(|name| store.run("DELETE FROM displaced WHERE spare = ?", [name])))
}

/// Saves what `bytes` holds beyond `known`, and says whether there was anything.
fn rescue(site: &Site, path: &WorkspacePath, bytes: &[u8], known: &[u8]) -> Result<bool> {
    if known.starts_with(bytes) {
        return Ok(false);
    }
    if let Some(tail) = bytes.strip_prefix(known) {
        disk::append(&site.workspace.resolve(path)?, tail)?;
        return Ok(true);
    }
    let copy = format!("archive/recovered-{}.md", &crate::text::sha256(bytes)[..8]);
    let place = site.workspace.resolve(&copy)?;
    disk::make_parent(&place)?;
    disk::write_whole(&place, bytes)?;
    site.warn(format!("another program rewrote {path} while memsleep replaced it; its version is in {copy}"));
    Ok(true)
}
