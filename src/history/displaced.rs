//! The agent ignores our lock. What it writes to a file that we have just replaced is fetched back from the old one.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use super::context::History;
use super::operation::Change;
use super::{disk, privacy, texts};
use crate::base::{TextHash, WorkspacePath};
use crate::store::{DisplacedFile, Store};
use crate::text::sha256;
use crate::workspace::Workspace;

const MINUTE_MS: i64 = 60_000;
/// How long a program may take from reading a file to saving it.
const TIME_TO_SAVE: Duration = Duration::from_millis(100);
/// For so long, an outside edit that drops what was fetched back may come from a stale reading of the file.
const RESCUE_WATCH_MS: i64 = 24 * 60 * MINUTE_MS;
const APPEND_ATTEMPTS: usize = 3;

/// Watches a spare file, if there is one. `known` is the hash of the part that needs no rescue.
pub fn watch(store: &Store, spare: &str, path: &WorkspacePath, known: Option<&TextHash>) -> Result<()> {
    let Some(known) = known.filter(|_| store.dir.join(spare).exists()) else { return Ok(()) };
    let file = DisplacedFile { spare: spare.to_owned(), path: path.clone(), known: known.clone(), at: now() };
    store.save_displaced_file(&file)
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// The files that any process has open, where the system tells.
fn open_files() -> Option<HashSet<PathBuf>> {
    let processes = std::fs::read_dir("/proc").ok()?.flatten();
    let tables = processes.filter_map(|process| process.path().join("fd").read_dir().ok());
    Some(tables.flatten().flatten().filter_map(|handle| handle.path().read_link().ok()).collect())
}

/// Fetches back what has been written to the watched files, and removes those that nobody will write to any more.
pub fn drain(history: History) -> Result<()> {
    let store = history.store;
    let open_files = LazyCell::new(open_files);
    let is_open = |file: &Path| Some(open_files.as_ref()?.contains(&file.canonicalize().ok()?));
    let mut finished = Vec::new();
    for file in store.displaced_files()? {
        let spare = store.dir.join(&file.spare);
        let age = now() - file.at;
        // A spare in the state folder has a relative path. There it is in nobody's way, so it also outwaits writers
        // that we cannot see.
        let is_in_state_folder = Path::new(&file.spare).is_relative();
        let is_due = age > MINUTE_MS || !is_in_state_folder;
        // Where the system does not tell, a file counts as open for a day.
        let may_be_open = || is_open(&spare).unwrap_or(age < 24 * 60 * MINUTE_MS);
        let is_last_look = is_due && !may_be_open();
        let Some(bytes) = disk::read(&spare)? else {
            finished.push(file);
            continue;
        };
        if TextHash::of(&bytes) != file.known && rescue(history, &file, &bytes)? {
            let known = texts::put(store, &bytes, Some(&file.known))?;
            store.save_displaced_file(&DisplacedFile { known, at: now(), ..file })?;
        } else if is_last_look {
            disk::remove(&spare)?;
            finished.push(file);
        }
    }
    if finished.is_empty() {
        return Ok(());
    }
    store.atomically(|| finished.iter().try_for_each(|file| store.remove_displaced_file(file)))
}

/// Saves what a watched file's bytes hold beyond the known part, and says whether there was anything.
fn rescue(history: History, file: &DisplacedFile, bytes: &[u8]) -> Result<bool> {
    let History { workspace, store, warnings, .. } = history;
    let path = &file.path;
    let known = texts::get(store, &file.known).unwrap_or_default();
    if known.starts_with(bytes) {
        return Ok(false);
    }
    if let Some(tail) = bytes.strip_prefix(known.as_slice())
        && append_for_good(&workspace.resolve(path)?, tail, || sleep(TIME_TO_SAVE))?
    {
        store.add_rescued_text(path, &texts::put(store, tail, None)?, now())?;
        return Ok(true);
    }
    let copy = keep_as_recovered(workspace, path, bytes)?;
    warnings.add(format!("another program rewrote {path} while memsleep replaced it; its version is in {copy}"));
    Ok(true)
}

fn keep_as_recovered(workspace: &Workspace, source: &WorkspacePath, bytes: &[u8]) -> Result<WorkspacePath> {
    let copy = workspace.layout.recovered_file(&sha256(bytes)[..8]);
    let sources = std::slice::from_ref(source);
    privacy::protect(workspace, &[(&copy, sources)])?;
    disk::write_whole_like(&workspace.resolve(&copy)?, bytes, privacy::access_for(workspace, &copy, sources))?;
    Ok(copy)
}

/// Keeps what was fetched back into a file, if an outside edit has dropped it again. A program that read the file
/// before it was back never saw it.
pub(super) fn check_rescued(history: History, change: &Change) -> Result<()> {
    let History { workspace, store, warnings, .. } = history;
    let path = &change.path;
    for hash in store.rescued_texts(path, now() - RESCUE_WATCH_MS)? {
        let text = texts::get(store, &hash)?;
        if !holds(&texts::get_file(store, change.after.as_ref())?.unwrap_or_default(), text.trim_ascii()) {
            let copy = keep_as_recovered(workspace, path, &text)?;
            warnings.add(format!("an edit of {path} dropped what another program had just added; it is in {copy}"));
            store.remove_rescued_text(path, &hash)?;
        }
    }
    Ok(())
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    part.is_empty() || bytes.windows(part.len()).any(|window| window == part)
}

/// A program that read the file just before would save it without the tail. So this waits, looks again, and says
/// whether the tail stayed.
fn append_for_good(place: &Path, tail: &[u8], mut wait: impl FnMut()) -> Result<bool> {
    for _ in 0..APPEND_ATTEMPTS {
        disk::append(place, tail)?;
        wait();
        if disk::read(place)?.is_some_and(|now| holds(&now, tail)) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rescued_line_outlasts_a_save_from_an_earlier_reading() {
        let folder = tempfile::tempdir().unwrap();
        let place = folder.path().join("MEMORY.md");
        let mut saves = ["- a\n- c\n"].into_iter();
        let save_once = || saves.next().into_iter().for_each(|text| std::fs::write(&place, text).unwrap());
        assert!(append_for_good(&place, b"- b\n", save_once).unwrap());
        assert_eq!(std::fs::read_to_string(&place).unwrap(), "- a\n- c\n- b\n");
        assert!(!append_for_good(&place, b"- d\n", || std::fs::write(&place, "").unwrap()).unwrap());
    }
}
