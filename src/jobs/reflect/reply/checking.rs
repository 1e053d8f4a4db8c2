//! Reads a strong model's answer, and checks each finding against the lines that it cites.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::Value;

use super::spans;
use crate::base::{FragmentId, SuggestionId};
use crate::config::Role;
use crate::jobs::reflect::memory::Memory;
use crate::jobs::reflect::order::Order;
use crate::jobs::reflect::prompt::{Batch, source_of};
use crate::jobs::reflect::statement::Statement;
use crate::jobs::reflect::verdict::{
    Conflict, Mending, NotedRelation, Promotion, Reason, Theme, Unchallenged, Verdicts,
};
use crate::llm::{Answer, faithful, grounded, position, positions};
use crate::review::{BY_MODEL, Risk};
use crate::secrets;
use crate::store::Relation;
use crate::text::terms::find_word;
use crate::text::{fold, one_line};
use crate::workspace::markdown;
use crate::workspace::sameness::wording;
use crate::workspace::tags::Priority;

/// The trust in a model's finding, for sorting it among others. Its promotions come best first, and lose a step each.
const SCORE: f32 = 0.9;
const SCORE_STEP: f32 = 0.02;
const MAX_RELATION_CHARS: usize = 60;

/// A finding, or why it is dropped.
type Checked<T> = Result<T, &'static str>;
const UNKNOWN_LINE: &str = "it cites a line that the model was not shown";
const NOT_IN_ITS_LINES: &str = "it has a name, a number or words that its lines lack";

pub fn verdicts_in<'s>(memory: &Memory<'s>, batch: &Batch<'_, 's>, answer: &Answer) -> Verdicts<'s> {
    let reader = ReplyChecker { memory, batch, answer, dropped: RefCell::default() };
    let conflicts = reader.list("contradictions", "contradiction", |item| reader.conflicts(item));
    let promotions = reader.list("promotions", "promotion", |item| reader.promotion(item));
    let withdrawn = reader.list("withdrawn", "withdrawal", |item| reader.withdrawal(item));
    let ranked =
        |(rank, promotion): (usize, Promotion<'s>)| Promotion { score: SCORE - SCORE_STEP * rank as f32, ..promotion };
    Verdicts {
        conflicts: without_parts_of_the_retired(conflicts.into_iter().flatten().collect()),
        promotions: promotions.into_iter().enumerate().map(ranked).collect(),
        relations: answer.list("relations", |item| reader.relation(item)),
        withdrawn,
        entries: batch.judged.entries.len(),
        notes: batch.judged.notes.len(),
        reading: Some(reader.reading()),
        question: None,
        dropped: reader.dropped.take(),
    }
}

struct ReplyChecker<'r, 's> {
    memory: &'r Memory<'s>,
    batch: &'r Batch<'r, 's>,
    answer: &'r Answer,
    dropped: RefCell<Vec<String>>,
}

