//! undo and rollback, and the ways of naming a moment.

use anyhow::Result;
use jiff::civil::{Date, DateTime};
use jiff::{Span, Timestamp};
use serde::Serialize;

use crate::history::back::{self, Point};
use crate::history::{Record, Writer, audit};
use crate::review::{diff_of, settle};
use crate::site::Site;
use crate::workspace::{Document, WorkspacePath};

/// Reads `1h`, `2 hours ago`, a timestamp, a local time, a day (its end) or an operation's id.
pub fn point(site: &Site, when: &str) -> Point {
    let (when, zone) = (when.trim(), site.zone());
    let local = |time: DateTime| zone.to_timestamp(time).ok();
    let ago = || {
        let span: Span =
            when.replace("yesterday", "1 day").replace("now", "0s").trim_end_matches("ago").trim().parse().ok()?;
        Some(site.now().to_zoned_datetime(zone.clone()).checked_sub(span.abs()).ok()?.timestamp())
    };
    let is_id = when.len() == 8 && when.bytes().all(|byte| byte.is_ascii_hexdigit());
    let end_of_day = || local(when.parse::<Date>().ok().filter(|_| when.len() == 10)?.at(23, 59, 59, 999_000_000));
    // `audit` prints whole seconds, and a time copied from there means that operation too.
    let end_of_second = || local(when.parse::<DateTime>().ok()?.with().subsec_nanosecond(999_000_000).build().ok()?);
    let time = when.parse::<Timestamp>().ok().or_else(end_of_day).or_else(end_of_second).or_else(ago);
    time.filter(|_| !is_id).map_or_else(|| Point::Operation(when.to_lowercase()), Point::Time)
}

/// The last operations, newest first, with outside edits up to now.
pub fn audit(site: &Site, count: u32) -> Result<Vec<Record>> {
    if !site.is_preview {
        Writer::take(site)?;
    }
    audit::last(site.store()?, count)
}

pub fn undo(site: &Site, count: usize) -> Result<Record> {
    let writer = Writer::take(site)?;
    let record = writer.commit(|_| back::undo(site, count), |record| settle::follow_history(site, &record.detail))?;
    super::review::refresh(&writer);
    Ok(record)
}

#[derive(Debug, PartialEq, Serialize)]
pub struct FileDiff {
    pub path: WorkspacePath,
    /// `restored`, `removed` or `edited`.
    pub change: &'static str,
    /// Masked lines, each after its `-` or `+`.
    pub diff: Vec<String>,
}

/// The record that a rollback would return to, and what that would change.
pub fn preview_rollback(site: &Site, when: &str, folder: &str) -> Result<(Record, Vec<FileDiff>)> {
    let writer = Writer::take(site)?;
    let (record, under) = (point(site, when).record(site)?, site.workspace.relative(folder));
    if !folder.is_empty() && !site.workspace.root.join(&*under).exists() {
        site.warn(format!("{under} does not exist now; check --path if you expected a change"));
    }
    let diffs = back::rollback(&writer, &record, &under)?.edits.into_iter().map(|edit| {
        let [old, new] = [&edit.before, &edit.after].map(|bytes| Document::decode(&edit.path, bytes.as_deref()).ok());
        let change = if edit.before.is_none() {
            "restored"
        } else if edit.after.is_none() {
            "removed"
        } else {
            "edited"
        };
        FileDiff {
            diff: old.zip(new).map(|(old, new)| diff_of(&old, &new)).unwrap_or_default(),
            change,
            path: edit.path,
        }
    });
    Ok((record, diffs.collect()))
}

pub fn rollback(site: &Site, to: &Record, folder: &str) -> Result<Record> {
    let (writer, folder) = (Writer::take(site)?, site.workspace.relative(folder));
    let record = writer
        .commit(|_| back::rollback(&writer, to, &folder), |record| settle::follow_history(site, &record.detail))?;
    super::review::refresh(&writer);
    Ok(record)
}
