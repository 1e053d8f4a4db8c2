//! One stretch of a long list.

#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// Counted from 0.
    pub from: usize,
    pub size: usize,
    pub total: usize,
}

impl Window {
    /// A start past the end gives the last stretch, since the list may have shrunk.
    pub fn new(from: usize, size: usize, total: usize) -> Self {
        Self { from: from.min(total.saturating_sub(1) / size * size), size, total }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.from..self.total.min(self.from + self.size)
    }
}
