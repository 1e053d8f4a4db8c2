//! `entity add`: makes a page, or adds facts and aliases to one.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::page::{Page, page_named, sourced};
use super::standing::all_pages;
use crate::base::{WorkspacePath, refused, usage};
use crate::history::archive::Occasion;
use crate::history::{History, Operation, Record, Writer};
use crate::review::edits::Draft;
use crate::review::{EntryRef, Step};
use crate::store::{OperationKind, Store};
use crate::text::{Language, fold, one_line};
use crate::workspace::layout::{EntityType, Layout};
use crate::workspace::{Workspace, markdown};

const SOURCE: &str = "entity add";

pub struct Addition<'a> {
    pub name: &'a str,
    pub kind: EntityType,
    pub aliases: &'a [String],
    /// Each `key=value`.
    pub facts: &'a [String],
}

#[derive(Serialize)]
pub struct Added {
    pub path: WorkspacePath,
    /// There is none if nothing was new.
    pub operation: Option<Record>,
}

pub fn add_to_page(writer: &Writer, addition: &Addition, configured_language: Option<Language>) -> Result<Added> {
    let History { workspace, store, clock, .. } = writer.history;
    let name = one_line(addition.name);
    let pages = all_pages(workspace, store)?;
    let page = page_for(workspace.layout, &pages, &name, addition.kind)?;
    let path = page.document.path.clone();
    let language = configured_language.map_or_else(|| language_of_pages(workspace, store, addition), Ok)?;
    let mut steps = Vec::new();
    for fact in addition.facts {
        steps.extend(step_for_fact(&page, fact, clock.today(), language)?);
    }
    for alias in addition.aliases.iter().map(|alias| one_line(alias)).filter(|alias| !alias.is_empty()) {
        match page_named(&pages, &alias) {
            None => steps.push(page.add_alias(&alias, language)),
            Some(same) if same.document.path == path => {}
            Some(other) => {
                let hint = "Choose another alias. reflect offers to merge pages that are one thing.";
                return Err(refused(format!("`{alias}` already names {}", other.document.path), hint));
            }
        }
    }
    if steps.is_empty() && page.document.exists {
        return Ok(Added { path, operation: None });
    }
    steps.insert(0, Step::Start { path: path.clone(), title: markdown::escape(&name) });
    steps.extend(page.links(workspace.layout, &pages, &addition.facts.join("\n"), language));
    let record = writer.commit(|id| {
        let occasion = Occasion { date: clock.today(), reason: SOURCE.to_owned(), operation: id.clone() };
        Ok(Operation::new(OperationKind::Entity, format!("wrote {path}"), Draft::edits(workspace, &steps, occasion)?))
    })?;
    Ok(Added { path, operation: Some(record) })
}

/// The page that has a name, or else a blank one.
fn page_for(layout: &dyn Layout, pages: &[Page], name: &str, kind: EntityType) -> Result<Page> {
    let page = page_named(pages, name).cloned().unwrap_or_else(|| Page::blank(layout, name, kind));
    if !page.document.exists && !page.has_a_fit_name() {
        let hint = "Give a name with a letter or digit, no secret, and at most 120 bytes, other than index or readme.";
        return Err(usage("that name cannot be a page's", hint));
    }
    Ok(page)
}

/// The language of the index page, else that of the reports, else that of the addition.
fn language_of_pages(workspace: &Workspace, store: &Store, addition: &Addition) -> Result<Language> {
    if let Ok(index) = workspace.document(&workspace.layout.entity_index())
        && let Some(title) = index.fragments.first()
    {
        return Ok(Language::of([title.plain.as_str()]));
    }
    let typed = addition.facts.iter().map(String::as_str).chain([addition.name]);
    Ok(store.report_language()?.unwrap_or_else(|| Language::of(typed)))
}

/// There is none for a fact that the page has already. A key that it has gets the new value.
fn step_for_fact(page: &Page, fact: &str, today: Date, language: Language) -> Result<Option<Step>> {
    let (key, value) = fact.split_once(['=', '＝']).unwrap_or_default();
    let key = one_line(key);
    let value = one_line(value);
    if key.is_empty() || value.is_empty() {
        return Err(usage("a fact is not in the form key=value", "Write it like --facts role=designer."));
    }
    let text = sourced(&format!("{key}: {value}"), today, SOURCE);
    let label = fold(&format!("{key}: "));
    Ok(match page.facts().find(|known| fold(&known.plain).starts_with(&label)) {
        Some(known) if markdown::without_source(&known.text) == markdown::without_source(&text) => None,
        Some(known) => Some(Step::Rewrite { entry: EntryRef::of(known), text, date: None }),
        None => Some(page.add("section-fact", text, language)),
    })
}
