//! `entity`, `edges`, `graph`, `stats`, `tags` and the corrections of tasks.

use anyhow::Result;

use crate::history::Record;
use crate::knowledge::entities::read_pages;
use crate::knowledge::graph::{Edge, all_edges, edges_at};
use crate::knowledge::stats::Stats;
use crate::knowledge::tasks::Correction;
use crate::knowledge::{Entity, Profile, Roster};
use crate::review::learning;
use crate::site::Site;

pub fn profile(site: &Site, name: &str) -> Result<Profile> {
    let pages = read_pages(&site.workspace);
    let ranking = site.task_ranking(&pages)?;
    site.with_index(|index| Profile::of(name, &pages, index, ranking.ledger(index)?.tasks))
}

pub fn entities(site: &Site) -> Vec<Entity> {
    Roster::of(&read_pages(&site.workspace)).entities
}

/// The edges at one name, or all of them.
pub fn edges(site: &Site, name: Option<&str>) -> Result<Vec<Edge>> {
    let pages = read_pages(&site.workspace);
    let by_model = site.store()?.relations()?;
    site.with_index(|index| {
        let roster = Roster::of(&pages);
        let all = all_edges(index, &pages, &roster, &by_model, site.clock.today())?;
        match name {
            Some(name) => edges_at(name, &all, &roster),
            None => Ok(all),
        }
    })
}

pub fn stats(site: &Site) -> Result<Stats> {
    let Site { workspace, clock, config, .. } = site;
    site.with_index(|index| Stats::of(workspace, index, clock.today(), &config.expire))
}

/// There is no record for a correction that is in force already.
pub fn correct_task(site: &Site, id: &str, correction: Correction) -> Result<Option<Record>> {
    let ledger = site.task_ledger()?;
    let task = ledger.find(id)?;
    let writer = site.writer()?;
    let record = correction.record(&writer, &ledger, task)?;
    if record.is_some() {
        let ranks = correction.speaks_for(task);
        learning::count_correction(&writer, &task.id, &ranks, site.config.review.learn_after, site.report_language()?)?;
    }
    Ok(record)
}
