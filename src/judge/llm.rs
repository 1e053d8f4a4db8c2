//! The llm engine: a chat model reads the notes beside the entries that are nearest to them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};

use super::grounding::{faithful, grounded, items, position, positions};
use super::pair::{Order, Pair};
use super::{
    Conflict, Fingerprint, Judge, Memory, Mending, Promotion, Reason, Relation, Risk, Verdicts, edit, lessons, rules,
};
use crate::claims::Statement;
use crate::config::{Engine, Llm};
use crate::models::{Chat, estimate_tokens, prompts};
use crate::text::{Cue, fold, shorten, terms::find_word};
use crate::workspace::tags::Priority;
use crate::workspace::{Role, inline, secrets};

const ENTRIES_PER_NOTE: usize = 4;
const MAX_LINE_CHARS: usize = 500;
/// The trust in a model's finding, for sorting it among others.
const SCORE: f32 = 0.8;

pub struct ModelJudge<'c, 'a> {
    chat: &'c mut Chat<'a>,
    batch_tokens: usize,
    fingerprint: Fingerprint,
    has_asked: bool,
}

impl<'c, 'a> ModelJudge<'c, 'a> {
    pub fn new(chat: &'c mut Chat<'a>, config: &Llm) -> Result<Self> {
        let prompt = prompts::REFLECT.text(config)?;
        let fingerprint = Fingerprint::of([config.model.as_deref().unwrap_or_default(), &prompt]);
        Ok(Self { chat, batch_tokens: config.batch_tokens.into(), fingerprint, has_asked: false })
    }
}

impl Judge for ModelJudge<'_, '_> {
    fn engine(&self) -> Engine {
        Engine::Llm
    }

    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    fn judge<'s>(&mut self, memory: &Memory<'s>, notes: &[&'s Statement<'s>]) -> Result<Verdicts<'s>> {
        let batch = Batch::first_of(memory, notes, self.batch_tokens);
        // The model sees a heading as the place of the lines under it.
        if batch.notes.is_empty() {
            return Ok(Verdicts { judged: batch.covered, ..Verdicts::default() });
        }
        if self.has_asked && !self.chat.has_budget() {
            return Ok(Verdicts::default());
        }
        self.has_asked = true;
        let answer = self.chat.ask(&prompts::REFLECT, &batch.question(), batch.notes.len())?;
        let mut verdicts = Verdicts { judged: batch.covered, ..Verdicts::default() };
        let mut count = |is_kept: bool| self.chat.usage.dropped += u32::from(!is_kept);
        for item in items(&answer, "contradictions") {
            count(batch.conflicts(item).map(|found| verdicts.conflicts.extend(found)).is_some());
        }
        for item in items(&answer, "promotions") {
            count(batch.promotion(item).map(|found| verdicts.promotions.extend(found)).is_some());
        }
        for item in items(&answer, "relations") {
            count(batch.relation(item).map(|found| verdicts.relations.push(found)).is_some());
        }
        Ok(verdicts)
    }
}

/// Some notes, and the entries that are sent with them.
struct Batch<'m, 's> {
    memory: &'m Memory<'s>,
    notes: Vec<&'s Statement<'s>>,
    /// Positions in `memory.entries`.
    entries: BTreeSet<usize>,
    /// How many statements it deals with, headings included.
    covered: usize,
}

/// A line as it is sent: masked, and a row with its column names.
fn shown(statement: &Statement) -> String {
    let fragment = statement.fragment;
    let text = inline::plain(&fragment.citation().text);
    shorten(
        &fragment.columns.as_ref().map_or(text.clone(), |columns| format!("({}) {text}", columns.join(" | "))),
        MAX_LINE_CHARS,
    )
}

fn cost(statement: &Statement) -> usize {
    estimate_tokens(&shown(statement)) + 4
}

/// Lines by id, grouped under where they stand.
fn grouped<'s>(prefix: char, lines: impl Iterator<Item = (usize, &'s Statement<'s>)>) -> Value {
    let mut groups: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
    for (at, line) in lines {
        let place = format!("{} {}", line.fragment.path.stem(), line.fragment.context());
        groups.entry(place.trim().to_owned()).or_default().insert(format!("{prefix}{}", at + 1), shown(line));
    }
    json!(groups)
}

fn sources<'s>(cited: impl Iterator<Item = &'s Statement<'s>>) -> Vec<String> {
    cited.map(|line| format!("{} {} {}", line.fragment.path.stem(), line.fragment.context(), shown(line))).collect()
}

