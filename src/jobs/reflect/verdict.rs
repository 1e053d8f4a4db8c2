//! What the checks or a model find in new lines.

use std::ops::Range;

use super::statement::Statement;
use crate::review::Risk;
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
    /// These bytes of its text give way to these words. No two spans overlap.
    Replace(Vec<(Range<usize>, String)>),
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

/// What a note calls a lasting line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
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
    /// That entry is on the same subject, and takes it in.
    pub extends: bool,
    pub is_by_model: bool,
    pub risk: Risk,
}

pub struct Verdicts<'s> {
    pub conflicts: Vec<Conflict<'s>>,
    pub promotions: Vec<Promotion<'s>>,
}
