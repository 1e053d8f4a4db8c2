//! The comments by which an item is found again in a report, and the ticks under them.

use std::collections::BTreeMap;

use crate::base::SuggestionId;
use crate::workspace::markdown::{self, split_lines};

pub const ITEM_START: &str = "<!-- memsleep:item ";
pub const ITEM_END: &str = "<!-- memsleep:end -->";
pub const ANSWER_START: &str = "<!-- memsleep:answer ";

/// The id of the item that a line opens.
pub fn item_opened_by(line: &str) -> Option<SuggestionId> {
    Some(line.strip_prefix(ITEM_START)?.split(' ').next()?.to_owned().into())
}

/// A pair of boxes. They work only while the suggestion is in the same round.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Boxes {
    pub id: SuggestionId,
    pub round: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Ticked {
    pub accept: bool,
    pub reject: bool,
}

/// The ticks in some reports. Only the boxes right under one of our marks count.
pub fn ticks_in<'t>(reports: impl IntoIterator<Item = &'t str>) -> BTreeMap<Boxes, Ticked> {
    let mut ticks: BTreeMap<Boxes, Ticked> = BTreeMap::new();
    for report in reports {
        let mut lines = split_lines(report);
        while let Some(line) = lines.next() {
            let Some(boxes) = boxes_opened_by(line) else { continue };
            let under_mark = lines.clone().filter(|line| !line.trim().is_empty()).take(2);
            for (mark, word) in under_mark.map_while(|line| markdown::body(line).strip_prefix('[')?.split_once(']')) {
                if ["x", "X", "✓", "✔", "v", "V", "ｘ"].contains(&mark.trim()) {
                    let ticked = ticks.entry(boxes.clone()).or_default();
                    ticked.accept |= word.trim_start().starts_with("accept");
                    ticked.reject |= word.trim_start().starts_with("reject");
                }
            }
        }
    }
    ticks
}

fn boxes_opened_by(line: &str) -> Option<Boxes> {
    let mut words = line.strip_prefix(ANSWER_START)?.split(' ');
    Some(Boxes { id: words.next()?.to_owned().into(), round: words.next()?.parse().ok()? })
}
