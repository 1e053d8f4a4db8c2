//! How much of a file an agent loads.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadLimit {
    pub max_lines: usize,
    pub max_chars: usize,
    /// Whether the agent stops at `max_lines`. Otherwise that is only a budget, past which logs are archived sooner.
    pub cuts_lines: bool,
    /// Whether the agent takes comments and front matter out before it counts.
    pub skips_comments: bool,
}

impl LoadLimit {
    /// OpenClaw's limit. It is also the budget where an agent has no limit.
    pub const USUAL: Self = Self { max_lines: 200, max_chars: 20_000, cuts_lines: false, skips_comments: false };

    pub const fn of_characters(max_chars: usize) -> Self {
        Self { max_chars, ..Self::USUAL }
    }
}