impl<'s> ReplyChecker<'_, 's> {
    /// A dropped item is named by its first line, and never by the model's words.
    fn list<T>(&self, name: &str, noun: &str, read: impl Fn(&Value) -> Checked<T>) -> Vec<T> {
        self.answer.list(name, |item| {
            let drop = |why: &&str| {
                let line = self.batch.entry(&item["memory"]).or_else(|| self.batch.line(&item["notes"][0]));
                let place = line.map(|line| format!(" at {}", line.fragment.citation().place())).unwrap_or_default();
                self.dropped.borrow_mut().push(format!("dropped the model's {noun}{place}: {why}"));
            };
            read(item).inspect_err(drop).ok()
        })
    }

    /// The lines in which the model found nothing. One that it named is left out, even if that finding was dropped.
    fn reading(&self) -> Unchallenged<'s> {
        let Self { batch, answer, .. } = self;
        let untrue = answer.items("contradictions").iter().filter_map(|item| batch.entry(&item["memory"]));
        let cited = answer.items("promotions").iter().filter_map(|item| item["notes"].as_array()).flatten();
        let named: HashSet<FragmentId> =
            untrue.chain(cited.filter_map(|id| batch.note(id))).map(|line| line.fragment.id).collect();
        let unnamed = |line: &&'s Statement<'s>| Some(line.fragment).filter(|line| !named.contains(&line.id));
        Unchallenged {
            entries: batch.entries.values().filter_map(unnamed).collect(),
            evidence: batch.judged.entries.iter().chain(batch.judged.notes).filter_map(unnamed).collect(),
        }
    }

    /// One conflict for each cited line that can correct the entry.
    fn conflicts(&self, item: &Value) -> Checked<Vec<Conflict<'s>>> {
        let batch = self.batch;
        let entry = batch.entry(&item["memory"]).ok_or(UNKNOWN_LINE)?;
        let mut cited = positions(&item["notes"], |id| batch.line(id)).ok_or(UNKNOWN_LINE)?;
        let shown = || sources_of(batch.entries.values().chain(batch.notes.values()).copied());
        let opinion =
            Opinion::read(item, &sources_of(cited.iter().copied().chain([entry])), shown).ok_or(NOT_IN_ITS_LINES)?;
        cited.retain(|line| {
            let is_evidence = line.role == Role::Note || line.role.is_kept_memory();
            is_evidence && line.fragment.id != entry.fragment.id && self.memory.order(line, entry) != Order::Earlier
        });
        if cited.is_empty() {
            return Err("none of its lines is newer than the entry");
        }
        let can_go = self.can_go(entry);
        Ok(cited.into_iter().map(|evidence| opinion.conflict(entry, evidence, can_go)).collect())
    }

    /// An entry takes its children with it, so the model must have retired each of them too.
    fn can_go(&self, entry: &Statement) -> bool {
        let retiring = self.answer.items("contradictions").iter().filter(|item| item["new"] == "" && item["old"] != "");
        let retired: HashSet<FragmentId> =
            retiring.filter_map(|item| self.batch.entry(&item["memory"])).map(|line| line.fragment.id).collect();
        let introduces_a_list = entry.fragment.is_lead_in() && entry.children.is_empty();
        entry.role.is_kept_memory()
            && !introduces_a_list
            && entry.children.iter().all(|child| retired.contains(&child.id))
    }

    fn promotion(&self, item: &Value) -> Checked<Promotion<'s>> {
        let notes = positions(&item["notes"], |id| self.batch.note(id)).ok_or(UNKNOWN_LINE)?;
        let text = faithful(item["text"].as_str().unwrap_or_default(), &sources_of(notes.iter().copied()))
            .ok_or(NOT_IN_ITS_LINES)?;
        let words = wording(&text);
        if self.batch.entries.values().any(|entry| wording(&entry.fragment.text) == words) {
            return Err("long-term memory has it word for word");
        }
        let given: Option<Priority> = serde_json::from_value(item["priority"].clone()).ok();
        Ok(Promotion {
            text,
            theme: Theme::Fact,
            priority: given.or(notes[0].fragment.priority).unwrap_or(Priority::P1),
            notes: notes.iter().map(|note| note.fragment).collect(),
            score: SCORE,
            beside: self.batch.entry(&item["beside"]).map(|entry| entry.fragment),
            risk: risk_of(item),
        })
    }

    fn withdrawal(&self, item: &Value) -> Checked<SuggestionId> {
        let finding =
            position(&item["finding"], 'o').and_then(|at| self.batch.open.get(at)).ok_or("it names no open finding")?;
        let cited = positions(&item["notes"], |id| self.batch.line(id)).ok_or(UNKNOWN_LINE)?;
        if cited.iter().all(|line| line.fragment.is_outside) {
            Err("it rests on outside text")
        } else {
            Ok(finding.clone())
        }
    }

    fn relation(&self, item: &Value) -> Option<NotedRelation<'s>> {
        let line = self.batch.line(&item["note"]).filter(|line| !line.fragment.is_outside)?;
        let sources = sources_of([line]);
        let part = |field: &str| {
            grounded(item[field].as_str()?, &sources).filter(|part| part.chars().count() <= MAX_RELATION_CHARS)
        };
        let name = |field: &str| part(field).filter(|name| find_word(&fold(&sources.concat()), &fold(name)).is_some());
        let relation = Relation::new(name("subject")?, part("relation")?, name("object")?);
        Some(NotedRelation { note: line.fragment, relation })
    }
}

