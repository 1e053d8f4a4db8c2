//! The mark by which an owner keeps lines in their file.

use std::ops::Range;

use crate::text::pattern;
use crate::workspace::markdown::Outline;

pattern!(KEEP = r"(?i)<!--\s*memsleep\s*[:：]\s*keep\s*-->");

impl Outline<'_> {
    /// A flag for each piece.
    pub fn marked_to_keep(&self) -> Vec<bool> {
        let kept = self.lines_under_keep_marks();
        self.pieces.iter().map(|piece| kept.iter().any(|lines| lines.contains(&piece.lines.start))).collect()
    }

    /// A mark in a heading or an entry covers that. On a line of its own, it covers the section that comes next, or else
    /// the rest of the one that it is in.
    pub fn lines_under_keep_marks(&self) -> Vec<Range<usize>> {
        let document = self.document;
        let sections = self.sections.iter();
        let marked = sections.clone().filter(|section| KEEP.is_match(document.line(section.lines.start)));
        let mut kept: Vec<Range<usize>> = marked.map(|section| section.lines.clone()).collect();
        for (at, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| KEEP.is_match(&piece.wording)) {
            let later =
                || sections.clone().filter(|section| section.has_heading() && section.lines.start > piece.lines.start);
            let own = self.sections_over(piece).rfind(|section| section.has_heading());
            let follows_own_heading = own.is_some_and(|section| section.pieces.start == at && section.pieces.len() > 1);
            let next = later().next().filter(|section| section.pieces.start == at + 1 && !follows_own_heading);
            let end = match next.or(own) {
                _ if !piece.fragments.is_empty() => piece.lines.end,
                Some(section) => section.lines.end,
                None => later().next().map_or(document.line_count(), |section| section.lines.start),
            };
            kept.push(piece.lines.start..end);
        }
        kept
    }
}
