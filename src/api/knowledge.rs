//! `entity`, `edges`, `graph`, `stats`, `tags` and the corrections of tasks.

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;

use super::results::Done;
use crate::app::App;
use crate::knowledge::entities::{Added, Addition, Page, add_to_page};
use crate::knowledge::graph::{Edge, all_edges, edges_at, nodes_of};
use crate::knowledge::stats::{LinesOfDay, Stats, TagCount, count_tags, lines_a_day};
use crate::knowledge::tasks::TaskCorrection;
use crate::knowledge::{Entity, Profile};
use crate::review::learning;
use crate::secrets::Masked;
use crate::store::SourceLines;

pub fn profile(app: &App, name: &str) -> Result<Profile> {
    app.with_index(|index| {
        let pages = app.pages(index)?;
        Profile::of(name, &pages, index, app.task_ranking(&pages)?.ledger(index)?.tasks)
    })
}

#[derive(Serialize)]
pub struct EntityList {
    pub entities: Vec<Entity>,
}

pub fn entities(app: &App) -> Result<EntityList> {
    app.with_index(|index| Ok(EntityList { entities: app.pages(index)?.iter().map(Entity::of).collect() }))
}

/// A page with its first facts.
pub struct Summary {
    pub entity: Entity,
    pub facts: Vec<Masked>,
    pub more_facts: usize,
}

/// By their kind, and the fullest first.
pub fn summaries(app: &App, most_facts: usize) -> Result<Vec<Summary>> {
    app.with_index(|index| {
        let sources = SourceLines::in_index(index);
        let summary_of = |page: &Page| -> Result<Summary> {
            let mut facts: Vec<Masked> = page.standing_facts(&sources)?.into_iter().map(|fact| fact.words).collect();
            let more_facts = facts.split_off(facts.len().min(most_facts)).len();
            Ok(Summary { entity: Entity::of(page), facts, more_facts })
        };
        let mut all: Vec<Summary> = app.pages(index)?.iter().map(summary_of).collect::<Result<_>>()?;
        all.sort_by_key(|page| (page.entity.kind as u8, Reverse(page.facts.len() + page.more_facts)));
        Ok(all)
    })
}

pub fn add_entity(app: &App, addition: &Addition) -> Result<Added> {
    add_to_page(&app.writer()?, addition, app.config.language)
}

#[derive(Serialize)]
pub struct Graph {
    /// Only all of the graph lists them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<String>>,
    pub edges: Vec<Edge>,
}

/// The edges at one name, or all of them.
pub fn graph(app: &App, name: Option<&str>) -> Result<Graph> {
    let pages = app.all_pages()?;
    app.with_index(|index| {
        let all = all_edges(index, &pages, app.store()?)?;
        Ok(match name {
            Some(name) => Graph { nodes: None, edges: edges_at(name, &all, &pages)? },
            None => Graph { nodes: Some(nodes_of(&all).into_iter().map(str::to_owned).collect()), edges: all },
        })
    })
}

#[derive(Serialize)]
pub struct TagList {
    pub tags: Vec<TagCount>,
}

pub fn tags(app: &App) -> Result<TagList> {
    app.with_index(|index| Ok(TagList { tags: count_tags(index, app.clock.today())? }))
}

/// The lines written on each of the last days.
pub fn trend(app: &App) -> Result<Vec<LinesOfDay>> {
    app.with_index(|index| lines_a_day(index, app.clock.today()))
}

pub fn stats(app: &App) -> Result<Stats> {
    let App { workspace, clock, config, .. } = app;
    app.with_index(|index| Stats::of(workspace, index, &app.pages(index)?, clock.today(), &config.expire))
}

pub fn correct_task(app: &App, id: &str, correction: TaskCorrection) -> Result<Done> {
    let ledger = app.task_ledger()?;
    let task = ledger.find(id)?;
    let writer = app.writer()?;
    let record = correction.record(&writer, &ledger, task)?;
    if record.is_some() {
        let ranks = correction.speaks_for(task);
        learning::count_correction(&writer, &task.id, &ranks, app.config.review.learn_after, app.report_language()?)?;
    }
    Ok(Done { operation: record })
}
