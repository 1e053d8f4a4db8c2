//! `entity list`: the entities that have a page, and the owner's names that have none yet.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::entities::Page;
use super::names::{Name, names_in};
use crate::layout::{EntityType, WorkspacePath};
use crate::store::index::{Index, Line};
use crate::text::terms::find_word;
use crate::text::{dates, fold};

/// Names are looked for in long-term memory and in the notes of so many days up to the latest.
const DAYS: i64 = 60;

#[derive(Clone, Serialize)]
pub struct Entity {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// There is none for a name without a page.
    pub path: Option<WorkspacePath>,
    pub aliases: Vec<String>,
}

impl Entity {
    pub fn of_page(page: &Page) -> Self {
        Self {
            name: page.name.clone(),
            kind: page.kind,
            path: Some(page.document.path.clone()),
            aliases: page.aliases.clone(),
        }
    }

    fn of_name(name: &Name) -> Self {
        Self { name: name.spelling.clone(), kind: name.kind, path: None, aliases: name.aliases.clone() }
    }

    /// Its name, its aliases and its file's name, folded.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let stem = self.path.as_ref().map(WorkspacePath::stem);
        [self.name.as_str()].into_iter().chain(stem).chain(self.aliases.iter().map(String::as_str)).map(fold)
    }

    pub fn is_named_in(&self, folded: &str) -> bool {
        self.names().any(|name| find_word(folded, &name).is_some())
    }
}

pub struct Roster {
    /// The pages first, and then the other names by their importance.
    pub entities: Vec<Entity>,
    /// The lines in which they were looked for.
    pub lines: Vec<Line>,
}

impl Roster {
    pub fn of(index: &Index, pages: &[Page], today: Date) -> Result<Self> {
        let last_day = index.last_note_up_to(today)?;
        let lines = index.prose_of_now(dates::plus(last_day, -DAYS))?;
        let mut entities: Vec<Entity> = pages.iter().map(Entity::of_page).collect();
        let has_a_page = |name: &&Name| name.forms().any(|form| pages.iter().any(|page| page.has_name(&form)));
        entities.extend(names_in(&lines, index.layout)?.iter().filter(|name| !has_a_page(name)).map(Entity::of_name));
        Ok(Self { entities, lines })
    }

    /// The entity with this name, or else with this alias.
    pub fn named(&self, typed: &str) -> Option<&Entity> {
        let typed = fold(typed.trim());
        let by_name = self.entities.iter().find(|entity| fold(&entity.name) == typed);
        by_name.or_else(|| self.entities.iter().find(|entity| entity.names().any(|name| name == typed)))
    }

    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().flat_map(|entity| entity.aliases.iter().chain([&entity.name])).map(String::as_str)
    }
}
