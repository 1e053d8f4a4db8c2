//! The llm engine: a strong model reads each batch, and what it finds is checked against the lines that it cites.

use anyhow::Result;
use serde_json::Value;

use super::batch::{Batch, sources_of};
use super::contract::Judge;
use super::memory::Memory;
use super::order::Order;
use super::pair::Pair;
use super::verdict::{Conflict, Mending, NotedRelation, Promotion, Reason, Verdicts};
use super::{edit, lessons, rules};
use crate::ask::{StrongModel, faithful, grounded, position, prompts};
use crate::claims::Statement;
use crate::config::{Engine, Llm};
use crate::ids::Fingerprint;
use crate::secrets;
use crate::store::Relation;
use crate::suggestions::Risk;
use crate::text::terms::find_word;
use crate::text::{Cue, fold};

/// The trust in a model's finding, for sorting it among others.
const SCORE: f32 = 0.8;
const MAX_RELATION_CHARS: usize = 60;

pub struct ModelJudge<'m> {
    model: &'m mut StrongModel,
    batch_tokens: usize,
    fingerprint: Fingerprint,
    has_asked: bool,
}

impl<'m> ModelJudge<'m> {
    pub fn new(model: &'m mut StrongModel, config: &Llm) -> Result<Self> {
        let prompt = model.instructions(&prompts::REFLECT)?;
        let fingerprint = Fingerprint::of([config.model.as_deref().unwrap_or_default(), &prompt]);
        Ok(Self { model, batch_tokens: config.batch_tokens.into(), fingerprint, has_asked: false })
    }
}

impl Judge for ModelJudge<'_> {
    fn engine(&self) -> Engine {
        Engine::Llm
    }

    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint.clone()
    }

    fn judge<'s>(&mut self, memory: &Memory<'s>, notes: &[&'s Statement<'s>]) -> Result<Verdicts<'s>> {
        let batch = Batch::first_of(memory, notes, self.batch_tokens);
        // The model sees a heading as the place of the lines under it.
        if batch.notes.is_empty() {
            return Ok(Verdicts { judged: batch.covered, ..Verdicts::default() });
        }
        if self.has_asked && !self.model.has_budget() {
            return Ok(Verdicts::default());
        }
        self.has_asked = true;
        let answer = self.model.ask(&prompts::REFLECT, &batch.material(), batch.notes.len())?;
        let conflicts = self.model.read_list(&answer, "contradictions", |item| conflicts_in(&batch, item));
        let promotions = self.model.read_list(&answer, "promotions", |item| new_promotions_in(&batch, item));
        Ok(Verdicts {
            conflicts: conflicts.into_iter().flatten().collect(),
            promotions: promotions.into_iter().flatten().collect(),
            relations: self.model.read_list(&answer, "relations", |item| relation_in(&batch, item)),
            judged: batch.covered,
        })
    }
}

/// What the model says about a contradiction, besides which lines it is between.
struct Opinion {
    reason: Option<String>,
    replacement: Option<String>,
    is_explicit: bool,
    is_high_risk: bool,
}

impl Opinion {
    /// A field may be left empty. One that says what no cited line says spoils the finding.
    fn read(item: &Value, sources: &[String]) -> Option<Self> {
        let field = |name: &str| {
            item[name].as_str().map(str::trim).filter(|text| !text.is_empty() && !text.contains(secrets::MASK))
        };
        let mut opinion = Self {
            reason: None,
            replacement: None,
            is_explicit: item["change"] == "explicit",
            is_high_risk: item["risk"] == "high",
        };
        if let Some(text) = field("reason") {
            opinion.reason = Some(grounded(text, sources)?);
        }
        if let Some(text) = field("replacement") {
            opinion.replacement = Some(faithful(text, sources)?);
        }
        Some(opinion)
    }

    fn conflict<'s>(&self, pair: &Pair<'_, 's>) -> Conflict<'s> {
        // A rule swaps a value without touching the entry's markup, which a model does not always manage.
        let by_rule = rules::first_conflict(pair, Order::Later);
        let by_rule = by_rule.filter(|found| found.mending != Mending::Ask || found.risk == Risk::High);
        let mut conflict = by_rule.unwrap_or_else(|| Conflict {
            entry: pair.entry,
            evidence: pair.note,
            rule: "model",
            contested: None,
            score: SCORE,
            is_explicit: pair.note.cues.has(Cue::Change),
            risk: Risk::Low,
            reason: Reason::Differs,
            mending: Mending::Ask,
        });
        conflict.is_explicit |= self.is_explicit;
        if self.is_high_risk {
            conflict.risk = Risk::High;
        }
        if let Some(reason) = &self.reason {
            conflict.reason = Reason::Explained(reason.clone());
        }
        if let Some(replacement) = self.replacement.as_deref().filter(|_| conflict.mending == Mending::Ask) {
            conflict.mending = edit::towards(pair, replacement);
        }
        conflict
    }
}

/// One conflict for each cited note that can correct the entry.
fn conflicts_in<'s>(batch: &Batch<'_, 's>, item: &Value) -> Option<Vec<Conflict<'s>>> {
    let memory = batch.memory;
    let entry = batch.cited_entry(&item["memory"])?;
    let mut notes = batch.cited_notes(&item["notes"])?;
    let opinion = Opinion::read(item, &sources_of(notes.iter().copied().chain([entry])))?;
    notes.retain(|note| {
        let is_question = note.fragment.plain.ends_with(['?', '？']);
        memory.order(note, entry) != Order::Earlier && !note.fragment.is_open_task() && !is_question
    });
    Some(notes.into_iter().map(|note| opinion.conflict(&Pair { entry, note, memory })).collect())
}

/// `None` for a finding that is not grounded, and an empty list for one that memory has already.
fn new_promotions_in<'s>(batch: &Batch<'_, 's>, item: &Value) -> Option<Vec<Promotion<'s>>> {
    let notes = batch.cited_notes(&item["notes"])?;
    let first = *notes.first().filter(|_| notes.iter().all(|note| lessons::can_stand_alone(note)))?;
    let promotion = Promotion {
        text: faithful(item["text"].as_str()?, &sources_of(notes.iter().copied()))?,
        notes: notes.iter().map(|note| note.fragment).collect(),
        theme: lessons::theme(first),
        priority: serde_json::from_value(item["priority"].clone()).unwrap_or_else(|_| lessons::priority(first)),
        score: SCORE,
    };
    Some(if lessons::is_known(batch.memory, first) { Vec::new() } else { vec![promotion] })
}

fn relation_in<'s>(batch: &Batch<'_, 's>, item: &Value) -> Option<NotedRelation<'s>> {
    let note = *batch.notes.get(position(&item["note"], 'n')?)?;
    let sources = sources_of([note]);
    let part = |field: &str| {
        grounded(item[field].as_str()?, &sources).filter(|part| part.chars().count() <= MAX_RELATION_CHARS)
    };
    let name = |field: &str| part(field).filter(|name| find_word(&fold(&sources.concat()), &fold(name)).is_some());
    let relation = Relation::new(name("subject")?, part("relation")?, name("object")?);
    Some(NotedRelation { note: note.fragment, relation })
}
