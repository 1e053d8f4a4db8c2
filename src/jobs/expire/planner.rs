//! What expire works from, and what it comes to.

use jiff::civil::Date;

use crate::base::Warnings;
use crate::config::Expire;
use crate::history::{Edit, Sightings};
use crate::review::{Suggestion, Suggestions};
use crate::store::Moves;
use crate::text::Language;
use crate::workspace::Workspace;

pub struct ExpiryPlanner<'a> {
    pub workspace: &'a Workspace,
    pub limits: &'a Expire,
    pub today: Date,
    pub sightings: Sightings,
    /// Their answers say what has to stay, and what need not hold a note back.
    pub earlier: Suggestions,
    pub warnings: &'a Warnings,
}

#[derive(Default)]
pub struct ExpiryPlan {
    pub language: Language,
    pub moves: Moves,
    pub edits: Vec<Edit>,
    pub findings: Vec<Suggestion>,
    /// How many old notes stay because something in them is still live.
    pub notes_held_back: usize,
}

impl ExpiryPlan {
    pub fn entries_moved(&self) -> usize {
        self.moves.archived.iter().filter(|moved| moved.is_entry()).count()
    }

    pub fn notes_moved(&self) -> usize {
        self.moves.archived.len() - self.entries_moved()
    }

    pub fn is_empty(&self) -> bool {
        self.moves.archived.is_empty() && self.findings.is_empty() && self.notes_held_back == 0
    }
}
