//! `entity get`: all that memory has on one entity.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::entities::{Page, page_named};
use super::tasks::Task;
use crate::layout::{EntityType, WorkspacePath};
use crate::problem::{nearest_hint, refused};
use crate::recall::lines_naming;
use crate::store::index::{Index, Line};
use crate::text::fold;
use crate::workspace::{Citation, Fragment};

const RECENT_MENTIONS: usize = 10;

#[derive(Serialize)]
pub struct Profile {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: EntityType,
    pub path: WorkspacePath,
    pub aliases: Vec<String>,
    pub facts: Vec<Citation>,
    /// Newest first.
    pub mentions: Vec<Line>,
    pub tasks: Vec<Task>,
}

impl Profile {
    /// `tasks` are all the open ones.
    pub fn of(name: &str, pages: &[Page], index: &Index, mut tasks: Vec<Task>) -> Result<Self> {
        let Some(page) = page_named(pages, name) else {
            let known = pages.iter().flat_map(|page| page.aliases.iter().chain([&page.name])).map(String::as_str);
            let hint = nearest_hint(name, known, "`memsleep entity add NAME` makes a page.");
            return Err(refused(format!("no entity is called `{name}`"), hint));
        };
        tasks.retain(|task| page.is_named_in(&fold(&task.citation.text)) || task.citation.path == page.document.path);
        Ok(Self {
            name: page.name.clone(),
            kind: page.kind,
            path: page.document.path.clone(),
            aliases: page.aliases.clone(),
            facts: page.facts().map(Fragment::citation).collect(),
            mentions: recent_mentions(index, page)?,
            tasks,
        })
    }
}

/// The latest lines outside the entity pages that name an entity.
fn recent_mentions(index: &Index, page: &Page) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for name in page.names().collect::<BTreeSet<String>>() {
        lines.extend(lines_naming(index, &name)?);
    }
    lines.retain(|line| !line.place.is_derived());
    lines.sort_by_key(|line| Reverse((line.date, line.id)));
    lines.dedup_by_key(|line| line.id);
    lines.truncate(RECENT_MENTIONS);
    Ok(lines)
}
