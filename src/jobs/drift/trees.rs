//! A drawing of folders in a block of code, in which a line's path follows from the lines above it.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::FragmentId;
use crate::text::pattern;
use crate::workspace::{Document, Shape};

pub struct Branch {
    /// The folders above it, each with its slash. The first may only be the project's name.
    pub within: String,
    /// Where its name stands in the line's text.
    pub place: Range<usize>,
}

pub fn branches_in(document: &Document) -> HashMap<FragmentId, Branch> {
    pattern!(LINE = r"^([\s│├└─┣┗┃━|`+\\-]*)([\w@.\[\]()+/-]+)(?:\s|$)");
    let mut branches = HashMap::new();
    let mut above: Vec<(usize, &str)> = Vec::new();
    let mut next_line = 0;
    for line in document.fragments.iter().filter(|line| line.shape == Shape::Code) {
        let is_another_block = (next_line..line.lines.start).any(|at| !document.line(at).trim().is_empty());
        next_line = line.lines.end;
        above.retain(|_| !is_another_block);
        let source = document.line(line.lines.start);
        let Some((lead, name)) = LINE.captures(source).and_then(|parts| parts.get(1).zip(parts.get(2))) else {
            continue;
        };
        let column = lead.as_str().chars().count();
        above.retain(|(outer, _)| *outer < column);
        let is_drawn = lead.as_str().contains(['─', '━']) || lead.as_str().contains("--");
        if is_drawn || above.last().is_some_and(|(_, folder)| folder.ends_with('/')) {
            let within = above.iter().map(|(_, folder)| format!("{}/", folder.trim_end_matches('/'))).collect();
            let indent = source.len() - source.trim_start().len();
            branches.insert(line.id, Branch { within, place: name.start() - indent..name.end() - indent });
        }
        above.push((column, name.as_str()));
    }
    branches
}
