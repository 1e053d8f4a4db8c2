//! The difference between two versions of a file, with the words that differ and a line of the surroundings.

use std::ops::Range;

use similar::{DiffOp, group_diff_ops};

use super::diff::{line_changes, masked_line};
use crate::base::WorkspacePath;
use crate::text::changed_spans;
use crate::workspace::Document;

/// Longer lines are not compared by words.
const MAX_COMPARED_BYTES: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineChange {
    Kept,
    Removed,
    Added,
}

pub struct DiffLine {
    pub change: LineChange,
    pub number: usize,
    /// Masked.
    pub text: String,
    /// The bytes that differ from the line that it replaces, or that replaces it.
    pub differing: Vec<Range<usize>>,
}

pub struct WordDiff {
    pub path: WorkspacePath,
    /// The stretches of the file that change.
    pub hunks: Vec<Vec<DiffLine>>,
    pub removed: usize,
    pub added: usize,
    /// How many changed lines the hunks leave out.
    pub unshown: usize,
}

impl WordDiff {
    /// It shows `most` changed lines, and counts the rest.
    pub fn between(old: &Document, new: &Document, most: usize) -> Self {
        let mut diff = Self { path: old.path.clone(), hunks: Vec::new(), removed: 0, added: 0, unshown: 0 };
        for group in group_diff_ops(line_changes(old, new), 1) {
            let hunk: Vec<DiffLine> = group.iter().flat_map(|op| diff.take(op, old, new, most)).collect();
            if hunk.iter().any(|line| line.change != LineChange::Kept) {
                diff.hunks.push(hunk);
            }
        }
        diff
    }

    pub fn changed_lines(&self) -> impl Iterator<Item = &DiffLine> {
        self.hunks.iter().flatten().filter(|line| line.change != LineChange::Kept)
    }

    /// Counts the lines of one step, and gives those that there is room for.
    fn take(&mut self, op: &DiffOp, old: &Document, new: &Document, most: usize) -> Vec<DiffLine> {
        let room = most.saturating_sub(self.removed + self.added - self.unshown);
        if matches!(op, DiffOp::Equal { .. }) {
            let mut kept = lines_of(new, op.new_range(), LineChange::Kept, room);
            kept.retain(|line| !line.text.trim().is_empty());
            return kept;
        }
        let room_for_old = room - op.new_range().len().min(room / 2);
        let mut removed = lines_of(old, op.old_range(), LineChange::Removed, room_for_old);
        let mut added = lines_of(new, op.new_range(), LineChange::Added, room - removed.len());
        removed.iter_mut().zip(&mut added).for_each(|(before, after)| mark_words(before, after));
        self.removed += op.old_range().len();
        self.added += op.new_range().len();
        self.unshown += op.old_range().len() + op.new_range().len() - removed.len() - added.len();
        removed.into_iter().chain(added).collect()
    }
}

fn lines_of(document: &Document, lines: Range<usize>, change: LineChange, most: usize) -> Vec<DiffLine> {
    let line_at =
        |at: usize| DiffLine { change, number: at + 1, text: masked_line(document, at), differing: Vec::new() };
    lines.take(most).map(line_at).collect()
}

/// Two lines that have little in common get no marks, as those would cover them.
fn mark_words(before: &mut DiffLine, after: &mut DiffLine) {
    if before.text.len().max(after.text.len()) > MAX_COMPARED_BYTES {
        return;
    }
    let (gone, new) = (differing(&before.text, &after.text), differing(&after.text, &before.text));
    let marked: usize = gone.iter().chain(&new).map(Range::len).sum();
    if marked * 4 < (before.text.len() + after.text.len()) * 3 {
        (before.differing, after.differing) = (gone, new);
    }
}

fn differing(text: &str, other: &str) -> Vec<Range<usize>> {
    // The space makes a last word equal to the same word in the middle of the other line.
    let spans = changed_spans(&format!("{text} "), &format!("{other} ")).into_iter();
    let trimmed = spans.map(|(span, _)| span.start..text[..span.end.min(text.len())].trim_end().len());
    trimmed.filter(|span| !span.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(old: &str, new: &str, most: usize) -> WordDiff {
        WordDiff::between(&Document::sample("MEMORY.md", old), &Document::sample("MEMORY.md", new), most)
    }

    #[test]
    fn only_the_words_that_differ_are_marked() {
        let marked = |old: &str, new: &str| {
            let diff = diff(old, new, 10);
            let words =
                diff.changed_lines().flat_map(|line| line.differing.iter().map(|at| line.text[at.clone()].to_owned()));
            words.collect::<Vec<_>>()
        };
        assert_eq!(marked("- Rent is 1200 a month", "- Rent is 1350 a month"), ["1200", "1350"]);
        assert_eq!(marked("- Rent is 1200", "- Rent is 1200 a month"), ["a month"]);
        assert_eq!(marked("- 報價單用郵件寄出", "- 報價單用傳真寄出"), ["郵件", "傳真"]);
        assert!(marked("- Rent is 1200", "- The cat sleeps upstairs").is_empty());
    }

    #[test]
    fn what_is_not_shown_is_counted() {
        let diff = diff(&"- old\n".repeat(9), &"- new\n".repeat(7), 4);
        assert_eq!((diff.removed, diff.added, diff.changed_lines().count(), diff.unshown), (9, 7, 4, 12));
    }
}
