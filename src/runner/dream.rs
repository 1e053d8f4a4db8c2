//! Gathers what dream draws from, and picks the engine that looks for links.

use anyhow::Result;

use crate::ask::StrongModel;
use crate::config::Engine;
use crate::jobs::Plan;
use crate::jobs::dream::{Insight, ask_for_insights, draw_from, notice_insights, pool_of};
use crate::models::Fetch;
use crate::problem::explain;
use crate::recall::{Vector, vectors_of};
use crate::site::Site;
use crate::store::index::{Index, Line};
use crate::suggestions::Phrase;
use crate::text::Language;

pub fn plan(site: &Site, seed: Option<u64>, model: Option<&mut StrongModel>) -> Result<Plan> {
    let today = site.clock.today();
    let limits = &site.config.dream;
    let pool = pool_of(site.with_index(Index::statements)?, today);
    let language = site.config.language.unwrap_or_else(|| Language::of(pool.iter().map(|line| &*line.plain)));
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    let drawn = draw_from(&pool, limits.fragments.into(), seed, today);

    let engine;
    let mut insights: Vec<Insight>;
    if let Some(model) = model {
        engine = Engine::Llm;
        insights = ask_for_insights(model, &drawn, limits.insights, language)?;
    } else {
        let vectors = embed_if_configured(site, &drawn);
        engine = if vectors.is_some() { Engine::Local } else { Engine::Rules };
        insights = notice_insights(&drawn, &vectors.unwrap_or_default(), &pool);
    }
    insights.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    insights.truncate(limits.insights.into());

    let summary = match drawn.len() {
        0 | 1 => Phrase::new("did-no-dream", &[]),
        count => Phrase::new("did-dream", &[&count, &pool.len(), &seed, &insights.len()]),
    };
    let findings =
        insights.into_iter().map(|insight| insight.into_suggestion(&site.workspace, today, language)).collect();
    Ok(Plan { draw: Some(drawn), ..Plan::new(engine, language, summary, findings) })
}

/// The vectors of some lines, if the engine is `local` and its embedder works.
fn embed_if_configured(site: &Site, lines: &[Line]) -> Option<Vec<Vector>> {
    if site.config.engine() != Engine::Local {
        return None;
    }
    let supply = site.model_supply();
    let texts: Vec<&str> = lines.iter().map(|line| &*line.plain).collect();
    let is_ready = supply.embedder_folder(Fetch::IfMissing);
    let vectors = is_ready.and_then(|_| site.with_index(|index| vectors_of(index, &supply, &texts)));
    vectors.inspect_err(|error| site.warnings.add(format!("fell back to the rules engine: {}", explain(error)))).ok()
}
