//! How often each `#tag` is used.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use crate::store::index::Index;
use crate::text::{dates, fold};

/// What counts as recent, in all statistics.
pub const RECENT_DAYS: i64 = 30;

#[derive(Serialize)]
pub struct TagCount {
    pub tag: String,
    pub count: usize,
    pub recent: usize,
    pub last_seen: Option<Date>,
}

/// Every tag, the hottest first.
pub fn count_tags(index: &Index, today: Date) -> Result<Vec<TagCount>> {
    let since = dates::plus(today, -RECENT_DAYS);
    let mut by_folded: BTreeMap<String, TagCount> = BTreeMap::new();
    for line in index.labelled()? {
        let distinct: BTreeMap<String, &String> = line.labels.tags.iter().map(|tag| (fold(tag), tag)).collect();
        for (folded, written) in distinct {
            let new = || TagCount { tag: written.clone(), count: 0, recent: 0, last_seen: None };
            let tag = by_folded.entry(folded).or_insert_with(new);
            tag.count += 1;
            tag.recent += usize::from(line.date > Some(since));
            tag.last_seen = tag.last_seen.max(line.date);
        }
    }
    let mut tags: Vec<TagCount> = by_folded.into_values().collect();
    tags.sort_by_key(|tag| Reverse((tag.recent, tag.count)));
    Ok(tags)
}
