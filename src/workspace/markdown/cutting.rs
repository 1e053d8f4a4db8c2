//! Takes pieces out of a file, with the headings, rules and blank lines that framed them.

use std::ops::Range;

use super::line::is_entry_separator;
use super::outline::{Outline, Section};
use crate::workspace::document::Document;

/// Neighbouring lines that leave together.
pub struct Passage {
    pub lines: Range<usize>,
    /// The positions of the sections over it whose headings stay, outermost first.
    pub under: Vec<usize>,
}

impl Outline<'_> {
    /// `leaving` has a flag for each piece. A section goes with the last of its pieces.
    pub fn passages(&self, leaving: &[bool]) -> Vec<Passage> {
        let is_emptied = |section: &Section| leaving[section.pieces.clone()].iter().all(|leaves| *leaves);
        let emptied: Vec<bool> = self.sections.iter().map(is_emptied).collect();
        let mut passages: Vec<Passage> = Vec::new();
        for (piece, _) in self.pieces.iter().zip(leaving).filter(|(_, leaves)| **leaves) {
            let under: Vec<usize> = piece.sections.iter().copied().take_while(|section| !emptied[*section]).collect();
            let whole_section = piece.sections.get(under.len()).map(|section| &self.sections[*section].lines);
            let lines = whole_section.unwrap_or(&piece.lines).clone();
            match passages.last_mut() {
                Some(last) if last.under == under && self.filler_after(last.lines.end).end >= lines.start => {
                    last.lines.end = lines.end;
                }
                _ => passages.push(Passage { lines, under }),
            }
        }
        passages
    }

    pub fn without(&self, passages: &[Passage]) -> Document {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for Passage { lines, .. } in passages {
            match runs.last_mut().filter(|last| self.filler_after(last.end).end >= lines.start) {
                Some(last) => last.end = lines.end,
                None => runs.push(lines.clone()),
            }
        }
        self.document.without(runs.into_iter().map(|run| self.with_one_gap(run)))
    }

    /// Of the gaps before and after some lines, one is enough once they are gone. A heading keeps its own.
    fn with_one_gap(&self, lines: Range<usize>) -> Range<usize> {
        let before = self.filler_before(lines.start);
        let after = self.filler_after(lines.end);
        let heading_follows = self.sections.iter().any(|section| section.lines.start == after.end);
        if after.end == self.is_filler.len() || before.start == 0 {
            before.start..after.end
        } else if before.is_empty() || (heading_follows && !after.is_empty()) {
            before.start..lines.end
        } else {
            lines.start..after.end
        }
    }

    /// The file with no rules, with no two blank lines in a row, and with none after a heading.
    pub fn tightened(&self) -> Document {
        let document = self.document;
        let count = self.is_filler.len();
        let opens_gap = |at: &usize| self.is_filler[*at] && (*at == 0 || !self.is_filler[at - 1]);
        let mut edits: Vec<(Range<usize>, &str)> = Vec::new();
        for gap in (0..count).filter(opens_gap).map(|at| self.filler_after(at)) {
            if gap.clone().any(|at| is_entry_separator(document.line(at))) {
                continue;
            }
            let is_needless = gap.start == 0 || gap.end == count || self.is_hash_heading(gap.start - 1);
            edits.push((gap, if is_needless { "" } else { "\n" }));
        }
        document.splice_all(&edits)
    }

    fn is_hash_heading(&self, line: usize) -> bool {
        let starts_section = self.sections.iter().any(|section| section.lines.start == line);
        starts_section && self.document.line(line).starts_with('#')
    }

    fn filler_before(&self, line: usize) -> Range<usize> {
        line - self.is_filler[..line].iter().rev().take_while(|is_filler| **is_filler).count()..line
    }

    fn filler_after(&self, line: usize) -> Range<usize> {
        line..line + self.is_filler[line..].iter().take_while(|is_filler| **is_filler).count()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The text without the pieces that say "old".
    fn without_old(text: &str) -> String {
        let document = Document::sample("MEMORY.md", text);
        let outline = Outline::of(&document);
        let leaving: Vec<bool> = outline.pieces.iter().map(|piece| piece.wording.contains("old")).collect();
        outline.without(&outline.passages(&leaving)).text
    }

    #[test]
    fn frames_go_with_what_they_framed() {
        for (text, expected) in [
            (
                "# T\n\n## A\n- a\n\n---\n\n## B\n### C\n- old\n\n---\n\n## D\n- d\n",
                "# T\n\n## A\n- a\n\n---\n\n## D\n- d\n",
            ),
            ("## A\n- a\n- old\n  - inside\n\n## B\n- old\n\n---\n", "## A\n- a\n"),
            ("## A\n\nRun:\n```\nold\n\n# not a heading\n```\n\nStays.\n", "## A\n\nStays.\n"),
            ("## A\n| x |\n|---|\n| old |\n| new |\n\n- a\n", "## A\n\n- a\n"),
            ("B\n=\n- b\n\nA\n---\n- old\n\n## Empty\n", "B\n=\n- b\n\n## Empty\n"),
        ] {
            assert_eq!(without_old(text), expected);
        }
    }

    #[test]
    fn tightening_leaves_code_and_front_matter() {
        let document = Document::sample("MEMORY.md", "---\na: b\n---\n## A\n\ntext\n\n\n---\n\n```\n\n\n---\n```\n\n");
        assert_eq!(Outline::of(&document).tightened().text, "---\na: b\n---\n## A\ntext\n\n```\n\n\n---\n```\n");
    }

    proptest! {
        #![proptest_config(crate::seeded(1500))]

        #[test]
        fn each_line_with_words_stays_or_is_in_a_passage(
            text in r"((# h|## h|### h|\*\*b\*\*|lead:|text|- item|  - in|    code|```|  ```|\| a \||\|---\||---|===|<!-- c -->|)\n){0,14}",
            flags in prop::collection::vec(any::<bool>(), 14),
        ) {
            let document = Document::sample("MEMORY.md", &text);
            let outline = Outline::of(&document);
            let passages = outline.passages(&flags[..outline.pieces.len()]);
            let moved: String = passages.iter().map(|passage| document.source(passage.lines.clone())).collect();
            let letters = |text: &str| text.matches(char::is_alphabetic).count();
            prop_assert_eq!(letters(&outline.without(&passages).text) + letters(&moved), letters(&text));
            prop_assert_eq!(letters(&outline.tightened().text), letters(&text));
        }
    }
}
