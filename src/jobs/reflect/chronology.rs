//! Which of two lines was written later, by their own dates and by what the history saw.

use std::cmp::Ordering;
use std::collections::HashMap;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use super::snapshot::Snapshot;
use crate::judge::Order;
use crate::site::Site;
use crate::workspace::{Fragment, WorkspacePath, dates};

/// File times are too rough to order two writes that are closer than this.
const MARGIN: SignedDuration = SignedDuration::from_secs(60);

pub struct Chronology<'r> {
    site: &'r Site,
    snapshot: &'r Snapshot<'r>,
    /// When each note was last written to.
    notes: HashMap<&'r WorkspacePath, Timestamp>,
}

impl<'r> Chronology<'r> {
    pub fn new(site: &'r Site, snapshot: &'r Snapshot<'r>) -> Self {
        let notes = snapshot.listing.files.iter().filter(|file| snapshot.is_note(&file.path));
        Self { site, snapshot, notes: notes.map(|file| (&file.path, file.modified)).collect() }
    }

    /// When a line of a note or of long-term memory was written, beside an entry.
    pub fn order(&self, line: &Fragment, entry: &Fragment) -> Order {
        match self.notes.get(&line.path) {
            Some(modified) if self.is_after_note(entry, line, *modified) => Order::Earlier,
            Some(_) => Order::Later,
            None => self.between_entries(line, entry),
        }
    }

    /// An entry cannot be older than a remark in it such as "(2026-03-08, agreed with Ada)". A date in the future is
    /// part of what it says.
    fn own_date(&self, entry: &Fragment) -> Option<Date> {
        let opens_remark = |date: &dates::Mention| entry.plain[..date.place.start].ends_with(['(', '（']);
        let remarked = dates::find(&entry.plain).into_iter().filter(opens_remark).filter_map(|date| date.exact());
        remarked.chain(entry.date).filter(|date| *date <= self.site.today()).max()
    }

    fn is_after_note(&self, entry: &Fragment, note: &Fragment, modified: Timestamp) -> bool {
        let is_later = |written: Timestamp| match Some(self.site.day_of(written)).cmp(&note.date) {
            Ordering::Equal => written.duration_since(modified) > MARGIN,
            order => order.is_gt(),
        };
        self.own_date(entry) > note.date || self.snapshot.written(entry).is_some_and(is_later)
    }

    fn between_entries(&self, line: &Fragment, entry: &Fragment) -> Order {
        let by_dates = self.own_date(line).zip(self.own_date(entry)).map_or(Ordering::Equal, |(a, b)| a.cmp(&b));
        // What the history saw being written is later than what it only found.
        match by_dates.then(self.snapshot.written(line).cmp(&self.snapshot.written(entry))) {
            Ordering::Greater => Order::Later,
            Ordering::Equal => Order::Unknown,
            Ordering::Less => Order::Earlier,
        }
    }
}
