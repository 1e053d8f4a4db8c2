//! Notices when an outside edit takes most of a core file away, as a confused agent's rewrite does.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::audit::{self, Change};
use super::texts;
use crate::site::Site;
use crate::workspace::{Document, Role, WorkspacePath};

/// A shorter file is rewritten too easily for that to be news.
const FEWEST_ENTRIES: usize = 10;
/// For how long a wipe is mentioned once a report has done so.
const MENTIONED_HOURS: i64 = 7 * 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wipe {
    pub path: WorkspacePath,
    pub at: Timestamp,
    /// How many entries the file had, and how many of those it lacks.
    pub entries: usize,
    pub removed: usize,
    /// The last operation after which it had them.
    pub operation: String,
    /// The hash of the file at that time.
    hash: String,
    pub is_reported: bool,
}

impl Wipe {
    pub fn sentence(&self) -> String {
        let Self { path, entries, removed, operation, .. } = self;
        format!(
            "an outside edit removed {removed} of the {entries} entries of {path}; \
             `memsleep rollback {operation} --path {path}` brings them back"
        )
    }
}

/// How many entries a file had and how many it has lost, if that is most of them.
fn great_loss(path: &WorkspacePath, before: &[u8], after: Option<&[u8]>) -> Option<(usize, usize)> {
    let old = Document::decode(path, Some(before)).ok()?;
    let new = Document::decode(path, after).ok();
    let kept: HashSet<&str> = new.iter().flat_map(Document::prose).map(|entry| entry.plain.as_str()).collect();
    let entries = old.prose().count();
    let removed = old.prose().filter(|entry| !kept.contains(entry.plain.as_str())).count();
    (entries >= FEWEST_ENTRIES && 2 * removed > entries).then_some((entries, removed))
}

/// Looks at an outside edit, before its row is added.
pub(super) fn note(site: &Site, change: &Change, at: Timestamp) -> Result<()> {
    let is_core = site.workspace.roles.of_path(&change.path) == Role::Core;
    let Some(hash) = change.before.clone().filter(|_| is_core) else { return Ok(()) };
    let store = site.store()?;
    // A damaged history is for `verify` to report, and must not stop this edit from being recorded.
    let Ok(before) = texts::get(store, &hash) else { return Ok(()) };
    let after = texts::get_file(store, change.after.as_deref())?;
    let Some((entries, removed)) = great_loss(&change.path, &before, after.as_deref()) else { return Ok(()) };
    let Some(last) = audit::last(store, 1).unwrap_or_default().pop() else { return Ok(()) };
    let wipe = Wipe { path: change.path.clone(), at, entries, removed, operation: last.id, hash, is_reported: false };
    // Once a wipe has been told of, the next is the one to go back before. Until then it is the first.
    let is_untold = standing(site)?.iter().any(|earlier| earlier.path == wipe.path && !earlier.is_reported);
    if is_untold { Ok(()) } else { store.set("wipe", &change.path, &wipe) }
}

/// The wipes whose entries are still missing, unless they are old news.
pub fn standing(site: &Site) -> Result<Vec<Wipe>> {
    let store = site.store()?;
    let still_stands = |wipe: &Wipe| {
        let is_news = !wipe.is_reported || site.now().duration_since(wipe.at).as_hours() < MENTIONED_HOURS;
        let now = site.workspace.read(&wipe.path).unwrap_or_default();
        is_news && texts::get(store, &wipe.hash).is_ok_and(|old| great_loss(&wipe.path, &old, now.as_deref()).is_some())
    };
    Ok(store.all::<Wipe>("wipe")?.into_values().filter(still_stands).collect())
}

/// The wipes that no report has told of, which from now on count as told.
pub fn take_unreported(site: &Site) -> Result<Vec<Wipe>> {
    let mut wipes = standing(site)?;
    wipes.retain(|wipe| !wipe.is_reported);
    for wipe in &wipes {
        site.store()?.set("wipe", &wipe.path, &Wipe { is_reported: true, ..wipe.clone() })?;
    }
    Ok(wipes)
}
