//! Which of two lines was written later, by their own dates and by what the history saw.

use std::cmp::Ordering;
use std::collections::HashMap;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use super::snapshot::Snapshot;
use super::statement::Statement;
use crate::base::{Clock, FragmentId, WorkspacePath};
use crate::text::dates;
use crate::workspace::Fragment;

/// File times are too rough to order two writes that are closer than this.
const MARGIN: SignedDuration = SignedDuration::from_secs(60);

/// When a line was written, beside an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Later,
    Unknown,
    Earlier,
}

pub struct Chronology<'r> {
    clock: &'r Clock,
    /// When each note was last written to.
    notes: HashMap<&'r WorkspacePath, Timestamp>,
    entries: HashMap<FragmentId, Dating>,
}

/// What is known of when an entry was written.
#[derive(Clone, Copy, Default)]
struct Dating {
    /// The last change of its topic file, or of the one that it sums up in an index.
    topic_changed: Option<Timestamp>,
    is_index_line: bool,
    /// Its position among the entries of a file with separators, where new ones go to the end.
    position: usize,
    stated: Option<Date>,
    seen_written: Option<Timestamp>,
}

impl<'r> Chronology<'r> {
    pub fn new(snapshot: &'r Snapshot<'r>, entries: &[Statement]) -> Self {
        let notes = snapshot.listing.files.iter().filter(|file| snapshot.is_note(&file.path));
        let today = snapshot.clock.today();
        let dating = |entry: &Statement| Dating {
            topic_changed: snapshot.time_of_topic(entry.sums_up.as_ref().unwrap_or(&entry.fragment.path)),
            position: entry.separated_entry,
            is_index_line: entry.sums_up.is_some(),
            stated: stated_date(entry, today),
            seen_written: snapshot.sightings.written(entry.fragment.key()),
        };
        Self {
            clock: snapshot.clock,
            notes: notes.map(|file| (&file.path, file.modified)).collect(),
            entries: entries.iter().map(|entry| (entry.fragment.id, dating(entry))).collect(),
        }
    }

    /// When a line of a note or of long-term memory was written, beside an entry.
    pub fn order(&self, line: &Fragment, entry: &Fragment) -> Order {
        let is_one_file = line.path == entry.path;
        let entry = self.entries.get(&entry.id).copied().unwrap_or_default();
        match self.entries.get(&line.id) {
            Some(line) => order_of_entries(*line, entry, is_one_file),
            None if self.is_after_note(entry, line) => Order::Earlier,
            None => Order::Later,
        }
    }

    fn is_after_note(&self, entry: Dating, note: &Fragment) -> bool {
        let is_later = |written: Timestamp| match Some(self.clock.day_of(written)).cmp(&note.date) {
            Ordering::Equal => {
                self.notes.get(&note.path).is_some_and(|modified| written.duration_since(*modified) > MARGIN)
            }
            order => order.is_gt(),
        };
        entry.stated > note.date || entry.seen_written.is_some_and(is_later)
    }
}

/// An entry cannot be older than a remark in it such as "(2026-03-08, agreed with Ada)". A date in the future is part
/// of what it says.
fn stated_date(entry: &Statement, today: Date) -> Option<Date> {
    let text = &entry.fragment.plain;
    let opens_remark = |date: &dates::Mention| text[..date.place.start].ends_with(['(', '（']);
    let remarked = dates::find(text).into_iter().filter(opens_remark).filter_map(|date| date.exact());
    remarked.chain(entry.fragment.date).filter(|date| *date <= today).max()
}

fn order_of_entries(line: Dating, entry: Dating, is_one_file: bool) -> Order {
    let by_dates = line.stated.zip(entry.stated).map_or(Ordering::Equal, |(a, b)| a.cmp(&b));
    let by_position = if is_one_file { line.position.cmp(&entry.position) } else { Ordering::Equal };
    // What the history saw being written is later than what it only found.
    match by_dates
        .then(line.seen_written.cmp(&entry.seen_written))
        .then_with(|| order_of_topics(line, entry))
        .then(by_position)
    {
        Ordering::Greater => Order::Later,
        Ordering::Equal => Order::Unknown,
        Ordering::Less => Order::Earlier,
    }
}

/// The topic file that changed last has the last word, and any has it over its own line in the index.
fn order_of_topics(line: Dating, entry: Dating) -> Ordering {
    match line.topic_changed.zip(entry.topic_changed) {
        Some((a, b)) if a == b => entry.is_index_line.cmp(&line.is_index_line),
        Some((a, b)) if a.duration_since(b).abs() > MARGIN => a.cmp(&b),
        _ => Ordering::Equal,
    }
}