impl<'m, 's> Batch<'m, 's> {
    /// As many of the notes as fit a budget of tokens, and at least one.
    fn first_of(memory: &'m Memory<'s>, notes: &[&'s Statement<'s>], budget: usize) -> Self {
        let mut batch = Self { memory, notes: Vec::new(), entries: BTreeSet::new(), covered: 0 };
        let mut spent = 0;
        for note in notes {
            if note.fragment.is_prose() {
                let mut near = memory.nearest(note, ENTRIES_PER_NOTE);
                near.retain(|entry| !batch.entries.contains(entry));
                let added = cost(note) + near.iter().map(|entry| cost(memory.entries[*entry])).sum::<usize>();
                if spent + added > budget && !batch.notes.is_empty() {
                    break;
                }
                spent += added;
                batch.notes.push(note);
                batch.entries.extend(near);
            }
            batch.covered += 1;
        }
        // Words miss a paraphrase or another language, so the room that is left goes to further entries, rules first.
        let mut rest: Vec<usize> =
            (0..memory.entries.len()).filter(|entry| !memory.entries[*entry].is_record).collect();
        rest.sort_by_key(|at| {
            (memory.entries[*at].role != Role::Core, memory.entries[*at].fragment.priority != Some(Priority::P0))
        });
        for entry in rest {
            if spent < budget && batch.entries.insert(entry) {
                spent += cost(memory.entries[entry]);
            }
        }
        batch
    }

    fn question(&self) -> Value {
        let memory = grouped('m', self.entries.iter().map(|at| (*at, self.memory.entries[*at])));
        json!({"memory": memory, "notes": grouped('n', self.notes.iter().copied().enumerate())})
    }

    fn cited(&self, ids: &Value) -> Option<Vec<&'s Statement<'s>>> {
        Some(positions(ids, 'n', |note| note < self.notes.len())?.into_iter().map(|at| self.notes[at]).collect())
    }

    fn conflicts(&self, item: &Value) -> Option<Vec<Conflict<'s>>> {
        let entry = self.memory.entries[position(&item["memory"], 'm').filter(|entry| self.entries.contains(entry))?];
        let notes = self.cited(&item["notes"])?;
        let sources = sources(notes.iter().copied().chain([entry]));
        // A field may be left empty. One that says what no cited line says spoils the finding.
        let field = |name: &str| {
            item[name].as_str().map(str::trim).filter(|text| !text.is_empty() && !text.contains(secrets::MASK))
        };
        let reason = match field("reason") {
            Some(text) => Some(Reason::Said(grounded(text, &sources)?)),
            None => None,
        };
        let replacement = match field("replacement") {
            Some(text) => Some(faithful(text, &sources)?),
            None => None,
        };
        let may_correct = |note: &&Statement| {
            let is_open_task = matches!(note.fragment.task(), Some((false, _)));
            self.memory.order(note, entry) != Order::Earlier
                && !is_open_task
                && !note.fragment.plain.ends_with(['?', '？'])
        };
        let conflict = |note: &'s Statement<'s>| {
            let pair = Pair { entry, note, memory: self.memory };
            let by_rule = rules::first_conflict(&pair, Order::Later);
            // A rule swaps a value without touching the entry's markup, which a model does not always manage.
            let by_rule = by_rule.filter(|found| found.mending != Mending::Ask || found.risk == Risk::High);
            let worded = || replacement.as_deref().map_or(Mending::Ask, |text| edit::towards(&pair, text));
            let own = by_rule.unwrap_or_else(|| Conflict {
                entry,
                evidence: note,
                rule: "model",
                contested: None,
                score: SCORE,
                is_explicit: note.cues.has(Cue::Change),
                risk: Risk::Low,
                reason: Reason::Differs,
                mending: Mending::Ask,
            });
            Conflict {
                is_explicit: own.is_explicit || item["change"] == "explicit",
                risk: if item["risk"] == "high" { Risk::High } else { own.risk },
                reason: reason.clone().unwrap_or(own.reason.clone()),
                mending: if own.mending == Mending::Ask { worded() } else { own.mending.clone() },
                ..own
            }
        };
        Some(notes.into_iter().filter(may_correct).map(conflict).collect())
    }

    /// `None` for a finding that is not grounded, and an empty list for one that memory has already.
    fn promotion(&self, item: &Value) -> Option<Vec<Promotion<'s>>> {
        let notes = self.cited(&item["notes"])?;
        let first = *notes.first().filter(|_| notes.iter().all(|note| lessons::can_stand_alone(note)))?;
        let promotion = Promotion {
            text: faithful(item["text"].as_str()?, &sources(notes.iter().copied()))?,
            notes: notes.iter().map(|note| note.fragment).collect(),
            theme: lessons::theme(first),
            priority: serde_json::from_value(item["priority"].clone()).unwrap_or_else(|_| lessons::priority(first)),
            score: SCORE,
        };
        Some(if lessons::is_known(self.memory, first) { Vec::new() } else { vec![promotion] })
    }

    fn relation(&self, item: &Value) -> Option<Relation<'s>> {
        let note = *self.notes.get(position(&item["note"], 'n')?)?;
        let sources = sources([note].into_iter());
        let part = |name: &str| grounded(item[name].as_str()?, &sources).filter(|part| part.chars().count() <= 60);
        let name = |name: &str| part(name).filter(|name| find_word(&fold(&sources[0]), &fold(name)).is_some());
        Some(Relation { note: note.fragment, parts: [name("subject")?, part("relation")?, name("object")?] })
    }
}
