//! Notices when an outside edit takes most of a core file away, as a confused agent's rewrite does.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::audit::{self, Change};
use super::texts;
use crate::site::Site;
use crate::store::Store;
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
    /// The day on which a report told of it.
    pub reported: Option<Date>,
}

impl Wipe {
    /// Whether a version of the file still lacks most of the entries.
    fn stands_in(&self, store: &Store, bytes: Option<&[u8]>) -> bool {
        texts::get(store, &self.hash).is_ok_and(|old| great_loss(&self.path, &old, bytes).is_some())
    }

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
    let wipe = Wipe { path: change.path.clone(), at, entries, removed, operation: last.id, hash, reported: None };
    // Where an untold wipe was never mended, going back before this one would not bring its entries back.
    let is_unmended = |earlier: &Wipe| earlier.reported.is_none() && earlier.stands_in(store, Some(&before));
    if store.get::<Wipe>("wipe", &change.path)?.as_ref().is_some_and(is_unmended) {
        return Ok(());
    }
    store.set("wipe", &change.path, &wipe)
}

/// The wipes whose entries are still missing, unless they are old news.
pub fn standing(site: &Site) -> Result<Vec<Wipe>> {
    let store = site.store()?;
    let still_stands = |wipe: &Wipe| {
        let is_news = wipe.reported.is_none() || site.now().duration_since(wipe.at).as_hours() < MENTIONED_HOURS;
        let now = site.workspace.read(&wipe.path).unwrap_or_default();
        is_news && wipe.stands_in(store, now.as_deref())
    };
    Ok(store.all::<Wipe>("wipe")?.into_values().filter(still_stands).collect())
}

/// The wipes for today's reports, which from now on count as told.
pub fn take_for_report(site: &Site) -> Result<Vec<Wipe>> {
    let mut wipes = standing(site)?;
    wipes.retain(|wipe| wipe.reported.is_none_or(|day| day == site.today()));
    for wipe in &wipes {
        site.store()?.set("wipe", &wipe.path, &Wipe { reported: Some(site.today()), ..wipe.clone() })?;
    }
    Ok(wipes)
}
