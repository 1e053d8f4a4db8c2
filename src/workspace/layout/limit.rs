//! How much of a file an agent loads.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadLimit {
    pub max_lines: usize,
    pub max_chars: usize,
    /// Whether the agent stops at `max_lines`. Otherwise that is only a budget, past which logs are archived sooner.
    pub cuts_lines: bool,
    /// Whether the agent takes comments and front matter out before it counts.
    pub skips_comments: bool,
    /// Whether it counts the bytes of UTF-8 against `max_chars`.
    pub counts_bytes: bool,
    /// Whether it leaves out what is past the limit. Otherwise all of that is only a budget.
    pub is_cut: bool,
}

impl LoadLimit {
    /// OpenClaw's limit. It is also the budget where an agent has no limit.
    pub const USUAL: Self = Self {
        max_lines: 200,
        max_chars: 20_000,
        cuts_lines: false,
        skips_comments: false,
        counts_bytes: false,
        is_cut: true,
    };

    pub const fn of_characters(max_chars: usize) -> Self {
        Self { max_chars, ..Self::USUAL }
    }
}
