//! The lines and the headings in which names are looked for.

use std::collections::HashSet;

use crate::layout::{Layout, Place, Role, is_user_file};
use crate::store::index::Line;
use crate::text::{Folded, blanked, fold, pattern};

pub struct Text<'l> {
    /// Without addresses and paths.
    pub written: String,
    /// With spaces for hyphens, as "mission-control" is "Mission Control".
    pub folded: Folded,
    /// For a heading, the first line under it.
    pub line: &'l Line,
    pub is_heading: bool,
    /// What stands right over it, folded.
    pub title: String,
}

/// One spelling for the ways to write a name.
pub fn key_of_name(name: &str) -> String {
    fold(name).replace(['-', '_'], " ")
}

impl<'l> Text<'l> {
    fn new(text: &str, line: &'l Line, is_heading: bool, title: &str) -> Self {
        pattern!(
            ADDRESS = r"(?:https?:|~|\.)?/[!-~]+/[!-~]*|[!-~]+@[!-~]+|[!-~]+\.(?:md|py|js|ts|tsx|sh|json|html|ya?ml|txt|log)\b"
        );
        let written = blanked(text, ADDRESS.find_iter(text).map(|address| address.range()));
        let mut folded = Folded::new(&written);
        folded.text = folded.text.replace(['-', '_'], " ");
        Self { written, folded, line, is_heading, title: fold(title) }
    }

    /// Whether it is in a file that says who the owner or the agent is.
    pub fn is_of_a_profile(&self) -> bool {
        is_user_file(&self.line.citation.path) || self.line.place == Place::Instructions
    }
}

/// Each line and each heading once. Studies and clippings are about other people's things, and instructions name nobody
/// but the agent.
pub fn texts_of<'l>(lines: &'l [Line], layout: &dyn Layout) -> Vec<Text<'l>> {
    let mut texts = Vec::new();
    for of_one_file in lines.chunk_by(|a, b| a.citation.path == b.citation.path) {
        let first = &of_one_file[0];
        if first.place.is_derived() || layout.role(&first.citation.path) == Role::Record {
            continue;
        }
        let mut seen: HashSet<&str> = HashSet::new();
        for line in of_one_file {
            if line.place == Place::Instructions {
                let gives_a_name = ["name:", "名字:", "名称:"].iter().any(|label| fold(&line.plain).starts_with(label));
                texts
                    .extend((gives_a_name && line.citation.line < 15).then(|| Text::new(&line.plain, line, false, "")));
                continue;
            }
            let mut above = "";
            for heading in line.headings() {
                texts.extend(seen.insert(heading).then(|| Text::new(heading, line, true, above)));
                above = heading;
            }
            seen.insert(&line.plain);
            texts.push(Text::new(&line.plain, line, false, above));
        }
    }
    texts
}
