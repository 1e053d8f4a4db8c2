//! Gathers the edges from the lines of the index.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::edge::{Edge, LINKS_TO};
use crate::base::{WordingKey, nearest_hint, refused};
use crate::knowledge::entities::{Page, page_named};
use crate::recall::lines_that_may_relate;
use crate::store::index::{Index, Line};
use crate::store::{Relation, Relations, Store};
use crate::text::{fold, reading_length};
use crate::workspace::layout::{Layout, Place, is_markdown};
use crate::workspace::{Citation, markdown};

/// A longer value tells something, and names nothing.
const MAX_NAME_LENGTH: usize = 40;

/// Every edge once, with its newest line that nothing has overtaken. Aliases are replaced by their entity's name.
pub fn all_edges(index: &Index, pages: &[Page], store: &Store) -> Result<Vec<Edge>> {
    let by_model = &store.relations()?;
    let usual_name = |name: String| page_named(pages, &name).map_or(name, |entity| entity.name.clone());
    let mut edges = Vec::new();
    let mut seen: HashSet<Relation> = HashSet::new();
    for line in candidate_lines(index, by_model)? {
        let mut found = relations_of(&line, pages, index.layout);
        if !by_model.is_empty() {
            found.extend(by_model.get(&WordingKey::of([&*line.citation.text])).into_iter().flatten().cloned());
        }
        if found.is_empty() || store.successor_of(line.key())?.is_some() {
            continue;
        }
        for Relation { subject, relation, object } in found {
            let relation = Relation::new(usual_name(subject), relation, usual_name(object));
            if fold(&relation.subject) != fold(&relation.object) && seen.insert(folded(&relation)) {
                edges.push(Edge { relation, citation: line.citation.clone() });
            }
        }
    }
    drop_needless_links(&mut edges);
    Ok(edges)
}

fn folded(relation: &Relation) -> Relation {
    Relation::new(fold(&relation.subject), fold(&relation.relation), fold(&relation.object))
}

/// Long-term memory first, and then the newest. Ten years of notes are too many to read, so the index picks them.
fn candidate_lines(index: &Index, by_model: &Relations) -> Result<Vec<Line>> {
    let subjects = by_model.values().flatten().map(|relation| relation.subject.as_str());
    let mut lines = lines_that_may_relate(index, subjects)?;
    lines.retain(|line| line.place != Place::EntityIndex);
    lines.sort_by_key(|line| Reverse((line.place.is_long_term(), line.date)));
    let mut texts = HashSet::new();
    lines.retain(|line| {
        line.place.is_long_term() || texts.insert((line.citation.text.clone(), line.labels.entity.clone()))
    });
    Ok(lines)
}

fn relations_of(line: &Line, pages: &[Page], layout: &dyn Layout) -> Vec<Relation> {
    let path = &line.citation.path;
    let own_page = pages.iter().find(|page| page.document.path == *path);
    let mut found = Vec::from_iter(own_page.and_then(|page| as_fact_of(page, line)));
    let here = own_page.map(|page| page.name.as_str()).or(line.labels.entity.as_deref()).unwrap_or(path.stem());
    found.extend(linked_names(line, pages, layout).into_iter().map(|name| Relation::new(here, LINKS_TO, name)));
    if let Some(entity) = &line.labels.entity {
        found.extend(line.labels.tags.iter().map(|tag| Relation::new(entity, "tagged", format!("#{tag}"))));
        if found.is_empty() {
            found.push(Relation::new(entity, "noted in", path.stem()));
        }
    }
    found
}

/// A short `key: value` on an entity's page.
fn as_fact_of(page: &Page, line: &Line) -> Option<Relation> {
    let (key, value) = markdown::without_source(&line.plain).split_once(": ")?;
    let is_short = reading_length(key) <= 24 && reading_length(value) <= MAX_NAME_LENGTH;
    let is_status = ["status", "状态"].contains(&fold(key).as_str());
    (is_short && !is_status && value.contains(char::is_alphabetic)).then(|| Relation::new(&page.name, key, value))
}

/// The names of the pages that a line links to.
fn linked_names(line: &Line, pages: &[Page], layout: &dyn Layout) -> Vec<String> {
    let Citation { path, text, .. } = &line.citation;
    let mut names = Vec::new();
    for target in markdown::linked_files(text).iter().filter_map(|link| path.follow(link)) {
        if is_markdown(&target) && layout.place(&target).is_page() {
            let page = pages.iter().find(|page| page.document.path == target);
            names.push(page.map_or(target.stem(), |page| &page.name).to_owned());
        }
    }
    names.extend(markdown::wiki_links(text).into_iter().map(str::to_owned));
    names
}

/// A link says less than any other edge between the same two.
fn drop_needless_links(edges: &mut Vec<Edge>) {
    let is_link = |edge: &Edge| edge.relation.relation == LINKS_TO;
    let related: HashSet<BTreeSet<String>> =
        edges.iter().filter(|edge| !is_link(edge)).map(Edge::folded_ends).collect();
    edges.retain(|edge| !is_link(edge) || !related.contains(&edge.folded_ends()));
}

/// The edges at one name or alias.
pub fn edges_at(name: &str, all: &[Edge], pages: &[Page]) -> Result<Vec<Edge>> {
    let entity = page_named(pages, name);
    let wanted = fold(entity.map_or(name.trim(), |entity| &entity.name));
    let own: Vec<Edge> = all.iter().filter(|edge| edge.ends().map(fold).contains(&wanted)).cloned().collect();
    if own.is_empty() && entity.is_none() {
        let known = all.iter().flat_map(Edge::ends).chain(pages.iter().flat_map(Page::spellings));
        let hint = nearest_hint(name, known, "`memsleep graph` shows every name.");
        return Err(refused(format!("nothing is called `{name}`"), hint));
    }
    Ok(own)
}

/// The names in some edges, each once.
pub fn nodes_of(edges: &[Edge]) -> Vec<&str> {
    let mut seen = HashSet::new();
    edges.iter().flat_map(Edge::ends).filter(|name| seen.insert(fold(name))).collect()
}
