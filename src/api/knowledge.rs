//! `entity`, `edges`, `graph`, `stats`, `tags` and the corrections of tasks.

use anyhow::Result;
use serde::Serialize;

use super::results::Done;
use crate::app::App;
use crate::knowledge::entities::{Added, Addition, add_to_page};
use crate::knowledge::graph::{Edge, all_edges, edges_at, nodes_of};
use crate::knowledge::stats::{Stats, TagCount, count_tags};
use crate::knowledge::tasks::TaskCorrection;
use crate::knowledge::{Entity, Profile};
use crate::review::learning;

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
