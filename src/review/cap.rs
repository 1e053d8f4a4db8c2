//! How much of one file the autopilot may change in a day.

use std::collections::HashMap;

use crate::workspace::Document;

/// It changes or removes a quarter of the entries at most, or so many if that is more.
const ALWAYS_ALLOWED: usize = 5;

pub fn is_within_the_cap(before: &Document, after: &Document) -> bool {
    let mut gone: HashMap<&str, isize> = HashMap::new();
    before.prose().for_each(|entry| *gone.entry(&entry.text).or_default() += 1);
    after.prose().for_each(|entry| *gone.entry(&entry.text).or_default() -= 1);
    let changed: usize = gone.into_values().map(|count| count.max(0).unsigned_abs()).sum();
    changed <= ALWAYS_ALLOWED.max(before.prose().count() / 4)
}
