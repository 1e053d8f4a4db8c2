//! What a job found. A dry run stops here.

use crate::config::Engine;
use crate::store::index::Line;
use crate::store::{Moves, TaskTies, WaitingQuestion};
use crate::suggestions::{Phrase, Suggestion};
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
    pub question: Option<WaitingQuestion>,
    /// Only dream has this.
    pub draw: Option<Vec<Line>>,
    /// Only expire has these.
    pub moves: Option<Moves>,
}

impl Plan {
    pub fn new(engine: Engine, language: Language, summary: Phrase, findings: Vec<Suggestion>) -> Self {
        Self { engine, language, summary, findings, task_ties: None, question: None, draw: None, moves: None }
    }
}

/// The language of most lines in some documents.
pub fn language_of<'a>(documents: impl IntoIterator<Item = &'a Document>) -> Language {
    let lines = documents.into_iter().filter(|document| !document.is_transcript()).flat_map(Document::prose);
    Language::of(lines.map(|line| line.plain.as_str()))
}
