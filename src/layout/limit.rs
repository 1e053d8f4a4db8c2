//! How much of a file an agent loads.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadLimit {
    pub max_lines: usize,
    pub max_chars: usize,
}

impl LoadLimit {
    /// OpenClaw's limit in characters and Claude Code's in lines. It is also the budget where an agent has no limit.
    pub const USUAL: Self = Self { max_lines: 200, max_chars: 20_000 };

    pub const fn of_characters(max_chars: usize) -> Self {
        Self { max_chars, ..Self::USUAL }
    }
}
