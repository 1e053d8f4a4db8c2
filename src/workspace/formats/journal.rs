//! Reads a journal, which has the notes of all days in one file. Each fragment gets the day of its entry.

use std::collections::HashMap;

use jiff::civil::Date;
use serde::Deserialize;

use crate::base::{FragmentId, WorkspacePath};
use crate::text::{key_of, pattern};
use crate::workspace::fragment::Fragment;
use crate::workspace::layout::{Place, is_markdown};
use crate::workspace::markdown::parse;

#[derive(Deserialize)]
struct Entry {
    timestamp: String,
    content: String,
}

pub fn fragments(path: &WorkspacePath, lines: &[&str], warnings: &mut Vec<String>) -> Vec<Fragment> {
    if is_markdown(path) { in_markdown(path, lines, warnings) } else { in_json_lines(path, lines, warnings) }
}

/// Where nanobot could not sum a conversation up, it kept all of it, with what its tools returned.
fn is_raw(text: &str) -> bool {
    pattern!(RAW = r"\[RAW\]|\d\] (?:USER|ASSISTANT|TOOL)\b");
    RAW.is_match(text)
}

fn day_of(timestamp: &str) -> Option<Date> {
    timestamp.get(..10)?.parse().ok()
}

/// An entry opens with its time in square brackets. A raw one is left out.
fn in_markdown(path: &WorkspacePath, lines: &[&str], warnings: &mut Vec<String>) -> Vec<Fragment> {
    let mut fragments = parse::fragments(path, Place::Journal, lines, warnings);
    let mut day: Option<Date> = None;
    for fragment in &mut fragments {
        day = fragment.text.strip_prefix('[').and_then(day_of).or(day).filter(|_| !is_raw(&fragment.text));
        fragment.date = day;
    }
    only(fragments, |day| day.is_some())
}

/// The fragments of the wanted days.
pub fn only(fragments: Vec<Fragment>, is_wanted: impl Fn(Option<Date>) -> bool) -> Vec<Fragment> {
    let mut kept: Vec<Fragment> = Vec::new();
    let mut new_positions: HashMap<usize, usize> = HashMap::new();
    for (at, fragment) in fragments.into_iter().enumerate().filter(|(_, fragment)| is_wanted(fragment.date)) {
        new_positions.insert(at, kept.len());
        kept.push(Fragment { holder: fragment.holder.and_then(|at| new_positions.get(&at).copied()), ..fragment });
    }
    kept
}

/// An entry is one line of JSON with Markdown in it, so all of its fragments stand on that line.
fn in_json_lines(path: &WorkspacePath, lines: &[&str], warnings: &mut Vec<String>) -> Vec<Fragment> {
    let mut all: Vec<Fragment> = Vec::new();
    let mut first_unread: Option<usize> = None;
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let Ok(Entry { timestamp, content }) = serde_json::from_str(line) else {
            first_unread.get_or_insert(at + 1);
            continue;
        };
        if is_raw(&content) {
            continue;
        }
        let start = all.len();
        let inner = parse::fragments(path, Place::Journal, &content.lines().collect::<Vec<_>>(), &mut Vec::new());
        all.extend(inner.into_iter().map(|fragment| Fragment {
            id: FragmentId::from(key_of([&*timestamp, &fragment.id.to_string()])),
            lines: at..at + 1,
            extent: at..at + 1,
            holder: fragment.holder.map(|holder| start + holder),
            date: day_of(&timestamp),
            ..fragment
        }));
    }
    let why = "it is not JSON with a `timestamp` and a `content`";
    warnings.extend(first_unread.map(|line| format!("skipped {path}:{line} and any line like it: {why}")));
    all
}
