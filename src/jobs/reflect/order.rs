//! Which of two lines was written later.

/// When a line was written, beside the entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Later,
    Unknown,
    Earlier,
}
