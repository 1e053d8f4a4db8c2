//! Whether some lines can leave a file without breaking the Markdown that stays.

use std::ops::Range;

use super::Document;
use crate::text::pattern;

impl Document {
    /// They cannot if they hold one half of a pair of marks, or a definition that the rest of the file refers to.
    pub fn can_do_without(&self, lines: &Range<usize>) -> bool {
        let leaving = self.source(lines.clone());
        is_balanced(leaving) && !self.refers_to_definitions_in(lines)
    }

    fn refers_to_definitions_in(&self, lines: &Range<usize>) -> bool {
        pattern!(DEFINITION = r"(?m)^ {0,3}(\[[^\[\]\r\n]+\]):[ \t]");
        let mut labels =
            DEFINITION.captures_iter(self.source(lines.clone())).map(|found| found[1].to_lowercase()).peekable();
        if labels.peek().is_none() {
            return false;
        }
        let rest = [self.source(0..lines.start), self.source(lines.end..self.line_count())].concat().to_lowercase();
        labels.any(|label| rest.contains(&label))
    }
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
    comments_close && pairs_up(&ELEMENT) && pairs_up(&MARKER)
}
