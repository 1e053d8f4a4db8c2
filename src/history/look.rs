//! Records what the agent or a person has changed since the last look.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use rusqlite::params;

use super::audit::{self, Change, Detail, Entry, Head, Kind};
use super::{sightings, texts, wipes};
use crate::site::{Channel, Site};
use crate::text::{count, encoding, sha256};
use crate::workspace::{Place, WorkspacePath};

/// Records outside edits, and returns the files and folders that had to be left out.
pub fn record(site: &Site) -> Result<BTreeSet<WorkspacePath>> {
    let store = site.store()?;
    let (listing, now) = (site.workspace.list(), site.now());
    let is_first = Head::of(store)?.seq == 0;
    let mut known: HashMap<String, (String, Option<i64>)> =
        store.rows("SELECT path, hash, stamp FROM files", [], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
    let (last_look, was_skipped): (Timestamp, BTreeSet<WorkspacePath>) =
        store.get("history", "look")?.unwrap_or_default();
    // By the real clock, which file times follow.
    let listed_at: Option<Timestamp> = store.get("history", "listed")?;
    let mut skipped: BTreeSet<WorkspacePath> = listing.skipped.iter().cloned().collect();
    store.atomically(|| {
        let (mut found, mut stamps): (Vec<(Timestamp, Change)>, Vec<_>) = Default::default();
        for file in &listing.files {
            let (before, stamp) = known.remove(&*file.path).unzip();
            if stamp.flatten() == Some(file.stamp) {
                continue;
            }
            let bytes = site.workspace.read(&file.path).ok().flatten();
            let Some(bytes) = bytes.filter(|bytes| before.is_some() || encoding::decode(bytes).is_ok()) else {
                skipped.insert(file.path.clone());
                continue;
            };
            stamps.push((&file.path, file.settled_stamp(listing.at)));
            if before.as_ref() == Some(&sha256(&bytes)) {
                continue;
            }
            let after = Some(texts::put(store, &bytes, before.as_deref())?);
            // A file that has only now come into view is not new, so going back must not remove it.
            let was_skipped = was_skipped.iter().any(|path| file.path.is_under(path));
            let was_unlisted = !file.path.contains('/') && listed_at.is_some_and(|listed_at| file.made < listed_at);
            let is_instructions = file.path.place() == Place::Instructions;
            let was_there = !is_first && before.is_none() && (was_skipped || was_unlisted || is_instructions);
            let earliest = last_look.saturating_add(SignedDuration::from_millis(1))?;
            let at = if is_first { now } else { file.modified.max(earliest).min(now) };
            let old = texts::get_file(store, before.as_deref()).unwrap_or_default();
            sightings::note(store, &file.path, old.as_deref(), &bytes, at, !is_first && !was_there)?;
            found.push((
                at,
                Change { path: file.path.clone(), before: if was_there { after.clone() } else { before }, after },
            ));
        }
        let gone = known.drain().map(|(path, (hash, _))| Change { path: path.into(), before: Some(hash), after: None });
        let gone = gone.filter(|change| !skipped.iter().any(|path| change.path.is_under(path)));
        found.extend(gone.map(|change| (now, change)));
        found.sort_by(|a, b| (a.0, &a.1.path).cmp(&(b.0, &b.1.path)));
        if is_first {
            let changes: Vec<Change> = found.into_iter().map(|(_, change)| change).collect();
            append(site, now, Kind::Baseline, &format!("first record of {}", count(changes.len(), "file")), &changes)?;
        } else {
            found.into_iter().try_for_each(|(at, change)| append_outside(site, at, change))?;
        }
        for (path, stamp) in stamps {
            store.run("UPDATE files SET stamp = ? WHERE path = ?", params![stamp, &**path])?;
        }
        store.set("history", "listed", &listing.at)?;
        store.set("history", "look", &(now, &skipped))
    })?;
    audit::save_head(store)?;
    Ok(skipped)
}

fn append(site: &Site, at: Timestamp, kind: Kind, summary: &str, changes: &[Change]) -> Result<()> {
    let entry = Entry { id: None, at, kind, channel: Channel::Outside, summary, changes, detail: &Detail::default() };
    audit::append(site.store()?, &entry).map(drop)
}

pub fn append_outside(site: &Site, at: Timestamp, change: Change) -> Result<()> {
    wipes::note(site, &change, at)?;
    let verb = match (&change.before, &change.after) {
        (None, _) => "created",
        (_, None) => "removed",
        _ => "edited",
    };
    append(site, at, Kind::Outside, &format!("{verb} {}", change.path), &[change])
}
