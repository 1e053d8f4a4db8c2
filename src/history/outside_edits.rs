//! Records what the agent or a person has changed since the last scan.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::audit::{self, NewRecord};
use super::context::History;
use super::operation::{Change, Channel, Detail};
use super::{displaced, sightings, texts, wipes};
use crate::base::{TextHash, WorkspacePath};
use crate::store::{LastScan, OperationKind, Sighting, Store};
use crate::text::{count, encoding};
use crate::workspace::layout::Place;
use crate::workspace::markdown::parse::PROMOTION_MARK;
use crate::workspace::{Listed, Listing};

/// How the summary of such an edit ends.
pub const BY_DREAMING: &str = ", by OpenClaw's dreaming";

/// Records outside edits, and returns the files and folders that had to be left out.
pub fn scan_and_record(history: History) -> Result<BTreeSet<WorkspacePath>> {
    let store = history.store;
    let listing = history.workspace.list();
    let mut scan = OutsideScan {
        history,
        now: history.clock.now(),
        last: store.last_scan()?,
        is_first: store.last_audit_seq()? == 0,
        skipped: listing.skipped.iter().cloned().collect(),
        found: Vec::new(),
    };
    store.atomically(|| {
        scan.run(&listing)?;
        note_trusted_versions(history)
    })?;
    audit::save_head(store)?;
    Ok(scan.skipped)
}

/// OpenClaw marks a file before it writes it, so one that has no mark after it was read was trusted when it was read.
fn note_trusted_versions(history: History) -> Result<()> {
    let Ok(records) = history.openclaw.records(history.workspace) else { return Ok(()) };
    history.store.note_trusted_versions(&records.untrusted().collect::<Vec<_>>())
}

struct OutsideScan<'a> {
    history: History<'a>,
    now: Timestamp,
    last: LastScan,
    /// The history begins with this scan.
    is_first: bool,
    skipped: BTreeSet<WorkspacePath>,
    found: Vec<ScannedFile>,
}

struct ScannedFile {
    at: Timestamp,
    change: Change,
}

impl OutsideScan<'_> {
    fn run(&mut self, listing: &Listing) -> Result<()> {
        let store = self.history.store;
        let mut unlisted = store.recorded_files()?;
        let mut read: Vec<&Listed> = Vec::new();
        for file in &listing.files {
            let recorded = unlisted.remove(&file.path);
            if recorded.as_ref().is_some_and(|recorded| recorded.stamp == Some(file.stamp)) {
                continue;
            }
            let bytes = self.history.workspace.read(&file.path).ok().flatten();
            match bytes.filter(|bytes| recorded.is_some() || encoding::decode(bytes).is_ok()) {
                Some(bytes) => {
                    self.compare(file, &bytes, recorded.map(|recorded| recorded.hash))?;
                    read.push(file);
                }
                None => _ = self.skipped.insert(file.path.clone()),
            }
        }
        for (path, recorded) in unlisted {
            if !self.skipped.iter().any(|skipped| path.is_under(skipped)) {
                self.found.push(ScannedFile {
                    at: self.now,
                    change: Change { path, before: Some(recorded.hash), after: None },
                });
            }
        }
        self.append_records()?;
        for file in read {
            store.record_stamp(&file.path, file.settled_stamp(listing.at))?;
        }
        store.save_scan(&LastScan { at: self.now, listed_at: Some(listing.at), skipped: self.skipped.clone() })
    }

    fn compare(&mut self, file: &Listed, bytes: &[u8], recorded: Option<TextHash>) -> Result<()> {
        if recorded == Some(TextHash::of(bytes)) {
            return Ok(());
        }
        let store = self.history.store;
        let hash = texts::put(store, bytes, recorded.as_ref())?;
        let earliest = self.last.at.saturating_add(SignedDuration::from_millis(1))?;
        let at = if self.is_first { self.now } else { file.modified.max(earliest).min(self.now) };
        let was_there = !self.is_first && recorded.is_none() && self.has_come_into_view(file);

        let old_bytes = texts::get_file(store, recorded.as_ref()).unwrap_or_default();
        for key in sightings::new_keys(&file.path, file.place, old_bytes.as_deref(), bytes) {
            store.add_sighting(key, Sighting { at, was_written: !self.is_first && !was_there })?;
        }
        let before = if was_there { Some(hash.clone()) } else { recorded };
        self.found.push(ScannedFile { at, change: Change { path: file.path.clone(), before, after: Some(hash) } });
        Ok(())
    }

    /// Whether a file without a record is older than that. It is not new then, so going back must not remove it.
    fn has_come_into_view(&self, file: &Listed) -> bool {
        let was_skipped = self.last.skipped.iter().any(|path| file.path.is_under(path));
        let is_always_listed = self.history.workspace.layout.folders().iter().any(|folder| file.path.is_under(folder));
        let may_be_newly_read = !is_always_listed || file.place == Place::Journal;
        let was_unlisted = may_be_newly_read && self.last.listed_at.is_some_and(|listed_at| file.made < listed_at);
        was_skipped || was_unlisted || file.place == Place::Instructions
    }

    fn append_records(&mut self) -> Result<()> {
        let mut found = std::mem::take(&mut self.found);
        found.sort_by(|a, b| a.at.cmp(&b.at).then_with(|| a.change.path.cmp(&b.change.path)));
        if !self.is_first {
            return found.into_iter().try_for_each(|found| record_change(self.history, found.at, found.change));
        }
        let changes: Vec<Change> = found.into_iter().map(|found| found.change).collect();
        let summary = format!("first record of {}", count(changes.len(), "file"));
        append_row(self.history.store, self.now, OperationKind::Baseline, &summary, &changes)
    }
}

/// Gives one outside edit its row.
pub fn record_change(history: History, at: Timestamp, change: Change) -> Result<()> {
    wipes::notice(history.workspace, history.store, &change, at)?;
    displaced::check_rescued(history, &change)?;
    let verb = match (&change.before, &change.after) {
        (None, _) => "created",
        (_, None) => "removed",
        _ => "edited",
    };
    let author = if is_by_dreaming(history, &change) { BY_DREAMING } else { "" };
    append_row(history.store, at, OperationKind::Outside, &format!("{verb} {}{author}", change.path), &[change])
}

/// Whether the main file has gained one of the marks that OpenClaw's dreaming puts on its entries.
fn is_by_dreaming(history: History, change: &Change) -> bool {
    let marks_in = |hash: &Option<TextHash>| -> BTreeSet<String> {
        let bytes = texts::get_file(history.store, hash.as_ref()).unwrap_or_default().unwrap_or_default();
        String::from_utf8_lossy(&bytes)
            .lines()
            .filter(|line| line.contains(PROMOTION_MARK))
            .map(str::to_owned)
            .collect()
    };
    history.workspace.place_of(&change.path) == Place::Core
        && !marks_in(&change.after).is_subset(&marks_in(&change.before))
}

fn append_row(store: &Store, at: Timestamp, kind: OperationKind, summary: &str, changes: &[Change]) -> Result<()> {
    let detail = &Detail::default();
    audit::append(store, &NewRecord { id: None, at, kind, channel: Channel::Outside, summary, changes, detail })?;
    Ok(())
}
