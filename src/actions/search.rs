//! recall, now or as of an earlier time, and bringing the index up to date.

use anyhow::Result;
use serde::Serialize;

use crate::config::Engine;
use crate::history::{Point, audit, for_each_file_at};
use crate::layout::Place;
use crate::problem::explain;
use crate::recall::{Hit, Query, Searcher, embed_missing, new_file};
use crate::site::Site;
use crate::store::index::Index;

#[derive(Serialize)]
pub struct Found {
    pub engine: Engine,
    pub hits: Vec<Hit>,
}

pub fn recall(site: &Site, searcher: &mut Searcher, query: &Query) -> Result<Found> {
    site.with_index(|index| {
        Ok(Found { engine: site.prepare_search(searcher, index)?, hits: searcher.search(index, query)? })
    })
}

/// Memory as it was at some moment, for searching by words.
pub struct Past {
    index: Index,
}

impl Past {
    pub fn at(site: &Site, when: &str) -> Result<Self> {
        site.record_outside_edits();
        let Site { workspace, clock, .. } = site;
        let store = site.store()?;
        let point = Point::parse(when, clock);
        let record = match point.record(store, clock) {
            Err(error) if matches!(point, Point::Time(_)) => {
                site.warnings.add(format!("{error}, so this searches that record, without the notes of later days"));
                audit::first(store)?.ok_or(error)?
            }
            record => record?,
        };
        let day = clock.day_of(if let Point::Time(time) = point { time } else { record.at });
        let index = Index::in_memory(workspace.layout)?;
        index.atomically(|| {
            for_each_file_at(store, &record, |path, bytes| {
                let place = workspace.place_of(path);
                if place == Place::Retired || place.day() > Some(day) {
                    return Ok(());
                }
                index.add_file(&new_file(workspace, path, bytes), None)
            })?;
            index.finish_update(None)
        })?;
        Ok(Self { index })
    }

    pub fn recall(&self, query: &Query) -> Result<Found> {
        Ok(Found { engine: Engine::Rules, hits: Searcher::default().search(&self.index, query)? })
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

pub fn update_index(site: &Site) -> Result<Indexed> {
    site.check_writable()?;
    site.with_index(|index| {
        index.check()?;
        let size = index.size()?;
        let by_words = Indexed { engine: Engine::Rules, files: size.files, lines: size.lines, embedded: 0 };
        if site.wants_vectors() {
            match embed_missing(index, &site.model_supply()) {
                Ok(embedded) => return Ok(Indexed { engine: Engine::Local, embedded, ..by_words }),
                Err(error) => site.warnings.add(format!("indexed by words only: {}", explain(&error))),
            }
        }
        Ok(by_words)
    })
}
