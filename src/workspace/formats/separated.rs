//! A file whose entries have a line of `§` between them. Hermes refuses to write to one that strays from that form.

use crate::workspace::document::Document;
use crate::workspace::markdown::{ENTRY_SEPARATOR, is_entry_separator};

impl Document {
    /// The positions of the lines between its entries. Most files have none.
    pub fn separators(&self) -> Vec<usize> {
        if !self.text.contains(ENTRY_SEPARATOR) {
            return Vec::new();
        }
        (0..self.line_count()).filter(|at| is_entry_separator(self.line(*at))).collect()
    }

    pub fn with_entry(&self, text: &str) -> Self {
        let end = self.line_count();
        self.splice(end..end, &format!("{ENTRY_SEPARATOR}\n{text}")).separated_anew()
    }

    /// The file with just one separator between any two entries, and no space around them.
    pub fn separated_anew(&self) -> Self {
        let mut entries: Vec<&str> = Vec::new();
        let mut start = 0;
        for end in self.separators().into_iter().chain([self.line_count()]) {
            entries.push(self.source(start..end).trim());
            start = end + 1;
        }
        entries.retain(|entry| !entry.is_empty());
        let newline = self.newline();
        let ending = if self.text.ends_with(newline) && !entries.is_empty() { newline } else { "" };
        self.with_text(entries.join(&[newline, ENTRY_SEPARATOR, newline].concat()) + ending)
    }
}