fn risk_of(item: &Value) -> Risk {
    if item["risk"] == "high" { Risk::High } else { Risk::Low }
}

fn sources_of<'s>(lines: impl IntoIterator<Item = &'s Statement<'s>>) -> Vec<String> {
    lines.into_iter().map(source_of).collect()
}

/// The children of a retired entry leave with it, and need no suggestion of their own.
fn without_parts_of_the_retired(mut conflicts: Vec<Conflict>) -> Vec<Conflict> {
    let retired = conflicts.iter().filter(|conflict| conflict.mending == Mending::Retire);
    let parts: HashSet<FragmentId> =
        retired.flat_map(|conflict| conflict.entry.children).map(|child| child.id).collect();
    conflicts.retain(|conflict| conflict.risk == Risk::High || !parts.contains(&conflict.entry.fragment.id));
    conflicts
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
    risk: Risk,
}

impl Opinion {
    /// A field may be left empty. One that goes beyond the `cited` lines is left out, and one with a name or a number
    /// that the model was never `shown` spoils the finding.
    fn read(item: &Value, cited: &[String], shown: impl Fn() -> Vec<String>) -> Option<Self> {
        let given = |name: &str| item[name].as_str().map(str::trim);
        let field = |name: &str| given(name).filter(|text| !text.contains(secrets::MASK));
        let filled = |name: &str| field(name).filter(|text| !text.is_empty());
        let is_invented = |text: &str| grounded(text, cited).is_none() && grounded(text, &shown()).is_none();
        let new_words = field("new").map(without_box).filter(|words| !words.is_empty());
        if filled("reason").into_iter().chain(new_words).any(is_invented) {
            return None;
        }
        let new = field("new").filter(|_| new_words.is_none_or(|words| faithful(words, cited).is_some()));
        let wording = match (given("old").filter(|old| !old.is_empty()).zip(new), filled("replacement")) {
            (Some((old, new)), _) => Some(Wording::Span { old: old.to_owned(), new: one_line(new) }),
            (None, Some(whole)) => Some(Wording::Whole(faithful(whole, cited)?)),
            (None, None) => None,
        };
        Some(Self {
            reason: filled("reason").and_then(|reason| grounded(reason, cited)),
            wording,
            is_explicit: item["change"] == "explicit",
            risk: risk_of(item),
        })
    }

    fn conflict<'s>(&self, entry: &'s Statement<'s>, evidence: &'s Statement<'s>, can_go: bool) -> Conflict<'s> {
        let mending =
            match &self.wording {
                Some(Wording::Span { old, new }) if new.is_empty() && spans::is_all_of(entry.fragment, old) => {
                    if can_go { Mending::Retire } else { Mending::Ask }
                }
                Some(Wording::Span { old, new }) => spans::by_span(entry.fragment, evidence.fragment, old, new),
                Some(Wording::Whole(text)) => spans::by_rewording(entry.fragment, evidence.fragment, text),
                None => Mending::Ask,
            };
        Conflict {
            entry,
            evidence,
            rule: BY_MODEL,
            contested: if let Mending::Replace { span, .. } = &mending { Some(span.clone()) } else { None },
            score: SCORE,
            is_explicit: self.is_explicit,
            risk: self.risk,
            reason: self.reason.clone().map_or(Reason::Differs, Reason::Explained),
            mending,
        }
    }
}

/// The tick in a box is no word that a note must have.
fn without_box(text: &str) -> &str {
    markdown::checkbox(text).map_or(text, |checkbox| checkbox.words)
}
