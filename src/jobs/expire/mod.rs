//! expire: moves old notes and expired entries to the archive, in one operation. It never deletes.

mod entries;
mod notes;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Plan, language_of};
use crate::config::Engine;
use crate::history::{Edit, Kind, Operation, Writer};
use crate::review::{Book, Phrase, Suggestion};
use crate::site::Site;
use crate::text::{Language, count};
use crate::workspace::{Citation, WorkspacePath};

/// A note or an entry that goes to the archive. A note's citation is its first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Archived {
    #[serde(flatten)]
    pub citation: Citation,
    pub to: WorkspacePath,
    /// Its line there, for an entry.
    pub to_line: Option<usize>,
}

impl Archived {
    /// An entry's text, or a note's path.
    pub fn shown(&self) -> &str {
        if self.to_line.is_some() { &self.citation.text } else { &self.citation.path }
    }

    pub fn now(&self) -> Citation {
        Citation { path: self.to.clone(), line: self.to_line.unwrap_or(1), text: self.citation.text.clone() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Moves {
    pub archived: Vec<Archived>,
    pub open_tasks: Vec<Citation>,
    pub links: Vec<Citation>,
    #[serde(skip)]
    held: usize,
    #[serde(skip)]
    edits: Vec<Edit>,
    #[serde(skip)]
    findings: Vec<Suggestion>,
}

impl Moves {
    /// These moves after those of today's earlier runs, which share one report.
    pub fn of_the_day(&self, site: &Site) -> Result<Self> {
        let earlier: Option<(jiff::civil::Date, Self)> = site.store()?.get("expire", "today")?;
        let mut all = earlier.filter(|earlier| earlier.0 == site.today()).unwrap_or_default().1;
        all.archived.retain(|moved| {
            site.workspace.root.join(&*moved.to).exists()
                && !self.archived.iter().any(|again| again.citation == moved.citation)
        });
        all.archived.extend_from_slice(&self.archived);
        all.open_tasks.extend_from_slice(&self.open_tasks);
        all.links.extend_from_slice(&self.links);
        site.store()?.set("expire", "today", &(site.today(), &all))?;
        Ok(all)
    }
}

fn plan(site: &Site, operation: &str) -> Result<(Moves, Language)> {
    let (listing, book) = (site.workspace.list(), Book::load(site)?);
    let mut warnings = listing.warnings.clone();
    let long_term = site.workspace.documents(&listing, |path| path.place().is_long_term(), &mut warnings);
    let notes = site.workspace.documents(&listing, |path| notes::is_old(site, path), &mut warnings);
    site.warn_all(warnings);
    let (mut moves, language) = (Moves::default(), language_of(site, long_term.iter().chain(&notes)));
    notes::plan(site, &book, &long_term, &notes, language, &mut moves)?;
    if let Some(core) = long_term.iter().find(|document| document.place() == crate::workspace::Place::Core) {
        entries::plan(site, &book, core, operation, &mut moves)?;
    }
    Ok((moves, language))
}

/// Plans, and with a writer also carries the plan out.
pub(super) fn run<'a>(site: &'a Site, writer: Option<&Writer>) -> Result<Plan<'a>> {
    let (mut moves, language) = plan(site, "")?;
    let counts = |moves: &Moves| {
        let entries = moves.archived.iter().filter(|moved| moved.to_line.is_some()).count();
        (moves.archived.len() - entries, entries)
    };
    if let Some(writer) = writer.filter(|_| !moves.edits.is_empty()) {
        let operation = |id: &str| {
            moves = plan(site, id)?.0;
            let (notes, entries) = counts(&moves);
            let summary = format!("archived {} and {}", count(notes, "note"), count(entries, "entry"));
            Ok(Operation::new(Kind::Expire, summary, std::mem::take(&mut moves.edits)))
        };
        writer.commit(operation, |_| Ok(()))?;
    }
    let summary = match (counts(&moves), moves.held) {
        ((0, 0), 0) if moves.findings.is_empty() => Phrase::new("did-no-expiry", &[&site.config.expire.note_days]),
        ((notes, entries), held) => {
            Phrase::new(if writer.is_some() { "did-expire" } else { "would-expire" }, &[&notes, &entries, &held])
        }
    };
    let findings = std::mem::take(&mut moves.findings);
    Ok(Plan { moves: Some(moves), ..Plan::new(Engine::Rules, language, summary, findings) })
}
