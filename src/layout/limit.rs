//! How much of a file an agent loads.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Characters,
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadLimit {
    pub max_lines: usize,
    pub max_length: usize,
    pub unit: Unit,
}

impl LoadLimit {
    /// OpenClaw's limit in characters and Claude Code's in lines. It is also the budget where an agent has no limit.
    pub const USUAL: Self = Self { max_lines: 200, max_length: 20_000, unit: Unit::Characters };

    pub const fn of_characters(max_length: usize) -> Self {
        Self { max_length, ..Self::USUAL }
    }
}

impl std::fmt::Display for Unit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Bytes { "bytes" } else { "characters" })
    }
}
