//! Reads a strong model's answer, and checks each finding against the lines that it cites.

use std::collections::HashSet;

use serde_json::Value;

use super::batch::Batch;
use super::mending;
use super::sheet::source_of;
use crate::ask::{Answer, faithful, grounded, positions};
use crate::claims::Statement;
use crate::ids::FragmentId;
use crate::judge::memory::Memory;
use crate::judge::order::Order;
use crate::judge::pair::Pair;
use crate::judge::verdict::{Conflict, Mending, NotedRelation, Promotion, Reading, Reason, Verdicts};
use crate::judge::{lessons, rules};
use crate::layout::Role;
use crate::markdown;
use crate::secrets;
use crate::store::Relation;
use crate::suggestions::{BY_MODEL, Risk};
use crate::text::terms::find_word;
use crate::text::{Cue, fold, one_line};

/// The trust in a model's finding, for sorting it among others. Its promotions come best first, and lose a step each.
const SCORE: f32 = 0.9;
const SCORE_STEP: f32 = 0.02;
const MAX_RELATION_CHARS: usize = 60;

pub fn verdicts_in<'s>(memory: &Memory<'s>, batch: &Batch<'_, 's>, answer: &Answer) -> Verdicts<'s> {
    let conflicts = answer.list("contradictions", |item| conflicts_in(memory, batch, item));
    let promotions = answer.list("promotions", |item| new_promotions_in(memory, batch, item));
    let ranked =
        |(rank, promotion): (usize, Promotion<'s>)| Promotion { score: SCORE - SCORE_STEP * rank as f32, ..promotion };
    let reading = reading_of(batch, answer);
    Verdicts {
        conflicts: conflicts.into_iter().flatten().collect(),
        promotions: promotions.into_iter().flatten().enumerate().map(ranked).collect(),
        relations: answer.list("relations", |item| relation_in(batch, item)),
        entries: batch.judged.entries.len(),
        notes: batch.judged.notes.len(),
        reading: Some(reading),
        question: None,
    }
}

/// The lines in which the model found nothing. One that it named is left out, even if that finding was dropped.
fn reading_of<'s>(batch: &Batch<'_, 's>, answer: &Answer) -> Reading<'s> {
    let untrue = answer.items("contradictions").iter().filter_map(|item| batch.entry(&item["memory"]));
    let cited = answer.items("promotions").iter().filter_map(|item| item["notes"].as_array()).flatten();
    let named: HashSet<FragmentId> =
        untrue.chain(cited.filter_map(|id| batch.note(id))).map(|line| line.fragment.id).collect();
    let unnamed = |line: &&'s Statement<'s>| Some(line.fragment).filter(|line| !named.contains(&line.id));
    Reading {
        entries: batch.entries.values().filter_map(unnamed).collect(),
        evidence: batch.judged.entries.iter().chain(batch.judged.notes).filter_map(unnamed).collect(),
    }
}

/// Whether a rule that some lines give has become a ban.
fn is_reversed(text: &str, notes: &[&Statement]) -> bool {
    let opens_with_denial = Cue::Negation.opens(&fold(text));
    let only_orders = |note: &&Statement| note.cues.has(Cue::Rule) && !note.cues.has(Cue::Negation);
    opens_with_denial && notes.iter().all(only_orders)
}

fn sources_of<'s>(lines: impl IntoIterator<Item = &'s Statement<'s>>) -> Vec<String> {
    lines.into_iter().map(source_of).collect()
}

/// How a model would have an entry read.
enum Wording {
    Span {
        old: String,
        new: String,
    },
    /// All of the entry, as a user's own prompt may ask for in `replacement`.
    Whole(String),
}

/// What the model says about a contradiction, besides which lines it is between.
struct Opinion {
    reason: Option<String>,
    wording: Option<Wording>,
    is_explicit: bool,
    is_high_risk: bool,
}

impl Opinion {
    /// A field may be left empty. One that goes beyond the `cited` lines is left out, and one with a name or a number
    /// that the model was never `shown` spoils the finding.
    fn read(item: &Value, cited: &[String], shown: impl Fn() -> Vec<String>) -> Option<Self> {
        let field = |name: &str| item[name].as_str().map(str::trim).filter(|text| !text.contains(secrets::MASK));
        let filled = |name: &str| field(name).filter(|text| !text.is_empty());
        let is_invented = |text: &str| grounded(text, cited).is_none() && grounded(text, &shown()).is_none();
        let new_words = field("new").map(without_box).filter(|words| !words.is_empty());
        if filled("reason").into_iter().chain(new_words).any(is_invented) {
            return None;
        }
        let new = field("new").filter(|_| new_words.is_none_or(|words| faithful(words, cited).is_some()));
        let wording = match (filled("old").zip(new), filled("replacement")) {
            (Some((old, new)), _) => Some(Wording::Span { old: old.to_owned(), new: one_line(new) }),
            (None, Some(whole)) => Some(Wording::Whole(faithful(whole, cited)?)),
            (None, None) => None,
        };
        Some(Self {
            reason: filled("reason").and_then(|reason| grounded(reason, cited)),
            wording,
            is_explicit: item["change"] == "explicit",
            is_high_risk: item["risk"] == "high",
        })
    }

