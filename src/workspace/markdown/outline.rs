//! A file as sections and pieces: the units that can leave it without breaking its Markdown.

use std::ops::Range;

use super::blocks::{self, LineKind};
use crate::base::PieceKey;
use crate::text::{Cue, fold, key_of, pattern};
use crate::workspace::document::Document;
use crate::workspace::fragment::{Fragment, Shape};
use crate::workspace::layout::is_file_title;

/// The level of a line such as "Servers:", which heads the list after it. Bold lines have the level before.
const LEAD_IN_LEVEL: u8 = 8;

/// A top-level item with all that it holds, a paragraph, a table, a block of code or a comment.
pub struct Piece<'d> {
    /// From the headings and labels over it, and its wording. Copies share it.
    pub key: PieceKey,
    /// Its text without the parts of links' targets that a move changes.
    pub wording: String,
    pub lines: Range<usize>,
    pub fragments: &'d [Fragment],
    /// The positions of the sections over it, outermost first.
    pub sections: Vec<usize>,
}

/// What stands under a heading, a bold line or a lead-in. The file's title opens none.
pub struct Section<'d> {
    pub heading: &'d Fragment,
    pub level: u8,
    /// From the heading to the end of the last piece or heading in it.
    pub lines: Range<usize>,
    /// The positions of its pieces, with those of the sections inside it.
    pub pieces: Range<usize>,
    pub outer: Option<usize>,
}

pub struct Outline<'d> {
    pub document: &'d Document,
    pub sections: Vec<Section<'d>>,
    pub pieces: Vec<Piece<'d>>,
    /// For each line, whether it is a blank or a rule between the pieces.
    pub(super) is_filler: Vec<bool>,
    /// Whether the file ends inside a block of code, which may then hold anything.
    pub ends_in_open_fence: bool,
    /// The first heading, if it names the whole file.
    title: Option<&'d Fragment>,
}

impl<'d> Piece<'d> {
    pub fn prose(&self) -> impl Iterator<Item = &'d Fragment> + Clone + use<'d> {
        self.fragments.iter().filter(|fragment| fragment.is_prose())
    }

    /// Its fragment, if it is just one item or paragraph.
    pub fn only_line(&self) -> Option<&'d Fragment> {
        let [line] = self.fragments else { return None };
        Some(line).filter(|line| line.is_prose() && line.shape != Shape::Row)
    }

    /// Whether it is a block that a tool wrote between marks of its own.
    pub fn is_generated(&self) -> bool {
        self.fragments.is_empty() && blocks::opens_generated(&self.wording)
    }
}

impl Section<'_> {
    /// Whether it has a real heading, and not a bold line or a lead-in.
    pub fn has_heading(&self) -> bool {
        self.level <= 6
    }
}

impl<'d> Outline<'d> {
    pub fn of(document: &'d Document) -> Self {
        let lines: Vec<&str> = (0..document.line_count()).map(|at| document.line(at)).collect();
        let reader = Reader { document, kinds: blocks::classify(&lines, |_, _| ()), separators: document.separators() };
        let is_filler = vec![false; lines.len()];
        let ends_in_open_fence = blocks::ends_in_open_fence(&reader.kinds);
        let mut outline =
            Self { document, sections: Vec::new(), pieces: Vec::new(), is_filler, ends_in_open_fence, title: None };
        let mut open: Vec<usize> = Vec::new();
        let mut at = blocks::front_matter(&lines);
        while at < lines.len() {
            if reader.is_filler(at) {
                outline.is_filler[at] = true;
                at += 1;
                continue;
            }
            let block = at..reader.end_of_block(at);
            outline.add_block(block.clone(), reader.level_of(&block), &mut open);
            for section in &open {
                outline.sections[*section].lines.end = block.end;
                outline.sections[*section].pieces.end = outline.pieces.len();
            }
            at = block.end;
        }
        outline
    }

    /// `level` is that of the section which the block opens, and `open` has the sections that it may belong to.
    fn add_block(&mut self, lines: Range<usize>, level: Option<u8>, open: &mut Vec<usize>) {
        let fragments = self.document.fragments_in(&lines);
        if let Some(level) = level
            && let Some(heading) = fragments.first()
        {
            let opens_file = level == 1 && heading.id == self.document.fragments[0].id;
            if opens_file && !heads_only_rules(heading) {
                self.title = Some(heading);
            } else {
                open.retain(|section| self.sections[*section].level < level);
                let pieces = self.pieces.len()..self.pieces.len();
                self.sections.push(Section { heading, level, lines, pieces, outer: open.last().copied() });
                open.push(self.sections.len() - 1);
            }
            return;
        }
        if fragments.first().is_some_and(|first| first.shape == Shape::Paragraph) {
            open.retain(|section| self.sections[*section].level < LEAD_IN_LEVEL);
        }
        let wording = wording_of(self.document.source(lines.clone()));
        let key = self.key_under(open, &wording);
        self.pieces.push(Piece { key, wording, lines, fragments, sections: open.clone() });
    }

    /// A heading becomes the title once all that was before it has left, and the keys under it must outlast that.
    fn key_under(&self, open: &[usize], wording: &str) -> PieceKey {
        let is_under_title = open.first().is_none_or(|outermost| self.sections[*outermost].level > 1);
        let title = self.title.filter(|_| is_under_title);
        let headings = title.into_iter().chain(open.iter().map(|section| self.sections[*section].heading));
        let names = headings.map(|heading| heading.plain.as_str()).filter(|name| !is_file_title(name));
        key_of(names.chain([wording])).into()
    }

