//! `entity get`: all that memory has on one entity, whether or not it has a page.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::entities::{Page, page_named};
use super::roster::{Entity, Roster};
use super::tasks::Task;
use crate::base::{nearest_hint, refused};
use crate::recall::lines_naming;
use crate::store::index::{Index, Line};
use crate::text::fold;
use crate::workspace::{Citation, Fragment};

const RECENT_MENTIONS: usize = 10;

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
        let (entity, facts) = match page_named(pages, name) {
            Some(page) => (Entity::of_page(page), page.facts().map(Fragment::citation).collect()),
            None => (Entity::without_a_page(name.trim()), Vec::new()),
        };
        let mentions = recent_mentions(index, &entity)?;
        if entity.path.is_none() && mentions.is_empty() {
            let hint = nearest_hint(name, Roster::of(pages).all_names(), "`memsleep entity add NAME` makes a page.");
            return Err(refused(format!("no page or line has the name `{name}`"), hint));
        }
        let is_its_own = |task: &Task| {
            entity.is_named_in(&fold(&format!("{} {}", task.citation.text, task.heading)))
                || entity.path.as_ref() == Some(&task.citation.path)
        };
        tasks.retain(is_its_own);
        Ok(Self { mentions, entity, facts, tasks })
    }
}

/// The latest lines outside the entity pages that name an entity, each wording once.
fn recent_mentions(index: &Index, entity: &Entity) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for name in entity.names().collect::<BTreeSet<String>>() {
        lines.extend(lines_naming(index, &name)?);
    }
    lines.sort_by_key(|line| Reverse((line.date, line.id)));
    let mut wordings = BTreeSet::new();
    lines.retain(|line| !line.place.is_derived() && wordings.insert(line.plain.clone()));
    lines.truncate(RECENT_MENTIONS);
    Ok(lines)
}
