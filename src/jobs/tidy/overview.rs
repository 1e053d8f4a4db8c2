//! What tidying one file comes to.

use serde::Serialize;

use crate::base::WorkspacePath;
use crate::review::Phrase;
use crate::workspace::{Citation, Document, Size};

#[derive(Clone, Serialize)]
pub struct Overview {
    pub path: WorkspacePath,
    pub before: Size,
    /// With every suggestion accepted.
    pub after: Size,
    /// How many lines lie past the limit now, so that the agent may never see them.
    pub unseen_lines: usize,
    /// What fills the file now: the key of a phrase, and a share.
    #[serde(skip)]
    pub parts: Vec<(&'static str, f32)>,
    /// The names that lead nowhere in the lines that stay, and that no suggestion mends.
    #[serde(skip)]
    pub dead_names: Vec<(Citation, String)>,
    #[serde(skip)]
    pub result: Document,
}

impl Overview {
    pub fn summary(&self) -> Phrase {
        let Self { path, before, after, .. } = self;
        if before == after {
            return Phrase::new("did-no-tidying", &[path, &before.lines, &before.chars]);
        }
        Phrase::new("did-tidy", &[path, &before.lines, &after.lines, &before.chars, &after.chars])
    }
}