    fn conflict<'s>(&self, pair: &Pair<'_, 's>) -> Conflict<'s> {
        let by_rule = rules::first_conflict(pair, Order::Later);
        let by_model = match &self.wording {
            Some(Wording::Span { old, new }) => mending::by_span(pair, old, new),
            Some(Wording::Whole(text)) => mending::by_rewording(pair, text),
            None => Mending::Ask,
        };
        let mut conflict = by_rule.unwrap_or_else(|| Conflict {
            entry: pair.entry,
            evidence: pair.note,
            rule: BY_MODEL,
            contested: None,
            score: SCORE,
            is_explicit: pair.note.cues.has(Cue::Change),
            risk: Risk::Low,
            reason: Reason::Differs,
            mending: Mending::Ask,
        });
        conflict.rule = BY_MODEL;
        conflict.score = SCORE;
        conflict.is_explicit |= self.is_explicit;
        if self.is_high_risk {
            conflict.risk = Risk::High;
        }
        if let Some(reason) = &self.reason {
            conflict.reason = Reason::Explained(reason.clone());
        }
        if let Mending::Replace { span, .. } = &by_model {
            conflict.contested.get_or_insert(span.clone());
        }
        if by_model != Mending::Ask {
            conflict.mending = by_model;
        }
        conflict
    }
}

/// The tick in a box is no word that a note must have.
fn without_box(text: &str) -> &str {
    markdown::checkbox(text).map_or(text, |checkbox| checkbox.words)
}

/// One conflict for each cited line that can correct the entry.
fn conflicts_in<'s>(memory: &Memory<'s>, batch: &Batch<'_, 's>, item: &Value) -> Option<Vec<Conflict<'s>>> {
    let entry = batch.entry(&item["memory"])?;
    let mut cited = positions(&item["notes"], |id| batch.line(id))?;
    let shown = || sources_of(batch.entries.values().chain(batch.notes.values()).copied());
    let opinion = Opinion::read(item, &sources_of(cited.iter().copied().chain([entry])), shown)?;
    cited.retain(|line| {
        let is_evidence = line.role == Role::Note || line.role.is_kept_memory();
        is_evidence && line.fragment.id != entry.fragment.id && memory.order(line, entry) != Order::Earlier
    });
    Some(cited.into_iter().map(|note| opinion.conflict(&Pair { entry, note, memory })).collect())
}

/// `None` for a finding that is not grounded, and an empty list for one that memory has already.
fn new_promotions_in<'s>(memory: &Memory<'s>, batch: &Batch<'_, 's>, item: &Value) -> Option<Vec<Promotion<'s>>> {
    let notes = positions(&item["notes"], |id| batch.note(id))?;
    let states_something =
        |note: &&Statement| !lessons::is_command_or_log(note.fragment) && !note.fragment.is_open_task();
    let first = notes.iter().copied().find(states_something)?;
    let promotion = Promotion {
        text: faithful(item["text"].as_str()?, &sources_of(notes.iter().copied()))
            .filter(|text| !is_reversed(text, &notes))?,
        notes: notes.iter().map(|note| note.fragment).collect(),
        theme: lessons::theme(first),
        priority: serde_json::from_value(item["priority"].clone()).unwrap_or_else(|_| lessons::priority(first)),
        score: SCORE,
        beside: batch.entry(&item["beside"]).map(|entry| entry.fragment),
    };
    let is_known = notes.iter().all(|note| lessons::is_known(memory, note));
    Some(if is_known { Vec::new() } else { vec![promotion] })
}

fn relation_in<'s>(batch: &Batch<'_, 's>, item: &Value) -> Option<NotedRelation<'s>> {
    let line = batch.line(&item["note"])?;
    let sources = sources_of([line]);
    let part = |field: &str| {
        grounded(item[field].as_str()?, &sources).filter(|part| part.chars().count() <= MAX_RELATION_CHARS)
    };
    let name = |field: &str| part(field).filter(|name| find_word(&fold(&sources.concat()), &fold(name)).is_some());
    let relation = Relation::new(name("subject")?, part("relation")?, name("object")?);
    Some(NotedRelation { note: line.fragment, relation })
}
