//! Takes lines out of a file without breaking the Markdown that stays.

use std::ops::Range;

use crate::text::pattern;
use crate::workspace::document::Document;
use crate::workspace::entries::quoted;
use crate::workspace::fragment::Shape;

impl Document {
    /// They cannot if they hold one half of a pair of marks, or a definition that the rest of the file refers to.
    pub fn can_do_without(&self, lines: &Range<usize>) -> bool {
        let leaving = self.source(lines.clone());
        is_balanced(leaving) && !self.refers_to_definitions_in(lines)
    }

    /// The file without some lines, which are in order. A blank line takes their place where a paragraph would
    /// otherwise swallow what follows, or become its heading.
    pub fn without(&self, cuts: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut joined: Vec<Range<usize>> = Vec::new();
        for cut in cuts {
            match joined.last_mut().filter(|last| last.end == cut.start) {
                Some(last) => last.end = cut.end,
                None => joined.push(cut),
            }
        }
        let filler = |cut: &Range<usize>| if self.keeps_apart(cut) { "\n" } else { "" };
        self.splice_all(&joined.iter().map(|cut| (cut.clone(), filler(cut))).collect::<Vec<_>>())
    }

    fn keeps_apart(&self, cut: &Range<usize>) -> bool {
        pattern!(ENDS_A_PARAGRAPH = r"^\s*(?:$|[-*+] |1[.)] |#)");
        let before = self.fragments[..self.fragments.partition_point(|line| line.lines.end <= cut.start)].last();
        let follows_paragraph =
            before.is_some_and(|line| line.shape == Shape::Paragraph && line.lines.end == cut.start);
        follows_paragraph && cut.end < self.line_count() && !ENDS_A_PARAGRAPH.is_match(self.line(cut.end))
    }

    fn refers_to_definitions_in(&self, lines: &Range<usize>) -> bool {
        let labels = labels_defined_in(self.source(lines.clone()));
        if labels.is_empty() {
            return false;
        }
        let rest = [self.source(0..lines.start), self.source(lines.end..self.line_count())].concat().to_lowercase();
        labels.iter().any(|label| rest.contains(label))
    }

    /// Those of its links and footnotes that some other line uses, in lower case and with their brackets.
    pub fn defined_labels(&self) -> Vec<String> {
        let text = self.text.to_lowercase();
        let mut labels = labels_defined_in(&text);
        labels.retain(|label| text.matches(label.as_str()).count() > text.matches(&format!("{label}:")).count());
        labels
    }
}

fn labels_defined_in(text: &str) -> Vec<String> {
    pattern!(DEFINITION = r"(?m)^ {0,3}(\[[^\[\]\r\n]+\]):[ \t]");
    DEFINITION.captures_iter(text).map(|found| found[1].to_lowercase()).collect()
}

/// Whether each comment, block element and pair of marker comments that opens in a text also closes in it.
fn is_balanced(text: &str) -> bool {
    pattern!(CODE = r"`[^`\r\n]*`");
    pattern!(COMMENT = r"(?<open><!--)|-->");
    pattern!(ELEMENT = r"(?i)<(?:(?<open>details|div|table|pre)\b|/(?:details|div|table|pre)>)");
    pattern!(MARKER = r"(?i)<!--(?:[^>]*?[\s:_-])?(?:(?<open>begin|start)|end)(?:[\s:_-][^>]*?)?-->");
    if !text.contains(['<', '>']) {
        return true;
    }
    let text = CODE.replace_all(text, "");
    // An arrow in prose closes no comment.
    let comments_close = COMMENT.captures_iter(&text).last().is_none_or(|last| last.name("open").is_none());
    let pairs_up = |marks: &regex::Regex| {
        let step = |depth: usize, mark: regex::Captures| match mark.name("open") {
            Some(_) => Some(depth + 1),
            None => depth.checked_sub(1),
        };
        marks.captures_iter(&text).try_fold(0, step) == Some(0)
    };
    let step = |depth: usize, opens: bool| if opens { Some(depth + 1) } else { depth.checked_sub(1) };
    let marks_close = text.lines().flat_map(quoted::marks_in).try_fold(0, step) == Some(0);
    comments_close && marks_close && pairs_up(&ELEMENT) && pairs_up(&MARKER)
}