    /// Outermost first.
    pub fn sections_over<'o>(&'o self, piece: &'o Piece) -> impl DoubleEndedIterator<Item = &'o Section<'d>> + Clone {
        piece.sections.iter().map(|section| &self.sections[*section])
    }

    /// The position of the innermost section over a piece that has a real heading, or else of the outermost.
    pub fn headed_section_of(&self, piece: &Piece) -> Option<usize> {
        let headed = piece.sections.iter().rfind(|section| self.sections[**section].has_heading());
        headed.or(piece.sections.first()).copied()
    }

    pub fn source(&self, piece: &Piece) -> &'d str {
        self.document.source(piece.lines.clone())
    }
}

/// "Ground rules" names a section even at the top of a file, and "USER.md - About you" does not.
fn heads_only_rules(heading: &Fragment) -> bool {
    !heading.plain.contains(".md") && Cue::any_in(&[Cue::IdentityTitle, Cue::OrderTitle], &fold(&heading.plain))
}

fn wording_of(source: &str) -> String {
    pattern!(WAY_TO_TARGET = r"\]\(<?(?:[^):#]*#|(?:\.\./)*)");
    WAY_TO_TARGET.replace_all(source, "](").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Finds where the blocks of a file end.
struct Reader<'d> {
    document: &'d Document,
    kinds: Vec<LineKind>,
    separators: Vec<usize>,
}

impl Reader<'_> {
    fn is_filler(&self, at: usize) -> bool {
        let is_rule =
            self.kinds[at] == LineKind::Divider && self.document.line(at).chars().all(|c| "-*_ \t".contains(c));
        self.kinds[at] == LineKind::Blank || is_rule
    }

    /// The line after the block that starts at a line.
    fn end_of_block(&self, start: usize) -> usize {
        let whole = self.end_of_separated_entry(start).or_else(|| self.end_of_details(start));
        whole.unwrap_or_else(|| self.end_of_markdown_block(start))
    }

    /// All between two separators is one block.
    fn end_of_separated_entry(&self, start: usize) -> Option<usize> {
        self.separators.first()?;
        Some(self.separators.iter().copied().find(|at| *at > start).unwrap_or(self.kinds.len()))
    }

    /// A `<details>` element is one block with all that it holds.
    fn end_of_details(&self, start: usize) -> Option<usize> {
        if !self.document.line(start).starts_with("<details") {
            return None;
        }
        let closes = |at: &usize| self.kinds[*at] == LineKind::Text && self.document.line(*at).contains("</details>");
        let closing = (start..self.kinds.len()).find(closes)?;
        Some(self.document.fragment_at(closing).map_or(closing + 1, |last| last.extent.end))
    }

    fn end_of_markdown_block(&self, start: usize) -> usize {
        let count = self.kinds.len();
        let end_of_run =
            |from: usize, kind: LineKind| (from..count).find(|at| self.kinds[*at] != kind).unwrap_or(count);
        let fragments = &self.document.fragments;
        let next = fragments.get(fragments.partition_point(|fragment| fragment.lines.start < start));
        match self.kinds[start] {
            LineKind::Heading(_) => {
                let is_underlined = !self.document.line(start).trim_start().starts_with('#');
                (start + 1 + usize::from(is_underlined)).min(count)
            }
            LineKind::Divider if !blocks::has_fence(self.document.line(start)) => start + 1,
            LineKind::Divider => {
                (start + 1..count).find(|at| self.kinds[*at] == LineKind::Divider).map_or(count, |fence| fence + 1)
            }
            LineKind::TableHeader => end_of_run((start + 2).min(count), LineKind::TableRow),
            kind => match next.filter(|next| next.extent.start <= start) {
                Some(bold) if bold.is_heading() => bold.lines.end,
                Some(code) if code.shape == Shape::Code => self.end_of_indented_code(code),
                Some(fragment) => fragment.extent.end,
                None if kind == LineKind::Text => start + 1,
                None => end_of_run(start + 1, kind),
            },
        }
    }

    fn end_of_indented_code(&self, first: &Fragment) -> usize {
        let is_code = |at: &usize| self.document.fragment_at(*at).is_some_and(|line| line.shape == Shape::Code);
        (first.lines.end..self.kinds.len()).find(|at| !is_code(at)).unwrap_or(self.kinds.len())
    }

    /// The level of the section that a block opens, if it opens one.
    fn level_of(&self, block: &Range<usize>) -> Option<u8> {
        let [only] = self.document.fragments_in(block) else { return None };
        match only.shape {
            Shape::Heading(level) => Some(level),
            Shape::Paragraph if only.is_lead_in() && self.list_follows(block.end) => Some(LEAD_IN_LEVEL),
            _ => None,
        }
    }

    /// Whether a list, a table or code comes next.
    fn list_follows(&self, from: usize) -> bool {
        let Some(next) = (from..self.kinds.len()).find(|at| self.kinds[*at] != LineKind::Blank) else { return false };
        let is_item = self.document.fragment_at(next).is_some_and(|line| line.shape == Shape::Item);
        is_item || (matches!(self.kinds[next], LineKind::TableHeader | LineKind::Divider) && !self.is_filler(next))
    }
}
