//! What stands between quotation marks inside a line.

use crate::text::{blanked, pattern, reading_length};
use crate::workspace::markdown::Inline;

/// A shorter one is a name or a label.
const SHORTEST: usize = 15;

/// A line without its quotations, and those alone. One that never closes runs to the end of the line.
pub fn parted(line: &str) -> (String, String) {
    pattern!(QUOTATION = r#""[^"]*"?|“[^”]*”?|「[^」]*」?|『[^』]*』?|«[^»]*»?|‘[^’]*’|(?:^|[\s(:])'(?:[^']|'\w)*'"#);
    let outside_code = blanked(line, Inline::of(line).code);
    let places = QUOTATION.find_iter(&outside_code).map(|found| found.range());
    let long: Vec<_> = places.filter(|place| reading_length(&line[place.clone()]) >= SHORTEST).collect();
    let quoted = long.iter().map(|place| format!("{} ", &line[place.clone()])).collect();
    (blanked(line, long) + " ", quoted)
}
