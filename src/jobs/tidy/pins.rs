//! The pieces that stay whatever they say.

use std::collections::HashSet;
use std::ops::Range;

use super::tidier::Tidier;
use crate::ids::PieceKey;
use crate::suggestions::{Step, phrase};
use crate::text::{Language, pattern};
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Outline, Piece};

pattern!(KEEP = r"(?i)<!--\s*memsleep\s*[:：]\s*keep\s*-->");

impl Tidier<'_> {
    /// A flag for each piece: it is P0, is under a keep mark, was added by an earlier tidy, is needed by the rest of
    /// the file, or the owner has refused its move.
    pub(super) fn pinned(&self, outline: &Outline) -> Vec<bool> {
        let refused: HashSet<PieceKey> = self.rejected().flat_map(|item| &item.steps).flat_map(Step::pieces).collect();
        let kept = lines_under_keep_marks(outline);
        let is_pinned = |piece: &Piece| {
            refused.contains(&piece.key)
                || kept.iter().any(|lines| lines.contains(&piece.lines.start))
                || piece.fragments.iter().any(|line| line.priority == Some(Priority::P0))
                || is_pointer(piece)
                || is_kept_lesson(piece)
                || !outline.document.can_do_without(&piece.lines)
        };
        outline.pieces.iter().map(is_pinned).collect()
    }
}

/// Whether it is one of the lines by which an earlier tidy points to its pages.
pub fn is_pointer(piece: &Piece) -> bool {
    let Some(line) = piece.only_line().filter(|line| line.text.contains("](")) else { return false };
    is_under_our_heading(line, "section-pages")
}

/// Whether an earlier tidy saved it from a log.
pub fn is_kept_lesson(piece: &Piece) -> bool {
    piece.prose().next().is_some_and(|line| is_under_our_heading(line, "section-kept-lessons"))
}

fn is_under_our_heading(line: &Fragment, key: &str) -> bool {
    let languages = [Language::English, Language::Traditional, Language::Simplified];
    languages.into_iter().any(|language| line.heading() == phrase(language, key, &[]))
}

/// A mark in a heading or an entry covers that. On a line of its own, it covers the section that comes next, or else
/// the rest of the one that it is in.
fn lines_under_keep_marks(outline: &Outline) -> Vec<Range<usize>> {
    let document = outline.document;
    let sections = outline.sections.iter();
    let marked = sections.clone().filter(|section| KEEP.is_match(document.line(section.lines.start)));
    let mut kept: Vec<Range<usize>> = marked.map(|section| section.lines.clone()).collect();
    for (at, piece) in outline.pieces.iter().enumerate().filter(|(_, piece)| KEEP.is_match(&piece.wording)) {
        let later =
            || sections.clone().filter(|section| section.has_heading() && section.lines.start > piece.lines.start);
        let own = outline.sections_over(piece).rfind(|section| section.has_heading());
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
