//! What a job found. A dry run stops here.

use super::tidy::Overview;
use crate::config::Engine;
use crate::review::{Phrase, Suggestion};
use crate::store::index::Line;
use crate::store::{Moves, Opinions, TaskTies, WaitingQuestion};
use crate::text::Language;
use crate::workspace::Document;

pub struct Plan {
    pub engine: Engine,
    pub language: Language,
    pub summary: Phrase,
    pub findings: Vec<Suggestion>,
    /// Only reflect has these, and only with a strong model.
    pub task_ties: Option<TaskTies>,
    /// For the agent, besides those that came with reflect's portions.
    pub questions: Vec<WaitingQuestion>,
    /// Only reflect has this, and only without a strong model.
    pub unread_lines: Option<usize>,
    /// Only dream has this.
    pub draw: Option<Vec<Line>>,
    /// Only expire has these.
    pub moves: Option<Moves>,
    /// Only tidy has these: one for each core file, and what a strong model has said of them.
    pub overviews: Option<Vec<Overview>>,
    pub opinions: Option<Opinions>,
}

impl Plan {
    pub fn new(engine: Engine, language: Language, summary: Phrase, findings: Vec<Suggestion>) -> Self {
        Self {
            engine,
            language,
            summary,
            findings,
            task_ties: None,
            questions: Vec::new(),
            unread_lines: None,
            draw: None,
            moves: None,
            overviews: None,
            opinions: None,
        }
    }
}

/// The language of most lines in some documents.
pub fn language_of<'a>(documents: impl IntoIterator<Item = &'a Document>) -> Language {
    let lines = documents.into_iter().filter(|document| !document.is_transcript()).flat_map(Document::prose);
    Language::of(lines.map(|line| line.plain.as_str()))
}
