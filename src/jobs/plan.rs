//! What a job is given, and what it comes to.

use jiff::civil::Date;
use serde::Serialize;

use super::tidy::Overview;
use crate::config::Config;
use crate::review::{Phrase, Suggestion};
use crate::store::Moves;
use crate::store::index::Line;
use crate::text::Language;
use crate::workspace::Document;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub since: Option<Date>,
    /// For dream's draw.
    pub seed: u64,
    /// The model calls that failed tries of this run have made.
    pub calls_spent: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { since: None, seed: fastrand::u32(..).into(), calls_spent: 0 }
    }
}

pub struct Findings {
    pub language: Language,
    pub summary: Phrase,
    pub suggestions: Vec<Suggestion>,
    pub plan: Plan,
}

/// What each job has to show besides its suggestions.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Plan {
    Reflect {
        /// Where there is no strong model, how many lines of the notes none has read.
        #[serde(skip_serializing_if = "Option::is_none")]
        unread_lines: Option<usize>,
    },
    Dream {
        fragments: Vec<Line>,
    },
    Expire(#[serde(serialize_with = "only_the_archived")] Moves),
    Tidy {
        /// One for each core file.
        files: Vec<Overview>,
    },
    Drift {},
}

fn only_the_archived<S: serde::Serializer>(moves: &Moves, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("archived", &moves.archived)])
}

/// The configured one, or else that of most lines in some documents.
pub fn language_of<'a>(config: &Config, documents: impl IntoIterator<Item = &'a Document>) -> Language {
    let lines = documents.into_iter().filter(|document| !document.is_transcript()).flat_map(Document::prose);
    config.language.unwrap_or_else(|| Language::of(lines.map(|line| line.plain.as_str())))
}
