//! The question to a strong model on links between the drawn lines.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde_json::Value;

use super::background::MAX_CHARS;
use super::insight::Insight;
use super::pool::{Pool, day_of};
use crate::config::Config;
use crate::llm::{Answer, Material, Question, grounded, position, positions, prompts};
use crate::review::Phrase;
use crate::secrets::{self, Masked};
use crate::store::index::Line;
use crate::text::{Language, one_line};

const MAX_DRAWN_CHARS: usize = 1000;
const STRENGTH: f32 = 0.9;

pub struct Dream<'p> {
    pub pool: &'p Pool,
    pub drawn: &'p [&'p Line],
    pub background: &'p [&'p Line],
    /// The latest insights, so that none is offered twice.
    pub offered: Vec<Masked>,
    pub today: Date,
    pub language: Language,
}

impl Dream<'_> {
    pub fn question(self, config: &Config) -> Result<Question> {
        let fragments = self.drawn.iter().map(|line| with_neighbours(self.pool, line));
        let material = Material::named([
            ("background", by_place(self.background)),
            ("fragments", Material::numbered('f', fragments.enumerate())),
            ("offered", Material::List(self.offered)),
            ("today", Material::Text(secrets::mask(&self.today.to_string()))),
            ("language", Material::Language(self.language)),
            ("most", Material::Number(config.dream.insights)),
        ]);
        Question::new(&prompts::DREAM, &material, self.drawn.len(), &config.llm)
    }
}

/// The lines of a question by their positions, with `None` for one that has gone since it was put.
pub struct Shown<'p> {
    pub drawn: Vec<Option<&'p Line>>,
    pub background: Vec<Option<&'p Line>>,
}

impl<'p> Shown<'p> {
    pub fn insights_in(&self, answer: &Answer, pool: &Pool) -> Vec<Insight<'p>> {
        answer.list("insights", |item| self.insight(item, pool))
    }

    fn insight(&self, item: &Value, pool: &Pool) -> Option<Insight<'p>> {
        let lines = positions(&item["fragments"], |id| self.line(id))?;
        let is_drawn = |line: &&Line| self.drawn.iter().flatten().any(|drawn| drawn.id == line.id);
        if lines.len() < 2 || !lines.iter().any(is_drawn) {
            return None;
        }
        let sources: Vec<String> = lines.iter().map(|line| with_neighbours(pool, line).to_string()).collect();
        let mut sentence = grounded(item["text"].as_str()?, &sources)?;
        if let Some(action) = item["action"].as_str().filter(|action| !action.trim().is_empty()) {
            sentence = format!("{sentence} {}", grounded(action, &sources)?);
        }
        // It would go into memory with a mask in it.
        let is_clean = !secrets::has_secret(&sentence);
        is_clean.then(|| Insight { lines, sentence: Phrase::new("why-said", &[&sentence]), strength: STRENGTH })
    }

    fn line(&self, id: &Value) -> Option<&'p Line> {
        match position(id, 'f') {
            Some(at) => *self.drawn.get(at)?,
            None => *self.background.get(position(id, 'b')?)?,
        }
    }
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
