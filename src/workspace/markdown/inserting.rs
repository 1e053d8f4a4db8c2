//! Finds where a new entry goes in a document.

use crate::workspace::document::Document;
use crate::workspace::fragment::{Fragment, Shape};
use crate::workspace::layout::Place;

impl Document {
    /// The section with this heading path, or else the only one with its last heading.
    pub fn section(&self, headings: &[String]) -> Option<&Fragment> {
        let (last, outer) = headings.split_last()?;
        let named = || {
            let sections = self.fragments.iter().filter(|section| section.is_heading());
            sections.filter(|section| section.title() == *last)
        };
        named().find(|section| *section.headings == *outer).or_else(|| named().next())
    }

    /// The file with whole lines added at the end of a section's own text. A missing section is made at the end.
    pub fn with_block(&self, headings: &[String], block: &str) -> Self {
        let is_section = block.trim_start().starts_with('#');
        let own_end = |fragments: &[Fragment], end: usize| {
            let inner = fragments.iter().find(|inner| inner.is_heading() && !is_section);
            inner.map_or(end, |inner| inner.extent.start)
        };
        let mut at = match (self.section(headings), headings.last()) {
            (Some(section), _) => own_end(self.inside(section), self.section_end(section)),
            (None, None) => own_end(self.fragments.get(1..).unwrap_or_default(), self.line_count()),
            (None, Some(title)) => return self.with_new_section(title, block),
        };
        let is_filler = |line: &str| line.trim().is_empty() || line.trim() == "---" && self.front_matter().is_none();
        while at > 0 && is_filler(self.line(at - 1)) {
            at -= 1;
        }
        let joins_list = self.fragments.iter().any(|item| item.shape == Shape::Item && item.extent.end == at);
        let before = if at == 0 || (joins_list && !is_section) { "" } else { "\n" };
        let after = if at < self.line_count() && !self.line(at).trim().is_empty() { "\n" } else { "" };
        self.splice(at..at, &[before, block.trim_end_matches(['\r', '\n']), "\n", after].concat())
    }

    /// In MEMORY.md, a further top-level heading opens a text that was pasted in, and the new section goes before it.
    fn with_new_section(&self, title: &str, block: &str) -> Self {
        let mut later = self.fragments.iter().skip(1).filter(|_| self.place == Place::Core);
        let pasted = later.find(|line| line.shape == Shape::Heading(1)).map(|heading| heading.extent.start);
        let at = pasted.unwrap_or(self.line_count());
        let before = if at == 0 || self.line(at - 1).trim().is_empty() { "" } else { "\n" };
        let after = if pasted.is_some() { "\n" } else { "" };
        self.splice(at..at, &format!("{before}## {title}\n\n{}\n{after}", block.trim_end_matches(['\r', '\n'])))
    }

    /// Where the next heading of the same or a higher level starts.
    fn section_end(&self, section: &Fragment) -> usize {
        let next = self.fragments.iter().find(|next| next.lines.start >= section.extent.end);
        let end = next.map_or(self.line_count(), |next| next.extent.start);
        // What follows the last fragment may be another tool's hidden block, which a new entry must stay out of.
        (section.extent.end..end).find(|at| self.line(*at).trim_start().starts_with('<')).unwrap_or(end)
    }

    /// The file with a bullet added to a section, in the style of its neighbours.
    pub fn with_item(&self, headings: &[String], text: &str) -> Self {
        let near = self.section(headings).map_or(self.line_count(), |section| section.extent.end);
        self.with_block(headings, &format!("{}{text}", self.bullet_near(near)))
    }

    /// Whether its entries carry retention tags.
    pub fn uses_tags(&self) -> bool {
        self.prose().any(|entry| entry.tag.is_some())
    }
}
