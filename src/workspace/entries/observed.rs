//! The mark that OpenClaw puts over an entry of USER.md: `<!-- observed: 2026-05-10 | status: active -->`.

use std::ops::Range;

use jiff::civil::Date;

use crate::text::pattern;

pub struct Observed {
    pub day: Option<Date>,
    /// Where the day stands in the line.
    pub day_place: Range<usize>,
    pub is_superseded: bool,
}

impl Observed {
    pub fn of(line: &str) -> Option<Self> {
        pattern!(MARK = r"(?i)^\s*<!--\s*observed:\s*([^\s|]*)\s*\|\s*status:\s*(\w+)[^>]*-->\s*$");
        let mark = line.contains("<!--").then(|| MARK.captures(line))??;
        let day = mark.get(1)?;
        let is_superseded = mark[2].eq_ignore_ascii_case("superseded");
        Some(Self { day: day.as_str().parse().ok(), day_place: day.range(), is_superseded })
    }
}
