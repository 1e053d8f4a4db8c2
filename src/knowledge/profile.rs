//! `entity get`: all that memory has on one entity, whether or not it has a page.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::entities::{Page, StandingFact, page_named};
use super::tasks::Task;
use crate::base::{WorkspacePath, nearest_hint, refused};
use crate::recall::lines_naming;
use crate::store::SourceLines;
use crate::store::index::{Index, Line};
use crate::text::fold;
use crate::text::terms::find_word;
use crate::workspace::Citation;
use crate::workspace::layout::EntityType;

const RECENT_MENTIONS: usize = 10;

/// A name, with what its page says of it.
#[derive(Clone, Serialize)]
pub struct Entity {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// There is none for a name without a page, and for a page that is no file yet.
    pub path: Option<WorkspacePath>,
    pub aliases: Vec<String>,
}

impl Entity {
    pub fn of(Page { name, kind, aliases, document, .. }: &Page) -> Self {
        Self {
            name: name.clone(),
            kind: *kind,
            path: document.exists.then(|| document.path.clone()),
            aliases: aliases.clone(),
        }
    }
}

#[derive(Serialize)]
pub struct Profile {
    #[serde(flatten)]
    pub entity: Entity,
    /// Those of its page.
    pub facts: Vec<Citation>,
    /// Newest first.
    pub mentions: Vec<Line>,
    pub tasks: Vec<Task>,
}

impl Profile {
    /// `tasks` are all the open ones.
    pub fn of(name: &str, pages: &[Page], index: &Index, mut tasks: Vec<Task>) -> Result<Self> {
        let page = page_named(pages, name);
        let unknown =
            || Entity { name: name.trim().to_owned(), kind: EntityType::Concept, path: None, aliases: Vec::new() };
        let entity = page.map_or_else(unknown, Entity::of);
        let facts = page.map(|page| page.standing_facts(&SourceLines::in_index(index))).transpose()?;
        let facts = facts.iter().flatten().map(StandingFact::citation).collect();
        let names: BTreeSet<String> = page.map_or_else(|| [fold(&entity.name)].into(), |page| page.names().collect());
        let mentions = recent_mentions(index, &names)?;
        if page.is_none() && mentions.is_empty() {
            let hint =
                nearest_hint(name, pages.iter().flat_map(Page::spellings), "`memsleep entity add NAME` makes a page.");
            return Err(refused(format!("no page or line has the name `{name}`"), hint));
        }
        let is_its_own = |task: &Task| {
            let text = fold(&format!("{} {} {}", task.words, task.citation.text, task.heading));
            names.iter().any(|name| find_word(&text, name).is_some())
                || entity.path.as_ref() == Some(&task.citation.path)
        };
        tasks.retain(is_its_own);
        Ok(Self { mentions, entity, facts, tasks })
    }
}

/// The latest lines outside the entity pages that name an entity, each wording once.
fn recent_mentions(index: &Index, names: &BTreeSet<String>) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for name in names {
        lines.extend(lines_naming(index, name)?);
    }
    lines.sort_by_key(|line| Reverse((line.date, line.id)));
    let mut wordings = BTreeSet::new();
    lines.retain(|line| !line.place.is_derived() && wordings.insert(line.plain.clone()));
    lines.truncate(RECENT_MENTIONS);
    Ok(lines)
}
