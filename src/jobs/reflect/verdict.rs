//! What a judge finds.

use std::ops::Range;

use super::statement::Statement;
use crate::base::SuggestionId;
use crate::review::Risk;
use crate::store::{Relation, WaitingQuestion};
use crate::workspace::Fragment;
use crate::workspace::tags::Priority;

/// Why a line contradicts an entry.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Value {
        old: String,
        new: String,
    },
    Opposite,
    Differs,
    /// In a chat model's words.
    Explained(String),
}

/// How an entry is made true again.
#[derive(Clone, Debug, PartialEq)]
pub enum Mending {
    /// These bytes of its text give way to these words.
    Replace { span: Range<usize>, words: String },
    /// It says nothing else, so it can go.
    Retire,
    /// No safe edit is known, so the owner words it.
    Ask,
}

pub struct Conflict<'s> {
    pub entry: &'s Statement<'s>,
    pub evidence: &'s Statement<'s>,
    /// The rule that found it.
    pub rule: &'static str,
    /// The bytes of the entry that are untrue, if that is known.
    pub contested: Option<Range<usize>>,
    /// How sure the finding is, for sorting it among others.
    pub score: f32,
    /// The evidence says that something changed.
    pub is_explicit: bool,
    pub risk: Risk,
    pub reason: Reason,
    pub mending: Mending,
}

impl Conflict<'_> {
    /// The entry's text once it is mended, if that is by an edit.
    pub fn mended(&self) -> Option<String> {
        let Mending::Replace { span, words } = &self.mending else { return None };
        let text = &self.entry.fragment.text;
        Some([&text[..span.start], words, &text[span.end..]].concat())
    }
}

/// What a note calls a lasting line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Rule,
    Decision,
    Lesson,
    Fact,
}

pub struct Promotion<'s> {
    /// The line whose words are taken comes first.
    pub notes: Vec<&'s Fragment>,
    pub text: String,
    pub theme: Theme,
    pub priority: Priority,
    pub score: f32,
    /// An entry in the section where a strong model would put it.
    pub beside: Option<&'s Fragment>,
    pub risk: Risk,
}

/// A relation that a model read in a note.
pub struct NotedRelation<'s> {
    pub note: &'s Fragment,
    pub relation: Relation,
}

#[derive(Default)]
pub struct Verdicts<'s> {
    pub conflicts: Vec<Conflict<'s>>,
    pub promotions: Vec<Promotion<'s>>,
    pub relations: Vec<NotedRelation<'s>>,
    /// The open findings that a strong model takes back.
    pub withdrawn: Vec<SuggestionId>,
    /// A sentence for each finding of a strong model's that did not pass the checks.
    pub dropped: Vec<String>,
    /// How many of the entries and of the notes, from the first, were dealt with.
    pub entries: usize,
    pub notes: usize,
    /// What a strong model had before it, if these are its verdicts.
    pub reading: Option<Unchallenged<'s>>,
    /// The question that was left for the agent, in place of any verdict.
    pub question: Option<WaitingQuestion>,
}

pub struct Unchallenged<'s> {
    /// What it was shown of long-term memory, and did not name.
    pub entries: Vec<&'s Fragment>,
    /// The notes, and the entries that it was told to compare with the others, which it did not name.
    pub evidence: Vec<&'s Fragment>,
}
