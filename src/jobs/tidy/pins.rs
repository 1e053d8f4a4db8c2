//! The pieces that stay whatever they say.

use std::collections::HashSet;

use super::tidier::Tidier;
use crate::base::{PieceKey, WorkspacePath};
use crate::review::Step;
use crate::text::{Language, encoding, phrase};
use crate::workspace::layout::Place;
use crate::workspace::markdown::{Inline, Link, Outline, Piece, anchor_of};
use crate::workspace::tags::Priority;
use crate::workspace::{Fragment, Listed, Shape};

impl Tidier<'_> {
    /// A flag for each piece: it is P0, is under a keep mark, was added by an earlier tidy, is tied to the rest of
    /// the file, is linked from another, or the owner has refused its move.
    ///
    /// All stay while a fence is open, as it hides what they are.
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
        let anchors = self.anchors_into(&outline.document.path);
        let is_linked = |section: &usize| anchors.contains(&anchor_of(&outline.sections[*section].heading.plain));
        let is_pinned = |(piece, is_marked): (&Piece, bool)| {
            is_marked
                || piece.sections.iter().any(is_linked)
                || refused.contains(&piece.key)
                || uses_a_definition(piece)
                || piece.fragments.iter().any(|line| line.priority == Some(Priority::P0))
                || is_pointer(piece)
                || is_kept_lesson(piece)
                || !outline.document.can_do_without(&piece.lines)
        };
        outline.pieces.iter().zip(outline.marked_to_keep()).map(is_pinned).collect()
    }

    /// The headings of a file that links in other files lead to.
    fn anchors_into(&self, core: &WorkspacePath) -> HashSet<String> {
        let signs = [format!("{}#", core.name()), format!("[[{}#", core.stem())];
        let may_link = |file: &&Listed| {
            let bytes = self.workspace.read(&file.path).ok().flatten().unwrap_or_default();
            let text = encoding::decode(&bytes).map(|file| file.text).unwrap_or_default();
            signs.iter().any(|sign| text.contains(sign))
        };
        let others = self.listing.files.iter().filter(|file| file.path != *core && file.place != Place::Retired);
        let mut anchors = HashSet::new();
        for document in others.filter(may_link).filter_map(|file| self.workspace.document(&file.path).ok()) {
            for line in document.prose() {
                let anchor_in = |link: &Link| {
                    if link.is_wiki {
                        let (name, heading) = line.text[link.label.clone()].split('|').next()?.split_once('#')?;
                        return (name.trim_end_matches(".md") == core.stem()).then(|| anchor_of(heading));
                    }
                    link.anchor().filter(|_| link.file().is_some_and(|file| file.ends_with(core.name())))
                };
                anchors.extend(Inline::of(&line.text).links.iter().filter_map(anchor_in));
            }
        }
        anchors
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
    Language::ALL.into_iter().any(|language| line.heading() == phrase(language, key, &[]))
}
