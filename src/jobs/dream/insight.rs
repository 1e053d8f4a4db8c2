//! A link between some of the drawn lines, and the suggestion to keep it.

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::config::Job;
use crate::jobs::placing::addition_to_core;
use crate::review::{Evidence, Phrase, Suggestion, SuggestionKind};
use crate::store::index::Line;
use crate::text::{Language, key_of, phrase};
use crate::workspace::Workspace;

pub struct Insight<'d> {
    pub lines: Vec<&'d Line>,
    pub sentence: Phrase,
    pub strength: f32,
}

impl Insight<'_> {
    pub fn into_suggestion(self, workspace: &Workspace, today: Date, language: Language) -> Suggestion {
        let texts: BTreeSet<&str> = self.lines.iter().map(|line| &*line.plain).collect();
        let entry = format!("{} ({today})", self.sentence.as_markdown(language));
        let step = addition_to_core(workspace, vec![phrase(language, "section-insight", &[])], entry);
        let as_evidence = |line: &&Line| Evidence {
            citation: line.citation.clone(),
            date: line.date,
            is_explicit: false,
            may_be_older: false,
            is_outside: line.outside,
        };
        Suggestion {
            evidence: self.lines.iter().map(as_evidence).collect(),
            score: self.strength,
            ..Suggestion::new(Job::Dream, SuggestionKind::Insight, key_of(texts), self.sentence, vec![step])
        }
    }
}
