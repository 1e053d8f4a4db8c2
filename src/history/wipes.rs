//! Notices when an outside edit takes most of a core file away, as a confused agent's rewrite does.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;

use super::context::History;
use super::operation::Change;
use super::{audit, texts};
use crate::base::WorkspacePath;
use crate::config::Role;
use crate::store::{Store, Wipe};
use crate::workspace::{Document, Workspace};

/// A shorter file is rewritten too easily for that to be news.
const FEWEST_ENTRIES: u32 = 10;
/// For how long a wipe is mentioned once a report has done so.
const MENTIONED_HOURS: i64 = 7 * 24;

impl Wipe {
    pub fn sentence(&self) -> String {
        let Self { path, entries, removed, operation, .. } = self;
        format!(
            "an outside edit removed {removed} of the {entries} entries of {path}; \
             `memsleep rollback {operation} --path {path}` brings them back"
        )
    }

    /// Whether a version of the file still lacks most of the entries.
    fn stands_in(&self, workspace: &Workspace, store: &Store, bytes: Option<&[u8]>) -> bool {
        texts::get(store, &self.hash).is_ok_and(|old| great_loss(workspace, &self.path, &old, bytes).is_some())
    }
}

struct Loss {
    entries: u32,
    removed: u32,
}

/// How many entries a file had and how many it has lost, if that is most of them.
fn great_loss(workspace: &Workspace, path: &WorkspacePath, before: &[u8], after: Option<&[u8]>) -> Option<Loss> {
    let old = workspace.decode(path, Some(before)).ok()?;
    let new = workspace.decode(path, after).ok();
    let kept: HashSet<&str> = new.iter().flat_map(Document::prose).map(|entry| entry.plain.as_str()).collect();
    let entries = old.prose().count() as u32;
    let removed = old.prose().filter(|entry| !kept.contains(entry.plain.as_str())).count() as u32;
    (entries >= FEWEST_ENTRIES && 2 * removed > entries).then_some(Loss { entries, removed })
}

/// Looks at an outside edit, before its row is added.
pub(super) fn notice(workspace: &Workspace, store: &Store, change: &Change, at: Timestamp) -> Result<()> {
    let path = &change.path;
    let is_core = workspace.role_of_path(path) == Role::Core;
    let Some(hash) = change.before.clone().filter(|_| is_core) else { return Ok(()) };
    // A damaged history is for `verify` to report, and must not stop this edit from being recorded.
    let Ok(before) = texts::get(store, &hash) else { return Ok(()) };
    let after = texts::get_file(store, change.after.as_ref())?;
    let Some(Loss { entries, removed }) = great_loss(workspace, path, &before, after.as_deref()) else { return Ok(()) };
    let Some(last) = audit::last(store, 1).unwrap_or_default().pop() else { return Ok(()) };
    // Where an untold wipe was never mended, going back before this one would not bring its entries back.
    let is_unmended = |earlier: &Wipe| {
        earlier.path == *path && earlier.reported.is_none() && earlier.stands_in(workspace, store, Some(&before))
    };
    if store.wipes()?.iter().any(is_unmended) {
        return Ok(());
    }
    store.save_wipe(&Wipe { path: path.clone(), at, entries, removed, operation: last.id, hash, reported: None })
}

/// The wipes whose entries are still missing, unless they are old news.
pub fn standing(history: History) -> Result<Vec<Wipe>> {
    let History { workspace, store, clock, .. } = history;
    let mut wipes = store.wipes()?;
    wipes.retain(|wipe| {
        let is_news = wipe.reported.is_none() || clock.now().duration_since(wipe.at).as_hours() < MENTIONED_HOURS;
        is_news && wipe.stands_in(workspace, store, workspace.read(&wipe.path).unwrap_or_default().as_deref())
    });
    Ok(wipes)
}

/// The wipes for today's reports, which from now on count as told.
pub fn take_for_report(history: History) -> Result<Vec<Wipe>> {
    let today = history.clock.today();
    let mut wipes = standing(history)?;
    wipes.retain(|wipe| wipe.reported.is_none_or(|day| day == today));
    for wipe in &mut wipes {
        wipe.reported = Some(today);
        history.store.save_wipe(wipe)?;
    }
    Ok(wipes)
}
