//! What is too large to be read. docs/limits.md lists these for users.

pub const MAX_FILE_BYTES: u64 = 16 << 20;
pub const MAX_LINE_BYTES: usize = 64 << 10;
pub const MAX_LINES: usize = 250_000;
pub const MAX_NESTING: usize = 64;
