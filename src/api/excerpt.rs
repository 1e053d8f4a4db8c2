//! A cited line among the lines around it.

use crate::review::edits::masked_line;
use crate::text::shorten;
use crate::workspace::{Citation, Document, markdown};

const MAX_SIDE_CHARS: usize = 200;

pub struct Excerpt {
    pub cited: Citation,
    pub heading: String,
    /// The nearest lines of the same section, masked.
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Excerpt {
    /// `file` is the one that is cited, where that is memory and can be read.
    pub fn of(cited: Citation, file: Option<&Document>) -> Self {
        let found = file.and_then(|file| Some((file, file.fragment_at(cited.line.checked_sub(1)?)?)));
        let Some((file, fragment)) = found else {
            return Self { cited, heading: String::new(), before: None, after: None };
        };
        let is_written = |at: &usize| file.fragment_at(*at).is_some();
        let is_of_its_section = |at: &usize| !file.fragment_at(*at).is_some_and(|line| line.is_heading());
        let shown = |at: Option<usize>| {
            at.filter(is_of_its_section).map(|at| shorten(markdown::body(&masked_line(file, at)), MAX_SIDE_CHARS))
        };
        Self {
            heading: fragment.section().to_string(),
            before: shown((0..fragment.lines.start).rfind(is_written)),
            after: shown((fragment.lines.end..file.line_count()).find(is_written)),
            cited,
        }
    }
}
