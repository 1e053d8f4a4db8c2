//! The llm engine: a chat model reads the notes beside the entries that the shortlist finds for them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use serde_json::{Value, json};

use super::claims::Statement;
use super::grounding::{faithful, grounded, items, position, positions};
use super::shortlist::{Corpus, Pair, best};
use super::{Conflict, Promotion, Reason, Relation, Risk, Verdicts, promotions};
use crate::models::{Chat, estimate_tokens, prompts};
use crate::site::Site;
use crate::text::{fold, shorten, terms::find_word};
use crate::workspace::{Shape, inline};

const ENTRIES_PER_CLAIM: usize = 3;
const MAX_LINE_CHARS: usize = 500;
/// The trust in a model's finding, for sorting it among others.
const SCORE: f32 = 0.8;

/// Some notes, and the entries that are sent with them.
struct Batch {
    notes: Range<usize>,
    entries: BTreeSet<usize>,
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

fn batches(corpus: &Corpus, budget: usize) -> Vec<Batch> {
    let cost = |statement: &Statement| estimate_tokens(&shown(statement)) + 4;
    let (mut batches, mut spent): (Vec<Batch>, usize) = (Vec::new(), 0);
    for (at, note) in corpus.notes.iter().enumerate() {
        let claims = note.claims.iter().filter(|_| note.can_assert());
        let near: BTreeSet<usize> =
            claims.flat_map(|claim| best(&corpus.by_words(note, claim), ENTRIES_PER_CLAIM)).collect();
        let added = |known: &BTreeSet<usize>| {
            cost(note) + near.difference(known).map(|entry| cost(&corpus.entries[*entry])).sum::<usize>()
        };
        let mut batch = batches.pop_if(|last| spent + added(&last.entries) <= budget).unwrap_or_else(|| {
            spent = 0;
            Batch { notes: at..at, entries: BTreeSet::new() }
        });
        spent += added(&batch.entries);
        batch.notes.end += 1;
        batch.entries.extend(&near);
        batches.push(batch);
    }
    // Words miss a paraphrase or another language, so the room that is left goes to further entries, rules first.
    let mut rest: Vec<usize> =
        (0..corpus.entries.len()).filter(|entry| !corpus.entries[*entry].is_snapshot()).collect();
    rest.sort_by_key(|entry| corpus.entries[*entry].fragment.priority.is_none_or(|priority| priority as u8 > 0));
    for batch in &mut batches {
        let mut spent: usize = corpus.notes[batch.notes.clone()]
            .iter()
            .chain(batch.entries.iter().map(|entry| &corpus.entries[*entry]))
            .map(cost)
            .sum();
        for entry in &rest {
            if spent < budget && batch.entries.insert(*entry) {
                spent += cost(&corpus.entries[*entry]);
            }
        }
    }
    batches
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

pub fn judge<'a>(site: &Site, corpus: &Corpus<'a, '_>, chat: &mut Chat) -> Result<Verdicts<'a>> {
    let batches = batches(corpus, site.config.llm.batch_tokens.into());
    let mut verdicts = Verdicts::default();
    for (done, batch) in batches.iter().enumerate() {
        if done > 0 && !chat.has_budget() {
            break;
        }
        (site.host.progress)("Asking the model", done as u64, batches.len() as u64);
        for (note, entry) in batch.notes.clone().flat_map(|note| batch.entries.iter().map(move |entry| (note, *entry)))
        {
            super::fitted::trace(corpus, "llm", Pair { note, entry, said: 0, held: 0 }, &[]);
        }
        let memory = grouped('m', batch.entries.iter().map(|at| (*at, &corpus.entries[*at])));
        let notes = grouped('n', batch.notes.clone().map(|at| (at, &corpus.notes[at])));
        let answer = chat.ask(&prompts::REFLECT, &json!({"memory": memory, "notes": notes}), batch.notes.len())?;
        let mut dropped = 0;
        let mut count = |is_kept: bool| dropped += u32::from(!is_kept);
        for item in items(&answer, "contradictions") {
            count(conflicts(corpus, batch, item).map(|found| verdicts.conflicts.extend(found)).is_some());
        }
        for item in items(&answer, "promotions") {
            count(promotion(corpus, batch, item).map(|found| verdicts.promotions.extend(found)).is_some());
        }
        for item in items(&answer, "relations") {
            count(relation(corpus, batch, item).map(|found| verdicts.relations.push(found)).is_some());
        }
        chat.usage.dropped += dropped;
        verdicts.judged = batch.notes.end;
    }
    (site.host.progress)("Asking the model", batches.len() as u64, batches.len() as u64);
    Ok(verdicts)
}

fn sources<'s>(cited: impl Iterator<Item = &'s Statement<'s>>) -> Vec<String> {
    cited.map(|line| format!("{} {} {}", line.fragment.path.stem(), line.fragment.context(), shown(line))).collect()
}

fn conflicts<'a>(corpus: &Corpus<'a, '_>, batch: &Batch, item: &Value) -> Option<Vec<Conflict<'a>>> {
    let entry = position(&item["memory"], 'm').filter(|entry| batch.entries.contains(entry))?;
    let notes = positions(&item["notes"], 'n', |note| batch.notes.contains(&note))?;
    let target = &corpus.entries[entry];
    let sources = sources(notes.iter().map(|note| &corpus.notes[*note]).chain([target]));
    // A field may be left empty. One that says what no cited line says spoils the finding.
    let said = |name: &str| match item[name]
        .as_str()
        .map(str::trim)
        .filter(|text| !text.is_empty() && !text.contains(crate::workspace::secrets::MASK))
    {
        Some(text) => if name == "reason" { grounded(text, &sources) } else { faithful(text, &sources) }.map(Some),
        None => Some(None),
    };
    let (reason, replacement) = (said("reason")?, said("replacement")?);
    let found = notes
        .into_iter()
        .filter(|note| corpus.may_correct(*note, entry) && corpus.notes[*note].can_assert())
        .map(|note| {
            let own = super::conflict(corpus, Pair { note, entry, said: 0, held: 0 }, SCORE);
            // Code swaps a value without touching the entry's markup, which a model does not always manage.
            let keeps_own = matches!(own.reason, Reason::Value { .. })
                || target.fragment.shape == Shape::Row
                || target.fragment.has_secret();
            let worded = replacement.as_deref().filter(|_| !keeps_own).map(|text| target.fragment.reworded(text));
            Conflict {
                is_explicit: own.is_explicit || item["change"] == "explicit",
                risk: if item["risk"] == "high" { Risk::High } else { own.risk },
                reason: reason.clone().map_or(own.reason, Reason::Said),
                replacement: worded.filter(|text| *text != target.fragment.text).or(own.replacement),
                ..own
            }
        });
    Some(found.collect())
}

/// `None` for a finding that is not grounded, and `Some(None)` for one that memory has already.
fn promotion<'a>(corpus: &Corpus<'a, '_>, batch: &Batch, item: &Value) -> Option<Option<Promotion<'a>>> {
    let notes: Vec<&Statement> = positions(&item["notes"], 'n', |note| batch.notes.contains(&note))?
        .into_iter()
        .map(|at| &corpus.notes[at])
        .collect();
    let first = *notes.first().filter(|_| notes.iter().all(|note| promotions::is_promotable(note)))?;
    let text = faithful(item["text"].as_str()?, &sources(notes.iter().copied()))?;
    let priority = serde_json::from_value(item["priority"].clone()).unwrap_or_else(|_| promotions::priority(first));
    let notes = notes.iter().map(|note| note.fragment).collect();
    Some((!promotions::is_known(corpus, first)).then(|| Promotion {
        notes,
        text,
        theme: promotions::theme(first),
        priority,
        score: SCORE,
    }))
}

fn relation<'a>(corpus: &Corpus<'a, '_>, batch: &Batch, item: &Value) -> Option<Relation<'a>> {
    let note = &corpus.notes[position(&item["note"], 'n').filter(|note| batch.notes.contains(note))?];
    let sources = sources([note].into_iter());
    let part = |name: &str| grounded(item[name].as_str()?, &sources).filter(|part| part.chars().count() <= 60);
    let name = |name: &str| part(name).filter(|name| find_word(&fold(&sources[0]), &fold(name)).is_some());
    Some(Relation { note: note.fragment, parts: [name("subject")?, part("relation")?, name("object")?] })
}
