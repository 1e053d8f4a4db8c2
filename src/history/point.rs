//! A moment in the history, as a person names it, and its record.

use anyhow::Result;
use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Span, Timestamp};

use super::audit;
use super::operation::Record;
use crate::base::{Clock, OperationId, nearest_hint, refused, usage};
use crate::store::Store;

/// How far a clock may be set back without having been wrong.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Debug)]
pub enum Point {
    Time(Timestamp),
    Operation(OperationId),
}

impl Point {
    /// Reads `1h`, `2 hours ago`, a timestamp, a local time, a day (its end) or an operation's id.
    pub fn parse(typed: &str, clock: &Clock) -> Self {
        let typed = typed.trim();
        let is_id = typed.len() == 8 && is_hexadecimal(typed);
        let time = typed.parse().ok().or_else(|| local_time(typed, clock)).or_else(|| time_ago(typed, clock));
        match time {
            Some(time) if !is_id => Self::Time(time),
            _ => Self::Operation(typed.to_lowercase().into()),
        }
    }

    /// The last record at or before this point.
    pub fn record(&self, store: &Store, clock: &Clock) -> Result<Record> {
        match self {
            Self::Operation(id) => record_with_id(store, id),
            Self::Time(time) => last_record_by(store, clock, *time),
        }
    }
}

fn is_hexadecimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The end of a day or of a second. `audit` prints whole seconds, and a time copied from there means that operation too.
fn local_time(typed: &str, clock: &Clock) -> Option<Timestamp> {
    let second: DateTime = match typed.parse::<Date>() {
        Ok(day) if typed.len() == 10 => day.at(23, 59, 59, 0),
        _ => typed.parse().ok()?,
    };
    clock.zone().to_timestamp(second.with().subsec_nanosecond(999_000_000).build().ok()?).ok()
}

fn time_ago(typed: &str, clock: &Clock) -> Option<Timestamp> {
    let typed = typed.replace("yesterday", "1 day").replace("now", "0s");
    let span: Span = typed.trim_end_matches("ago").trim().parse().ok()?;
    Some(clock.now().to_zoned_datetime(clock.zone().clone()).checked_sub(span.abs()).ok()?.timestamp())
}

fn record_with_id(store: &Store, id: &OperationId) -> Result<Record> {
    if let Some(row) = store.audit_row_with_id(id)? {
        return audit::record_of(row);
    }
    let recent = if is_hexadecimal(id) { store.last_audit_rows(1000)? } else { Vec::new() };
    let step = "Give a time such as `1h`, `2 hours ago` or 2026-03-09T21:00, or an id from `memsleep audit`.";
    let hint = nearest_hint(id, recent.iter().map(|row| &*row.id), step);
    Err(usage(format!("`{id}` is neither a time nor an operation"), hint))
}

fn last_record_by(store: &Store, clock: &Clock, time: Timestamp) -> Result<Record> {
    let Some(row) = store.audit_row_by(time)? else {
        let start = audit::first(store)?.map_or_else(|| clock.now(), |first| first.at);
        return Err(refused(
            format!("{} is before the first record", clock.local(time)),
            format!("The history starts at {}.", clock.local(start)),
        ));
    };
    // A record from the future was made under a wrong clock, so it may well be older than `time`.
    let future = clock.now().max(Timestamp::now()).saturating_add(CLOCK_SLACK)?;
    if let Some(misdated) = store.audit_row_dated_after(row.seq, future)? {
        let misdated = audit::record_of(misdated)?;
        return Err(refused(
            format!("operation {} is dated {}, so the clock was wrong then", misdated.id, clock.local(misdated.at)),
            "Name the point by an operation's id. `memsleep audit` lists them.",
        ));
    }
    audit::record_of(row)
}
