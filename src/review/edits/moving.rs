//! Finds the pieces that a step names, and words them for the file that they go to.

use std::collections::HashSet;

use crate::base::{PieceKey, WordingKey, WorkspacePath};
use crate::history::archive::{Leaving, Occasion};
use crate::review::step::Repeat;
use crate::workspace::markdown::{self, Outline, Passage};
use crate::workspace::{Document, Fragment};

/// A flag for each piece. A keep mark counts even if it came after the step. Of several copies, the first ones are taken.
pub fn named_pieces(outline: &Outline, keys: &[PieceKey]) -> Vec<bool> {
    let mut leaving = vec![false; outline.pieces.len()];
    let marked = outline.marked_to_keep();
    for key in keys {
        if let Some(at) = (0..leaving.len()).find(|at| !leaving[*at] && !marked[*at] && outline.pieces[*at].key == *key)
        {
            leaving[at] = outline.document.can_do_without(&outline.pieces[at].lines);
        }
    }
    leaving
}

/// A flag for each piece. Of several copies the last ones are taken, and only while the twin stays or is on a page.
pub fn repeated_pieces(outline: &Outline, repeats: &[Repeat], pages: &[Document]) -> Vec<bool> {
    let on_pages: HashSet<WordingKey> = pages.iter().flat_map(|page| wordings_in(&Outline::of(page))).collect();
    let mut leaving = vec![false; outline.pieces.len()];
    let marked = outline.marked_to_keep();
    for repeat in repeats {
        let mut staying = (0..leaving.len()).filter(|at| !leaving[*at]);
        let Some(copy) = staying.clone().rfind(|at| !marked[*at] && outline.pieces[*at].key == repeat.piece) else {
            continue;
        };
        let is_on_its_page = repeat.twin_moves_to.is_some() && on_pages.contains(&repeat.twin);
        let has_twin = is_on_its_page || staying.any(|at| at != copy && outline.pieces[at].key == repeat.twin_piece);
        leaving[copy] = has_twin && outline.document.can_do_without(&outline.pieces[copy].lines);
    }
    leaving
}

fn wordings_in(outline: &Outline) -> Vec<WordingKey> {
    outline.pieces.iter().map(|piece| WordingKey::of([piece.wording.as_str()])).collect()
}

pub fn for_archive(outline: &Outline, passage: &Passage, occasion: &Occasion) -> Leaving {
    let document = outline.document;
    let over = passage.under.iter().map(|section| outline.sections[*section].heading);
    let (headings, lead_ins): (Vec<&Fragment>, Vec<&Fragment>) = over.partition(|line| line.is_heading());
    let headings = headings.last().map(|inner| [&inner.headings[..], &[inner.title()]].concat()).unwrap_or_default();
    let mut leaving = Leaving::under(&document.path, headings, document.source(passage.lines.clone()), occasion);
    leaving.origin.parent = lead_ins.first().map(|lead_in| lead_in.plain.clone());
    leaving
}

/// A page with the passages at its end, in its own line endings. A first heading that repeats its title is left out.
pub fn page_after_move(outline: &Outline, passages: &[Passage], page: &Document) -> Document {
    let added = page.with_text(for_page(outline, passages, &page.path));
    let first_line = match (&page.fragments[..], added.fragments.first()) {
        ([title], Some(first)) if first.is_heading() && first.text.trim_start_matches(['#', ' ']) == title.title() => {
            first.lines.end
        }
        _ => 0,
    };
    let text = added.source(first_line..added.line_count()).trim_start_matches(['\r', '\n']);
    let end = page.line_count();
    page.splice(end..end, &format!("\n{text}"))
}

/// The passages under copies of the headings that stay, with links that lead where they led before.
fn for_page(outline: &Outline, passages: &[Passage], page: &WorkspacePath) -> String {
    let document = outline.document;
    let way_back = page.way_to_folder_of(&document.path);
    let home = format!("{way_back}{}", document.path.name());
    let moved = anchors_in(document, passages);
    let relinked = |text: &str| {
        if markdown::is_entry_separator(text) {
            return document.newline().to_owned();
        }
        markdown::with_anchors_in(&markdown::with_links_from(text, &way_back), &home, |anchor| !moved.contains(anchor))
    };
    let mut blocks: Vec<String> = Vec::new();
    let mut written: &[usize] = &[];
    for passage in passages {
        let shared = written.iter().zip(&passage.under).take_while(|(a, b)| a == b).count();
        let headings = passage.under[shared..].iter().map(|section| outline.sections[*section].heading.lines.clone());
        blocks.extend(headings.chain([passage.lines.clone()]).map(|lines| document.source_with(lines, relinked)));
        written = &passage.under;
    }
    let blocks: Vec<&str> = blocks.iter().map(|block| block.trim_end_matches(['\r', '\n'])).collect();
    blocks.join(&document.newline().repeat(2)) + document.newline()
}

/// What stays of a file, with its links to the headings in the passages leading to their page.
pub fn rest_after_move(outline: &Outline, passages: &[Passage], page: &WorkspacePath) -> Document {
    let moved = anchors_in(outline.document, passages);
    let rest = outline.without(passages);
    let file = rest.path.way_to_folder_of(page) + page.name();
    let relinked = |text: &str| markdown::with_anchors_in(text, &file, |anchor| moved.contains(anchor));
    rest.with_text(rest.source_with(0..rest.line_count(), relinked))
}

fn anchors_in(document: &Document, passages: &[Passage]) -> HashSet<String> {
    let fragments = passages.iter().flat_map(|passage| document.fragments_in(&passage.lines));
    fragments.filter(|line| line.is_heading()).map(|heading| markdown::anchor_of(&heading.plain)).collect()
}
