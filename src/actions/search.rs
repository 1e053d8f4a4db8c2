//! recall, now or as of an earlier time, and bringing the index up to date.

use anyhow::Result;
use serde::Serialize;

use crate::config::Engine;
use crate::history::Writer;
use crate::history::back::{self, Point};
use crate::models::{self, EMBEDDER, Fetch};
use crate::recall::{self, Hit, Index, Query, Searcher};
use crate::site::Site;
use crate::workspace::Place;

#[derive(Serialize)]
pub struct Found {
    pub engine: Engine,
    pub hits: Vec<Hit>,
}

pub fn recall(site: &Site, searcher: &mut Searcher, query: &Query) -> Result<Found> {
    Index::with(site, |index| {
        Ok(Found { engine: searcher.prepare(site, index)?, hits: searcher.search(index, query)? })
    })
}

/// Memory as it was at some moment, for searching by words.
pub struct Past(Index);

impl Past {
    pub fn at(site: &Site, when: &str) -> Result<Self> {
        Writer::glance(site);
        let point = super::back::point(site, when);
        let record = match (point.record(site), &point) {
            (Err(error), Point::Time(_)) => {
                site.warn(format!("{error}, so this searches that record, without the notes of later days"));
                crate::history::audit::first(site.store()?)?.ok_or(error)?
            }
            (record, _) => record?,
        };
        let day = site.day_of(if let Point::Time(time) = point { time } else { record.at });
        let index = Index::of_files(|add| {
            back::files_at(site, &record, |path, bytes| {
                if path.place() == Place::Retired || path.place().day() > Some(day) { Ok(()) } else { add(path, bytes) }
            })
        });
        index.map(Self)
    }

    pub fn recall(&self, query: &Query) -> Result<Found> {
        Ok(Found { engine: Engine::Rules, hits: Searcher::default().search(&self.0, query)? })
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

/// Whether lines are to be embedded. The llm engine uses the embedder if it is there, and never fetches it.
pub fn wants_vectors(site: &Site) -> bool {
    match site.config.engine() {
        Engine::Rules => false,
        Engine::Local => true,
        Engine::Llm => models::ready(site, &EMBEDDER, Fetch::Never).is_ok(),
    }
}

pub fn index(site: &Site) -> Result<Indexed> {
    Index::with(site, |index| {
        index.check()?;
        let embedded = wants_vectors(site).then(|| recall::embed_missing(site, index));
        let embedded = embedded.and_then(|done| {
            done.inspect_err(|error| site.warn(format!("indexed by words only: {}", crate::problem::explain(error))))
                .ok()
        });
        let (files, lines) = index.size()?;
        Ok(Indexed {
            engine: embedded.map_or(Engine::Rules, |_| Engine::Local),
            files,
            lines,
            embedded: embedded.unwrap_or(0),
        })
    })
}
