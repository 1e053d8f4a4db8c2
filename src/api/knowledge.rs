//! `entity`, `edges`, `graph`, `stats`, `tags` and the corrections of tasks.

use anyhow::Result;

use crate::app::App;
use crate::history::Record;
use crate::knowledge::entities::read_pages;
use crate::knowledge::graph::{Edge, all_edges, edges_at};
use crate::knowledge::stats::Stats;
use crate::knowledge::tasks::TaskCorrection;
use crate::knowledge::{Entity, Profile, Roster};
use crate::review::learning;

pub fn profile(app: &App, name: &str) -> Result<Profile> {
    let pages = read_pages(&app.workspace);
    let ranking = app.task_ranking(&pages)?;
    app.with_index(|index| Profile::of(name, &pages, index, ranking.ledger(index)?.tasks))
}

pub fn entities(app: &App) -> Vec<Entity> {
    Roster::of(&read_pages(&app.workspace)).entities
}

/// The edges at one name, or all of them.
pub fn edges(app: &App, name: Option<&str>) -> Result<Vec<Edge>> {
    let pages = read_pages(&app.workspace);
    let by_model = app.store()?.relations()?;
    app.with_index(|index| {
        let roster = Roster::of(&pages);
        let all = all_edges(index, &pages, &roster, &by_model, app.clock.today())?;
        match name {
            Some(name) => edges_at(name, &all, &roster),
            None => Ok(all),
        }
    })
}

pub fn stats(app: &App) -> Result<Stats> {
    let App { workspace, clock, config, .. } = app;
    app.with_index(|index| Stats::of(workspace, index, clock.today(), &config.expire))
}

/// There is no record for a correction that is in force already.
pub fn correct_task(app: &App, id: &str, correction: TaskCorrection) -> Result<Option<Record>> {
    let ledger = app.task_ledger()?;
    let task = ledger.find(id)?;
    let writer = app.writer()?;
    let record = correction.record(&writer, &ledger, task)?;
    if record.is_some() {
        let ranks = correction.speaks_for(task);
        learning::count_correction(&writer, &task.id, &ranks, app.config.review.learn_after, app.report_language()?)?;
    }
    Ok(record)
}
