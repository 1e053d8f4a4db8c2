//! Which of the owner's names are mentioned together: in one line, or one in a line under a heading with the other.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;

use super::edge::{Edge, MENTIONED_WITH};
use crate::knowledge::entities::Page;
use crate::store::Relation;
use crate::store::index::{Index, Line};
use crate::text::terms::find_word;
use crate::text::{dates, fold};

/// Long-term memory is read, and the notes of so many days up to the latest.
const DAYS: i64 = 60;
/// One line may have two names by chance.
const FEWEST_LINES: usize = 2;
/// A line with more names than this is a list, and relates none of them.
const MOST_NAMES: usize = 4;

/// The closest pairs first, each with a line that has both, the latest if there are several.
pub fn co_mentions_in(index: &Index, pages: &[Page], today: Date) -> Result<Vec<Edge>> {
    let recent = index.prose_of_now(dates::plus(index.last_note_up_to(today)?, -DAYS))?;
    let names: Vec<Vec<String>> = pages.iter().map(|entity| entity.names().collect()).collect();
    let named_in = |text: &str| -> Vec<usize> {
        let folded = fold(text);
        (0..names.len()).filter(|at| names[*at].iter().any(|name| find_word(&folded, name).is_some())).collect()
    };
    let mut by_pair: BTreeMap<(usize, usize), Vec<(bool, &Line)>> = BTreeMap::new();
    for line in recent.iter().filter(|line| !line.place.is_derived()) {
        let own = named_in(&line.plain);
        if own.is_empty() || own.len() > MOST_NAMES {
            continue;
        }
        let mut above = named_in(line.nearest_heading());
        above.retain(|name| !own.contains(name));
        for first in &own {
            for second in own.iter().filter(|second| *second > first).chain(&above) {
                by_pair.entry((*first.min(second), *first.max(second))).or_default().push((own.contains(second), line));
            }
        }
    }
    let mut pairs: Vec<_> = by_pair.into_iter().filter(|(_, lines)| lines.len() >= FEWEST_LINES).collect();
    pairs.sort_by_key(|(_, lines)| Reverse(lines.len()));
    let mut edges = Vec::new();
    for ((first, second), lines) in pairs {
        let relation = Relation::new(&pages[first].name, MENTIONED_WITH, &pages[second].name);
        let best = lines.into_iter().max_by_key(|(has_both, line)| (*has_both, line.date));
        edges.extend(best.map(|(_, line)| Edge { relation, citation: line.citation.clone() }));
    }
    Ok(edges)
}
