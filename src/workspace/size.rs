//! How much of the agent's allowance a text takes.

use serde::Serialize;

use super::document::Document;
use crate::layout::LoadLimit;
use crate::markdown::split_lines;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Size {
    pub lines: usize,
    pub chars: usize,
}

impl Size {
    pub fn of(text: &str) -> Self {
        Self { lines: split_lines(text).count(), chars: text.chars().count() }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { lines: self.lines + other.lines, chars: self.chars + other.chars }
    }

    pub fn minus(self, other: Self) -> Self {
        Self { lines: self.lines.saturating_sub(other.lines), chars: self.chars.saturating_sub(other.chars) }
    }

    pub fn is_over(self, limit: LoadLimit) -> bool {
        self.lines > limit.max_lines || self.chars > limit.max_chars
    }

    /// The share of the limit that it takes, by lines or by characters, whichever is more.
    pub fn share_of(self, limit: LoadLimit) -> f32 {
        let share = |own: usize, most: usize| own as f32 / most.max(1) as f32;
        share(self.lines, limit.max_lines).max(share(self.chars, limit.max_chars))
    }
}

impl Document {
    pub fn size(&self) -> Size {
        Size::of(&self.text)
    }

    /// How many lines at the end the agent does not load.
    pub fn unseen_lines(&self, limit: LoadLimit) -> usize {
        let max_lines = if limit.cuts_lines { limit.max_lines } else { usize::MAX };
        self.line_count() - self.lines_within(LoadLimit { max_lines, ..limit })
    }

    /// How many whole lines, from the first, are within the limit.
    pub fn lines_within(&self, limit: LoadLimit) -> usize {
        let mut so_far = Size::default();
        let fits = |line: &&str| {
            so_far = so_far.plus(Size::of(line));
            !so_far.is_over(limit)
        };
        split_lines(&self.text).take_while(fits).count()
    }
}
