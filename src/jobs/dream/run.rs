//! Gathers what dream draws from, and picks who looks for links.

use anyhow::Result;

use super::background::background_of;
use super::drawing::draw_from;
use super::insight::Insight;
use super::pool::Pool;
use super::question::{Dream, Shown};
use crate::app::App;
use crate::config::Engine;
use crate::jobs::plan::Plan;
use crate::llm::{Answer, StrongModel};
use crate::review::{Phrase, Suggestion, SuggestionKind};
use crate::secrets::{self, Masked};
use crate::store::index::{Index, Line};
use crate::store::{AskedDraw, Subject, WaitingQuestion};
use crate::text::Language;
use crate::workspace::Citation;

/// The share of a question that the background may take, in percent. The rest is for the drawn lines.
const BACKGROUND: usize = 65;
/// A strong model is told of this many earlier insights.
const MAX_OFFERED: usize = 10;

pub fn plan(app: &App, seed: Option<u64>, model: Option<&mut StrongModel>) -> Result<Plan> {
    let engine = app.config.engine();
    let today = app.clock.today();
    let pool = pool_of(app)?;
    let language = language_of(app, &pool);
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    let drawn = draw_from(&pool, app.config.dream.fragments.into(), seed);

    let mut insights = Vec::new();
    let mut waiting = Vec::new();
    if matches!(engine, Engine::Llm | Engine::Agent) && drawn.len() >= 2 {
        let background = background_of(&drawn, &pool, app.config.llm.batch_tokens as usize * BACKGROUND / 100);
        let offered = offered_insights(app, language)?;
        let dream = Dream { pool: &pool, drawn: &drawn, background: &background, offered, today, language };
        let question = dream.question(&app.config)?;
        if let Some(model) = model {
            let shown = Shown { drawn: all_there(&drawn), background: all_there(&background) };
            insights = model.ask(&question, |answer| shown.insights_in(answer, &pool))?;
        } else {
            let asked = AskedDraw { drawn: citations(&drawn), background: citations(&background) };
            waiting.push(WaitingQuestion::new(&question, Subject::Draw(asked), today));
        }
    }
    let findings = best_of(app, insights, language);
    let summary = match drawn.len() {
        0 | 1 => Phrase::new("did-no-dream", &[]),
        count if matches!(engine, Engine::Rules | Engine::Local) => {
            Phrase::new("did-draw", &[&count, &pool.candidates().len(), &seed])
        }
        count => Phrase::new("did-dream", &[&count, &pool.candidates().len(), &seed, &findings.len()]),
    };
    let draw = Some(drawn.into_iter().cloned().collect());
    Ok(Plan { questions: waiting, draw, ..Plan::new(engine, language, summary, findings) })
}

/// What the agent's answer on an earlier draw comes to.
pub fn plan_of_answer(app: &App, asked: &AskedDraw, answer: &Answer) -> Result<Plan> {
    let pool = pool_of(app)?;
    let language = language_of(app, &pool);
    let find_all = |cited: &[Citation]| cited.iter().map(|citation| pool.find(citation)).collect();
    let shown = Shown { drawn: find_all(&asked.drawn), background: find_all(&asked.background) };
    let findings = best_of(app, shown.insights_in(answer, &pool), language);
    let summary = Phrase::new("did-answer", &[&findings.len()]);
    let draw = shown.drawn.into_iter().flatten().cloned().collect();
    Ok(Plan { draw: Some(draw), ..Plan::new(Engine::Agent, language, summary, findings) })
}

fn all_there<'p>(lines: &[&'p Line]) -> Vec<Option<&'p Line>> {
    lines.iter().copied().map(Some).collect()
}

fn citations(lines: &[&Line]) -> Vec<Citation> {
    lines.iter().map(|line| line.citation.clone()).collect()
}

fn offered_insights(app: &App, language: Language) -> Result<Vec<Masked>> {
    let earlier = app.current_suggestions()?;
    let mut insights: Vec<&Suggestion> =
        earlier.all().filter(|item| item.kind == SuggestionKind::Insight && !item.is_forgotten).collect();
    insights.sort_by_key(|item| std::cmp::Reverse(item.opened));
    Ok(insights.into_iter().take(MAX_OFFERED).map(|item| secrets::mask(&item.reason.as_text(language))).collect())
}

fn pool_of(app: &App) -> Result<Pool> {
    let mut lines = app.with_index(Index::statements)?;
    let outside = app.outside_text()?;
    lines.iter_mut().for_each(|line| line.outside = outside.has(line));
    Ok(Pool::of(lines, &app.workspace, app.clock.today()))
}

fn language_of(app: &App, pool: &Pool) -> Language {
    app.config.language.unwrap_or_else(|| Language::of(pool.candidates().map(|candidate| &*candidate.line.plain)))
}

fn best_of(app: &App, mut insights: Vec<Insight>, language: Language) -> Vec<Suggestion> {
    insights.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    insights.truncate(app.config.dream.insights.into());
    insights.into_iter().map(|insight| insight.into_suggestion(&app.workspace, app.clock.today(), language)).collect()
}
