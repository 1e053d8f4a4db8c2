//! The pieces that stay whatever they say.

use std::collections::HashSet;

use super::tidier::Tidier;
use crate::ids::PieceKey;
use crate::suggestions::{Step, phrase};
use crate::text::Language;
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Outline, Piece, Shape};

impl Tidier<'_> {
    /// A flag for each piece: it is P0, is under a keep mark, was added by an earlier tidy, is tied to the rest of
    /// the file, or the owner has refused its move. All stay while a fence is open, as it hides what they are.
    pub(super) fn pinned(&self, outline: &Outline) -> Vec<bool> {
        if outline.ends_in_open_fence {
            return vec![true; outline.pieces.len()];
        }
        let refused: HashSet<PieceKey> = self.rejected().flat_map(|item| &item.steps).flat_map(Step::pieces).collect();
        let labels = outline.document.defined_labels();
        let uses_a_definition = |piece: &Piece| {
            let wording = piece.wording.to_lowercase();
            labels.iter().any(|label| wording.contains(label))
        };
        let is_pinned = |(piece, is_marked): (&Piece, bool)| {
            is_marked
                || refused.contains(&piece.key)
                || uses_a_definition(piece)
                || piece.fragments.iter().any(|line| line.priority == Some(Priority::P0))
                || is_pointer(piece)
                || is_kept_lesson(piece)
                || !outline.document.can_do_without(&piece.lines)
        };
        outline.pieces.iter().zip(outline.marked_to_keep()).map(is_pinned).collect()
    }
}

/// Whether it is one of the lines by which an earlier tidy points to its pages.
pub fn is_pointer(piece: &Piece) -> bool {
    let Some(line) = piece.only_line().filter(|line| line.text.contains("](")) else { return false };
    // Where entries have no bullets and no headings, it is a paragraph that opens with its link.
    let is_bare = line.shape == Shape::Paragraph && line.headings.is_empty() && line.text.starts_with('[');
    is_bare || is_under_our_heading(line, "section-pages")
}

/// Whether an earlier tidy saved it from a log.
pub fn is_kept_lesson(piece: &Piece) -> bool {
    piece.prose().next().is_some_and(|line| is_under_our_heading(line, "section-kept-lessons"))
}

fn is_under_our_heading(line: &Fragment, key: &str) -> bool {
    let languages = [Language::English, Language::Traditional, Language::Simplified];
    languages.into_iter().any(|language| line.heading() == phrase(language, key, &[]))
}
