//! How things stand on a page: what its file says, and what a model has read and no later line has ended.
//!
//! Once a fact is written to the file, the file decides. So one that the owner has changed or deleted there stays so.

use std::collections::HashMap;

use anyhow::Result;

use super::page::{Page, read_pages};
use crate::secrets::Masked;
use crate::store::index::{Index, Line};
use crate::store::{Fact, SourceLines, Store, Subject};
use crate::text::terms::{Terms, content};
use crate::workspace::{Citation, Fragment, Workspace};

/// One fact that holds.
#[derive(Clone)]
pub struct StandingFact {
    pub words: Masked,
    /// The line that a model has read it in, or else its line in the page.
    pub line: Line,
    /// There is none for a fact of the owner's own.
    pub read: Option<Fact>,
}

impl StandingFact {
    pub fn citation(&self) -> Citation {
        Citation { text: self.words.clone(), ..self.line.citation.clone() }
    }
}

/// The pages that are files, and those that a model has begun. One of the latter may have no fact left.
pub fn all_pages(workspace: &Workspace, store: &Store) -> Result<Vec<Page>> {
    let mut pages = read_pages(workspace);
    let mut facts: HashMap<String, Vec<Fact>> = HashMap::new();
    store.facts()?.into_iter().for_each(|fact| facts.entry(fact.subject.clone()).or_default().push(fact));
    let files = pages.len();
    for Subject { name, kind, aliases, topics } in store.subjects()? {
        let at = pages[..files].iter().position(|page| page.has_name(&name)).unwrap_or_else(|| {
            pages.push(Page::blank(workspace.layout, &name, kind));
            pages.len() - 1
        });
        let page = &mut pages[at];
        let new_aliases: Vec<String> = aliases.into_iter().filter(|alias| !page.has_name(alias)).collect();
        page.aliases.extend(new_aliases);
        page.topics.extend(topics);
        page.read.extend(facts.remove(&name).unwrap_or_default());
    }
    Ok(pages)
}

/// Those of some pages that are files, or still have a fact.
pub fn standing_pages(pages: Vec<Page>, index: &Index) -> Result<Vec<Page>> {
    let sources = SourceLines::in_index(index);
    let mut standing = Vec::new();
    for page in pages {
        if page.document.exists || !page.standing_facts(&sources)?.is_empty() {
            standing.push(page);
        }
    }
    Ok(standing)
}

impl Page {
    /// The owner's own come first.
    pub fn standing_facts(&self, sources: &SourceLines) -> Result<Vec<StandingFact>> {
        let is_own = |line: &&Fragment| self.read.iter().all(|fact| fact.bullet.as_ref() != Some(&line.text));
        let as_fact = |line: Line| StandingFact { words: line.citation.text.clone(), line, read: None };
        let mut facts: Vec<StandingFact> = self.facts().filter(is_own).map(Line::of).map(as_fact).collect();
        for fact in self.read.iter().filter(|fact| fact.ended_by.is_none()) {
            let in_a_note = sources.find_all(&fact.sources)?.and_then(|lines| lines.into_iter().next());
            let line = match fact.bullet {
                Some(_) => self.line_of(fact).map(|written| in_a_note.unwrap_or_else(|| Line::of(written))),
                None => in_a_note,
            };
            facts.extend(line.map(|line| StandingFact { words: fact.words.clone(), line, read: Some(fact.clone()) }));
        }
        Ok(facts)
    }

    /// The line of its file that a fact was written as, if that is unchanged.
    pub fn line_of(&self, fact: &Fact) -> Option<&Fragment> {
        self.facts().find(|line| fact.bullet.as_ref() == Some(&line.text))
    }

    /// The terms of its names and its topics.
    pub fn subject_terms(&self) -> Terms {
        self.spellings().chain(self.topics.iter().map(String::as_str)).flat_map(content).collect()
    }

    /// Whether some terms have all of one of its topics.
    pub fn has_a_topic_in(&self, terms: &Terms) -> bool {
        self.topics.iter().map(|topic| content(topic)).any(|topic| !topic.is_empty() && topic.is_subset(terms))
    }
}
