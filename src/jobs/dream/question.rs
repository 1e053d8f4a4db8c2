//! The question to a strong model on links between the drawn lines.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::background::{MAX_CHARS, background_of};
use super::drawing::draw_from;
use super::pool::{Pool, day_of};
use crate::app::App;
use crate::config::{Answerer, Job};
use crate::jobs::placing::addition_to_core;
use crate::jobs::plan::Options;
use crate::llm::{Id, Ids, List, Material, Maybe, Question, QuestionKind, Queue, Taken, grounded};
use crate::review::{Evidence, Phrase, Suggestion, SuggestionKind};
use crate::secrets::{self, Masked};
use crate::store::index::Line;
use crate::store::{ReadTask, Source};
use crate::text::{Language, key_of, one_line, phrase, short_id};
use crate::workspace::{Citation, markdown};

const MAX_DRAWN_CHARS: usize = 1000;
/// The share of a question that the background may take, in percent. The rest is for the drawn lines.
const BACKGROUND: usize = 65;
/// The model is told of this many earlier insights, so that it offers none twice.
const MAX_OFFERED: usize = 10;
const SCORE: f32 = 0.9;

#[derive(Serialize, Deserialize)]
pub struct AskedDraw {
    drawn: Vec<Citation>,
    background: Vec<Citation>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DreamReply {
    #[schemars(length(max = 3))]
    insights: List<Insight>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Insight {
    fragments: Ids,
    text: Maybe<String>,
    action: Option<String>,
}

pub fn ask_about_a_draw(queue: &mut Queue, Options { seed, .. }: Options) -> Result<Option<Phrase>> {
    let App { config, clock, .. } = queue.app;
    let pool = Pool::of(queue.app)?;
    let drawn = draw_from(&pool, config.dream.fragments.into(), seed);
    if drawn.len() < 2 {
        return Ok(None);
    }
    let background = background_of(&drawn, &pool, config.llm.batch_tokens as usize * BACKGROUND / 100);
    let language = pool.language(config);
    let material = Material::named([
        ("background", by_place(&background)),
        ("fragments", Material::numbered('f', drawn.iter().map(|line| with_neighbours(&pool, line)).enumerate())),
        ("offered", Material::List(offered_insights(queue.app, language)?)),
        ("today", Material::day(clock.today())),
        ("language", Material::Language(language)),
        ("most", Material::Number(config.dream.insights)),
    ]);
    let cited = |lines: &[&Line]| lines.iter().map(|line| line.citation.clone()).collect();
    let asked = AskedDraw { drawn: cited(&drawn), background: cited(&background) };
    let taken = queue.put(&asked, &Question::of::<AskedDraw>(&material, drawn.len(), &config.llm)?)?;
    Ok(Some(Phrase::new(
        "did-dream",
        &[&drawn.len(), &pool.candidates().len(), &seed, &taken.unwrap_or_default().found],
    )))
}

impl QuestionKind for AskedDraw {
    const NAME: &str = "dream";
    const PROMPT: &str = include_str!("../../../prompts/dream.md");
    const JOB: Job = Job::Dream;
    type Reply = DreamReply;

    fn take(self, reply: DreamReply, app: &App, _: Answerer) -> Result<Taken> {
        let pool = Pool::of(app)?;
        let mut dropped = 0;
        let mut insights = reply.insights.checked(&mut dropped, |insight| self.checked(insight, &pool, app));
        insights.truncate(app.config.dream.insights.into());
        let found = insights.len();
        let (insights, steps): (Vec<Suggestion>, Vec<Option<ReadTask>>) = insights.into_iter().unzip();
        steps.iter().flatten().try_for_each(|step| app.store()?.save_read_task(step))?;
        app.change_suggestions(|suggestions| suggestions.add_all(Job::Dream, insights))?;
        let lines = self.drawn.iter().filter_map(|cited| pool.find(cited)).cloned().collect();
        Ok(Taken { found, dropped, lines, summary: None })
    }
}

impl AskedDraw {
    /// The suggestion to keep an insight, and its step as a task, if it links a drawn line to another and says no more than
    /// its lines do.
    fn checked(&self, insight: &Insight, pool: &Pool, app: &App) -> Option<(Suggestion, Option<ReadTask>)> {
        let cited =
            |id: &Id| id.position('f').map_or_else(|| self.background.get(id.position('b')?), |at| self.drawn.get(at));
        let lines = insight.fragments.found(|id| pool.find(cited(id)?))?;
        if lines.len() < 2 || insight.fragments.iter().all(|id| id.position('f').is_none()) {
            return None;
        }
        let sources: Vec<String> = lines.iter().map(|line| with_neighbours(pool, line).to_string()).collect();
        let mut sentence = grounded(insight.text.text(), &sources)?;
        let mut step = None;
        if let Some(action) = insight.action.as_deref().filter(|action| !action.trim().is_empty()) {
            let action = grounded(action, &sources)?;
            sentence = format!("{sentence} {action}");
            step = Some(task_of(action, &lines, app.clock.today()));
        }
        // It would go into memory with a mask in it.
        (!secrets::has_secret(&sentence))
            .then(|| (suggestion_of(&sentence, &lines, pool.language(&app.config), app), step))
    }
}

fn suggestion_of(sentence: &str, lines: &[&Line], language: Language, app: &App) -> Suggestion {
    let reason = Phrase::new("why-said", &[&sentence]);
    let entry = format!("{} ({})", reason.worded(language, markdown::escape), app.clock.today());
    let step = addition_to_core(&app.workspace, vec![phrase(language, "section-insight", &[])], entry);
    let key = key_of(lines.iter().map(|line| &*line.plain).collect::<BTreeSet<&str>>());
    let as_evidence = |line: &&Line| Evidence {
        citation: line.citation.clone(),
        date: line.date,
        is_explicit: false,
        may_be_older: false,
        may_be_passed_on: false,
        is_outside: line.outside,
    };
    Suggestion {
        evidence: lines.iter().map(as_evidence).collect(),
        score: SCORE,
        ..Suggestion::new(Job::Dream, SuggestionKind::Insight, key, reason, vec![step])
    }
}

fn task_of(action: String, lines: &[&Line], today: Date) -> ReadTask {
    ReadTask {
        id: short_id(key_of(["dream", &action]), 8).into(),
        words: Some(action),
        sources: lines.iter().map(|line| Source::of(line, today)).collect(),
        closing: None,
        is_dreamt: true,
    }
}

fn offered_insights(app: &App, language: Language) -> Result<Vec<Masked>> {
    let earlier = app.current_suggestions()?;
    let insights = earlier.latest(MAX_OFFERED, |item| item.kind == SuggestionKind::Insight);
    Ok(insights.iter().map(|item| secrets::mask(&item.reason.as_text(language))).collect())
}

fn by_place(lines: &[&Line]) -> Material {
    let mut passages: Vec<(Masked, Vec<(usize, Masked)>)> = Vec::new();
    let mut passage_at: BTreeMap<String, usize> = BTreeMap::new();
    for (at, line) in lines.iter().enumerate() {
        let place = place_of(line);
        let passage = *passage_at.entry(place.to_string()).or_insert(passages.len());
        if passage == passages.len() {
            passages.push((place, Vec::new()));
        }
        let (_, texts) = &mut passages[passage];
        texts.push((at, line.plain.shortened(MAX_CHARS).reduced(one_line)));
    }
    Material::Group(passages.into_iter().map(|(place, texts)| (place, Material::numbered('b', texts))).collect())
}

fn place_of(line: &Line) -> Masked {
    let stem = line.citation.path.stem();
    let day = day_of(line).map(|day| day.to_string()).filter(|day| !stem.contains(day));
    let mut place = vec![secrets::mask(stem)];
    place.extend(day.map(|day| secrets::mask(&day)));
    place.extend(Some(line.heading.clone()).filter(|heading| !heading.is_empty()));
    Masked::join(&place, " › ").reduced(one_line)
}

fn with_neighbours(pool: &Pool, line: &Line) -> Masked {
    let own = Masked::join(&[place_of(line), line.plain.shortened(MAX_DRAWN_CHARS)], ": ");
    let around: Vec<Masked> = pool.around(line).iter().map(|near| near.plain.shortened(MAX_CHARS)).collect();
    let whole =
        if around.is_empty() { own } else { Masked::join(&[own, Masked::join(&around, " / ")], " Around it: ") };
    whole.reduced(one_line)
}
