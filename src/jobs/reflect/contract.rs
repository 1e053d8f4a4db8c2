//! What a judge has to do.

use std::collections::HashMap;

use anyhow::Result;
use jiff::civil::Date;

use super::memory::Memory;
use super::statement::Statement;
use super::verdict::Verdicts;
use crate::base::{Fingerprint, FragmentId, SuggestionId};
use crate::config::Engine;
use crate::secrets::Masked;

pub trait Judge {
    fn engine(&self) -> Engine;

    /// Progress is kept under this, so that a changed judge looks at the latest notes again.
    fn fingerprint(&self) -> Fingerprint;

    /// Deals with a first portion of the entries and the notes. There is none once the judge may spend no more.
    fn judge<'s>(
        &mut self,
        memory: &Memory<'s>,
        lines: Unjudged<'_, 's>,
        briefing: &Briefing,
    ) -> Result<Option<Verdicts<'s>>>;

    /// About what all of the lines would take, for a judge that spends a model's allowance.
    fn cost(&self, _memory: &Memory, _lines: Unjudged) -> Option<Cost> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Unjudged<'l, 's> {
    /// To be held against the other entries. Those of the core files come first.
    pub entries: &'l [&'s Statement<'s>],
    /// Oldest first, with their headings.
    pub notes: &'l [&'s Statement<'s>],
}

impl Unjudged<'_, '_> {
    pub const NOTHING: Self = Self { entries: &[], notes: &[] };

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.notes.is_empty()
    }

    pub fn after(self, entries: usize, notes: usize) -> Self {
        Self { entries: &self.entries[entries..], notes: &self.notes[notes..] }
    }
}

/// What a strong model is told besides the lines.
#[derive(Default)]
pub struct Briefing {
    pub today: Date,
    /// The day on which the history saw each entry being written, where it did.
    pub written: HashMap<FragmentId, Date>,
    /// The latest promotions that the owner has rejected.
    pub offered: Vec<Masked>,
    /// The model's earlier findings that wait for an answer, each as it is shown.
    pub open: Vec<(SuggestionId, Masked)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub questions: usize,
    pub tokens: usize,
}
