//! The archive's format: entries verbatim, each under a comment that says where it came from.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::operation::Edit;
use crate::base::{OperationId, WorkspacePath};
use crate::workspace::markdown::{self, split_lines};
use crate::workspace::{Document, Fragment};

const LABEL: &str = "memsleep-archived";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub source: WorkspacePath,
    pub headings: Vec<String>,
    pub date: Date,
    pub reason: String,
    pub operation: OperationId,
    /// How many lines follow the comment.
    pub lines: usize,
    /// The item that it stood under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<String>,
    /// What was put before each relative link, so that it works in the archive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub way_back: Option<String>,
}

/// Lines that leave a memory file.
#[derive(Clone)]
pub struct Leaving {
    pub origin: Origin,
    pub text: String,
}

/// When and why entries leave, and in which operation.
#[derive(Clone, Debug, Default)]
pub struct Occasion {
    pub date: Date,
    pub reason: String,
    pub operation: OperationId,
}

impl Leaving {
    pub fn new(fragment: &Fragment, text: &str, occasion: &Occasion) -> Self {
        let mut leaving = Self::under(&fragment.path, fragment.headings.to_vec(), text, occasion);
        leaving.origin.parent = fragment.parent.clone();
        leaving
    }

    pub fn under(source: &WorkspacePath, headings: Vec<String>, text: &str, occasion: &Occasion) -> Self {
        let origin = Origin {
            source: source.clone(),
            headings,
            date: occasion.date,
            reason: occasion.reason.clone(),
            operation: occasion.operation.clone(),
            lines: split_lines(text).count(),
            parent: None,
            superseded_by: None,
            way_back: None,
        };
        Self { origin, text: text.to_owned() }
    }
}

/// The edit that adds entries to an archive file.
pub fn add(old: &Document, entries: &[Leaving]) -> Edit {
    let mut text = String::new();
    for Leaving { origin, text: written } in entries {
        let way_back = old.path.way_to_folder_of(&origin.source);
        let source = old.with_text(written.clone());
        let lines = &source.source_with(0..source.line_count(), |text| markdown::with_links_from(text, &way_back));
        let origin = &Origin { way_back: (lines != written).then_some(way_back), ..origin.clone() };
        // The heading keeps the entry's subject readable, and gives it to recall.
        let source = std::iter::once(&*origin.source).filter(|_| origin.headings.is_empty());
        let title: Vec<&str> =
            source.chain(origin.headings.iter().map(String::as_str)).chain(origin.parent.as_deref()).collect();
        let gap = if old.text.is_empty() && text.is_empty() { "" } else { "\n" };
        text += &format!("{gap}## {}\n\n{}\n", markdown::escape(&title.join(" › ")), markdown::comment(LABEL, origin));
        for line in split_lines(lines) {
            text.extend([line, if line.ends_with('\n') { "" } else { "\n" }]);
        }
    }
    let sources = entries.iter().map(|entry| entry.origin.source.clone()).collect::<BTreeSet<_>>();
    let new = if entries.is_empty() { old.clone() } else { old.append(&text) };
    Edit { sources: Vec::from_iter(sources), ..Edit::between(old, &new) }
}

/// An entry in an archive file.
pub struct ArchivedEntry {
    pub origin: Origin,
    pub lines: Range<usize>,
    /// With its heading and its comment.
    pub block: Range<usize>,
}

pub fn entries(archive: &Document) -> Vec<ArchivedEntry> {
    let count = archive.line_count();
    let origin_at = |at: usize| {
        let line = (at < count).then(|| archive.line(at)).filter(|line| line.starts_with("<!--"))?;
        markdown::read_comment::<Origin>(LABEL, line)
    };
    let is_blank = |at: usize| at < count && archive.line(at).is_empty();
    let is_title = |at: usize| is_blank(at + 1) && archive.line(at).starts_with("## ") && origin_at(at + 2).is_some();
    let mut stored: Vec<ArchivedEntry> = Vec::new();
    let mut at = 0;
    while at < count {
        let start = at;
        let comment = if is_title(at) { at + 2 } else { at };
        at = comment + 1;
        let Some(origin) = origin_at(comment) else { continue };
        let mut end = at.saturating_add(origin.lines);
        // Somebody has taken lines out by hand, so the count runs into the next entry.
        if end != count && !(is_blank(end) && is_title(end + 1)) {
            let next = (at..end.min(count)).find(|line| is_title(*line));
            end = next.map_or(end.min(count), |next| if next > at && is_blank(next - 1) { next - 1 } else { next });
        }
        stored.push(ArchivedEntry { origin, lines: at..end, block: start..end + usize::from(is_blank(end)) });
        at = end;
    }
    stored
}
