//! Decides which notes contradict long-term memory and which belong in it. It reads fragments and writes nothing.

mod claims;
mod features;
mod fitted;
pub mod grounding;
mod llm;
mod local;
mod promotions;
mod restate;
mod rewrite;
mod rules;
mod shortlist;
mod values;

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::config::Engine;
use crate::models::Chat;
use crate::site::Site;
use crate::text::Cue;
use crate::workspace::Fragment;
use crate::workspace::tags::Priority;
use claims::{Claim, Statement};
pub use promotions::says_the_same;
pub use rules::{between_entries, reaffirms};
use shortlist::{Corpus, Pair};
pub use values::versions_in;

/// What there is to judge.
pub struct Case<'a> {
    pub entries: Vec<&'a Fragment>,
    /// Oldest first.
    pub notes: Vec<&'a Fragment>,
    /// Whether a note may correct an entry, which it may not if the entry is the newer one.
    pub is_newer: &'a dyn Fn(&Fragment, &Fragment) -> bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    #[default]
    Low,
    High,
}

/// Why a note contradicts an entry.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Value {
        old: String,
        new: String,
    },
    Ended,
    Opposite,
    Changed,
    Differs,
    /// In a chat model's words.
    Said(String),
}

pub struct Conflict<'a> {
    pub entry: &'a Fragment,
    pub note: &'a Fragment,
    /// How likely it is to be a real one.
    pub score: f32,
    /// The note says that something changed.
    pub is_explicit: bool,
    pub risk: Risk,
    pub reason: Reason,
    /// The entry's text once corrected. `None` where it can only be retired.
    pub replacement: Option<String>,
    /// The value or name that the note gives, if the conflict comes down to one.
    pub new_value: Option<String>,
}

/// What kind of lasting thing a note states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Rule,
    Preference,
    Decision,
    Lesson,
    Fact,
}

pub struct Promotion<'a> {
    pub notes: Vec<&'a Fragment>,
    pub text: String,
    pub theme: Theme,
    pub priority: Priority,
    pub score: f32,
}

impl Promotion<'_> {
    /// High if it would let the agent act unasked.
    pub fn risk(&self) -> Risk {
        let text = crate::text::fold(&self.text);
        let grants = Cue::Unasked.places(&text).next().is_some_and(|place| !Cue::Negation.is_in(&text[..place.start]));
        if grants { Risk::High } else { Risk::Low }
    }
}

/// Subject, relation and object, as a model read them in a note.
pub struct Relation<'a> {
    pub note: &'a Fragment,
    pub parts: [String; 3],
}

#[derive(Default)]
pub struct Verdicts<'a> {
    pub conflicts: Vec<Conflict<'a>>,
    pub promotions: Vec<Promotion<'a>>,
    pub relations: Vec<Relation<'a>>,
    /// How many of the notes, from the first, were judged. A spent budget leaves the rest.
    pub judged: usize,
}

/// Judges with the rules, and with the local models too for `Engine::Local`.
pub fn offline<'a>(site: &Site, case: &Case<'a>, engine: Engine) -> Result<Verdicts<'a>> {
    let mut corpus = Corpus::new(case);
    let mut found = match engine {
        Engine::Local => local::conflicts(site, &mut corpus)?,
        _ => fitted::by_words(&corpus),
    };
    found.extend(rules::certain(&corpus));
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut seen = HashSet::new();
    found.retain(|(pair, _)| seen.insert((pair.note, pair.entry)));
    let conflicts: Vec<Conflict> = found.into_iter().map(|(pair, score)| conflict(&corpus, pair, score)).collect();
    Ok(Verdicts {
        promotions: promotions::find(&corpus, &conflicts),
        conflicts,
        relations: Vec::new(),
        judged: case.notes.len(),
    })
}

/// Judges with a chat model.
pub fn online<'a>(site: &Site, case: &Case<'a>, chat: &mut Chat) -> Result<Verdicts<'a>> {
    llm::judge(site, &Corpus::new(case), chat)
}

fn conflict<'a>(corpus: &Corpus<'a, '_>, pair: Pair, score: f32) -> Conflict<'a> {
    let ((note, said), (entry, held)) = (corpus.said(pair), corpus.held(pair));
    let (reason, replacement) = rewrite::correct(entry, held, note, said);
    let is_explicit = said.states_change() || note.whole().states_change();
    let new_value = if let Reason::Value { new, .. } = &reason { Some(new.clone()) } else { None };
    Conflict {
        new_value,
        entry: entry.fragment,
        note: note.fragment,
        score,
        is_explicit,
        risk: risk(entry, said),
        reason,
        replacement,
    }
}

/// High where the conflict is about access, credentials, exposure or what the agent may do unasked.
fn risk(entry: &Statement, said: &Claim) -> Risk {
    let guards = |claim: &Claim| claim.has(Cue::Access) || claim.has(Cue::Autonomy);
    let held = entry.whole();
    let restricts = [Cue::Rule, Cue::Only, Cue::Negation, Cue::Off].into_iter().any(|cue| held.has(cue));
    let is_switch = restricts || held.has(Cue::On) || guards(said) || entry.fragment.priority == Some(Priority::P0);
    if (guards(held) && is_switch) || (guards(said) && restricts) || entry.fragment.has_secret() {
        Risk::High
    } else {
        Risk::Low
    }
}
