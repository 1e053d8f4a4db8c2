//! recall, now or as of an earlier time, and bringing the index up to date.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use crate::app::App;
use crate::base::explain;
use crate::config::Engine;
use crate::history::{Point, audit, texts, versions_at};
use crate::recall::{Hit, HitMarker, Query, Searcher, embed_missing, index_of_versions};
use crate::store::Serving;
use crate::store::index::Index;
use crate::workspace::layout::Place;

/// So many of the first hits count as served. The rest of a long list is seldom what was wanted.
const READ_HITS: usize = 3;

#[derive(Serialize)]
pub struct Recalled {
    pub engine: Engine,
    pub hits: Vec<Hit>,
}

pub fn recall(app: &App, searcher: &mut Searcher, query: &Query) -> Result<Recalled> {
    let mut found = app.with_index(|index| {
        let engine = app.prepare_search(searcher, index)?;
        Ok(Recalled { engine, hits: searcher.search(index, query, &app.hit_marker())? })
    })?;
    let current = found.hits.iter().filter(|hit| hit.superseded_by.is_none());
    app.note_served(Serving::Found, current.take(READ_HITS).map(|hit| &*hit.line.plain));
    if let Some(other) = &app.companion {
        let theirs = recall(other, &mut Searcher::default(), query)?.hits;
        // The scores of two indexes do not compare, so their hits take turns.
        let ranked = found
            .hits
            .into_iter()
            .enumerate()
            .chain(theirs.into_iter().map(|hit| as_seen_from_outside(hit, other)).enumerate());
        let mut ranked: Vec<(usize, Hit)> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        found.hits = ranked.into_iter().map(|(_, hit)| hit).take(query.limit).collect();
    }
    Ok(found)
}

pub fn as_seen_from_outside(mut hit: Hit, app: &App) -> Hit {
    hit.line.citation.path = app.workspace.root.join(&*hit.line.citation.path).to_string_lossy().into_owned().into();
    hit
}

/// Memory as it was at some moment, for searching by words.
pub struct Past {
    index: Index,
    day: Date,
    /// The day of the first record, if that stands in for an earlier moment.
    pub history_begins: Option<Date>,
}

impl Past {
    pub fn at(app: &App, when: &str) -> Result<Self> {
        app.record_outside_edits();
        let App { workspace, clock, .. } = app;
        let store = app.store()?;
        let point = Point::parse(when, clock);
        let (record, is_too_early) = match point.record(store, clock) {
            Err(error) if matches!(point, Point::Time(_)) => {
                app.warnings.add(format!("{error}, so this searches that record, without the notes of later days"));
                (audit::first(store)?.ok_or(error)?, true)
            }
            record => (record?, false),
        };
        let day = clock.day_of(if let Point::Time(time) = point { time } else { record.at });
        let mut versions = versions_at(store, &record)?;
        versions.retain(|path, _| {
            let place = workspace.place_of(path);
            place != Place::Retired && place.day() <= Some(day)
        });
        let index =
            app.with_index(|present| index_of_versions(present, workspace, &versions, |hash| texts::get(store, hash)))?;
        Ok(Self { index, day, history_begins: is_too_early.then(|| clock.day_of(record.at)) })
    }

    pub fn recall(&self, query: &Query) -> Result<Recalled> {
        let marker = HitMarker { today: self.day, history: None, outdated: Vec::new() };
        let mut hits = Searcher::default().search(&self.index, query, &marker)?;
        hits.retain(|hit| self.history_begins.is_none() || hit.line.date <= Some(self.day));
        Ok(Recalled { engine: Engine::Rules, hits })
    }
}

#[derive(Serialize)]
pub struct Indexed {
    pub engine: Engine,
    pub files: u32,
    pub lines: u32,
    /// How many lines this run embedded.
    pub embedded: usize,
}

pub fn update_index(app: &App) -> Result<Indexed> {
    app.check_writable()?;
    let is_new = !Index::exists_in(&app.workspace.state_dir);
    app.with_index(|index| {
        if !is_new {
            index.check()?;
        }
        let size = index.size()?;
        let by_words = Indexed { engine: Engine::Rules, files: size.files, lines: size.lines, embedded: 0 };
        if app.wants_vectors() {
            match embed_missing(index, &app.model_supply()) {
                Ok(embedded) => return Ok(Indexed { engine: Engine::Local, embedded, ..by_words }),
                Err(error) => app.warnings.add(format!("indexed by words only: {}", explain(&error))),
            }
        }
        Ok(by_words)
    })
}
