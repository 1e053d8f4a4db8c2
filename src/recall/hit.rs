//! A line that a search has found.

use jiff::civil::Date;
use serde::Serialize;

use crate::store::index::Line;
use crate::workspace::Citation;

const MAX_PROOF_CHARS: usize = 140;

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub line: Line,
    pub score: f32,
    /// The later line, or the accepted change, that has overtaken it.
    #[serde(serialize_with = "as_citation")]
    pub superseded_by: Option<Line>,
    /// The other line of an open contradiction.
    #[serde(serialize_with = "as_citation")]
    pub disputed_by: Option<Line>,
    /// What in the project's code shows it to be untrue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdated_by: Option<Citation>,
    #[serde(skip)]
    pub written: Written,
}

/// When a line was written, as far as that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    pub not_before: Option<Date>,
    pub not_after: Option<Date>,
}

fn as_citation<S: serde::Serializer>(line: &Option<Line>, serializer: S) -> Result<S::Ok, S::Error> {
    let citation: Option<&Citation> = line.as_ref().map(|line| &line.citation);
    citation.serialize(serializer)
}

impl Hit {
    pub fn new(line: Line, score: f32) -> Self {
        let written = Written { not_before: line.date, not_after: line.date };
        Self { line, score, superseded_by: None, disputed_by: None, outdated_by: None, written }
    }

    /// Says which line has overtaken it or disputes it.
    pub fn remark(&self) -> Option<String> {
        if let Some(proof) = &self.outdated_by {
            let place = if proof.line > 0 { format!("{} has ", proof.place()) } else { String::new() };
            return Some(format!("outdated: {place}{}", proof.text.shortened(MAX_PROOF_CHARS)));
        }
        let superseded = self.superseded_by.as_ref().map(|line| ("superseded", line));
        let (state, other) = superseded.or(self.disputed_by.as_ref().map(|line| ("disputed", line)))?;
        Some(format!("{state} by {}", other.citation.place()))
    }

    /// Whether it was surely written after another. A note is written from top to bottom.
    pub fn is_after(&self, other: &Self) -> bool {
        let is_further_down = self.line.place.day().is_some()
            && self.line.id.file() == other.line.id.file()
            && self.line.id.passage() > other.line.id.passage();
        is_further_down || self.written.not_before.zip(other.written.not_after).is_some_and(|(own, other)| own > other)
    }
}
