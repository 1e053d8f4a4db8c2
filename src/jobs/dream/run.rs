//! Makes the draw. Without a strong model, that is all of a dream.

use anyhow::Result;

use super::drawing::draw_from;
use super::pool::Pool;
use crate::app::App;
use crate::jobs::plan::{Findings, Plan};
use crate::review::Phrase;

pub fn find(app: &App, seed: u64) -> Result<Findings> {
    let pool = Pool::of(app)?;
    let drawn = draw_from(&pool, app.config.dream.fragments.into(), seed);
    let summary = match drawn.len() {
        0 | 1 => Phrase::new("did-no-dream", &[]),
        count => Phrase::new("did-draw", &[&count, &pool.candidates().len(), &seed]),
    };
    let plan = Plan::Dream { fragments: drawn.into_iter().cloned().collect() };
    Ok(Findings { language: pool.language(&app.config), summary, suggestions: Vec::new(), plan })
}
