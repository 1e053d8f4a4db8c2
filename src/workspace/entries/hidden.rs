//! The text that a file holds and that is not read as memory: superseded entries, other tools' dreams and raw dumps.

use std::ops::Range;

use super::observed::Observed;
use crate::workspace::document::Document;
use crate::workspace::fragment::Fragment;
use crate::workspace::layout::Place;
use crate::workspace::markdown::{blocks, parse};

impl Document {
    /// Each part of that text which can leave by itself, as one fragment.
    pub fn hidden_fragments(&self) -> Vec<Fragment> {
        let lines: Vec<&str> = (0..self.line_count()).map(|at| self.line(at)).collect();
        let parts = match self.place {
            Place::Journal => {
                (0..lines.len()).filter(|at| self.fragment_at(*at).is_none()).map(|at| at..at + 1).collect()
            }
            _ => blocks::hidden_parts(&lines),
        };
        let as_fragment = |part: Range<usize>| {
            let words = lines[part.clone()].iter().map(|line| line.trim()).filter(|line| Observed::of(line).is_none());
            let words = words.collect::<Vec<&str>>().join(" ");
            let read = parse::fragments(&self.path, self.place, &[words.trim()], &mut Vec::new()).pop()?;
            Some(Fragment { lines: part.clone(), extent: part, ..read })
        };
        parts.into_iter().filter_map(as_fragment).collect()
    }
}
