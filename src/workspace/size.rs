//! How much of the agent's allowance a text takes.

use serde::Serialize;

use super::document::Document;
use super::layout::LoadLimit;
use super::markdown::blocks::{LineKind, classify, front_matter};
use super::markdown::split_lines;

/// Up to this share of its limit, a file leaves the agent room to write.
pub const ROOMY: f32 = 0.8;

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
        (limit.cuts_lines && self.lines > limit.max_lines) || self.chars > limit.max_chars
    }

    /// The share of the limit that it takes, by characters or, where the agent counts them, by lines if that is more.
    pub fn share_of(self, limit: LoadLimit) -> f32 {
        let share = |own: usize, most: usize| own as f32 / most.max(1) as f32;
        let by_lines = if limit.cuts_lines { share(self.lines, limit.max_lines) } else { 0.0 };
        by_lines.max(share(self.chars, limit.max_chars))
    }
}

impl Document {
    pub fn size(&self) -> Size {
        Size::of(&self.text)
    }

    /// What the agent counts against its limit.
    pub fn counted_size(&self, limit: LoadLimit) -> Size {
        self.counted_lines(limit).into_iter().fold(Size::default(), Size::plus)
    }

    /// Whether it leaves the agent too little room to write, or none.
    pub fn is_crowded(&self, limit: LoadLimit) -> bool {
        self.counted_size(limit).share_of(limit) > ROOMY
    }

    pub fn counted_lines(&self, limit: LoadLimit) -> Vec<Size> {
        let size_of =
            |line: &str| if limit.counts_bytes { Size { lines: 1, chars: line.len() } } else { Size::of(line) };
        let mut sizes: Vec<Size> = split_lines(&self.text).map(size_of).collect();
        if limit.skips_comments {
            let lines: Vec<&str> = (0..self.line_count()).map(|at| self.line(at)).collect();
            sizes[..front_matter(&lines)].fill(Size::default());
            let kinds = classify(&lines, |_, _| ());
            sizes
                .iter_mut()
                .zip(kinds)
                .filter(|(_, kind)| *kind == LineKind::Comment)
                .for_each(|(size, _)| *size = Size::default());
        }
        sizes
    }

    /// How many lines at the end the agent does not load.
    pub fn unseen_lines(&self, limit: LoadLimit) -> usize {
        let mut so_far = Size::default();
        let fits = |line: &Size| {
            so_far = so_far.plus(*line);
            !limit.is_cut || !so_far.is_over(limit)
        };
        self.counted_lines(limit).into_iter().skip_while(fits).count()
    }
}
