//! The entities that have a page, by their names and aliases.

use serde::Serialize;

use super::entities::Page;
use crate::base::WorkspacePath;
use crate::text::fold;
use crate::text::terms::find_word;
use crate::workspace::layout::EntityType;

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

    pub fn without_a_page(name: &str) -> Self {
        Self { name: name.to_owned(), kind: EntityType::Concept, path: None, aliases: Vec::new() }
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
    pub entities: Vec<Entity>,
}

impl Roster {
    pub fn of(pages: &[Page]) -> Self {
        Self { entities: pages.iter().map(Entity::of_page).collect() }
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
