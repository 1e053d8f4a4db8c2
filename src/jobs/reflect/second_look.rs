//! The second look: on a later night a model judges the lines of each finding again, and is not told of the finding.

use std::collections::HashSet;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::input::Input;
use super::memory::Memory;
use super::prompt::{Batch, Case, batch_for, first_prose_of};
use super::question::AskedLines;
use super::reply::{CheckedReply, ContradictionItem, PromotionItem, ReflectReply};
use crate::app::App;
use crate::base::{FragmentId, SuggestionId};
use crate::config::{Answerer, Job};
use crate::jobs::plan::Options;
use crate::llm::{Id, List, Material, Question, QuestionKind, Queue, Taken, estimate_tokens};
use crate::review::{Look, Phrase, Suggestion};

const MAX_CASES: usize = 30;

#[derive(Serialize, Deserialize)]
pub struct AskedAgain {
    lines: AskedLines,
    findings: Vec<AskedFinding>,
}

#[derive(Serialize, Deserialize)]
struct AskedFinding {
    id: SuggestionId,
    round: u32,
    /// Its entry, or else the lines that it would promote.
    lines: Vec<FragmentId>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SecondReply {
    #[schemars(length(max = 60))]
    contradictions: List<ContradictionItem>,
    #[schemars(length(max = 40))]
    promotions: List<PromotionItem>,
    #[schemars(length(max = 400))]
    unchanged: List<Id>,
}

pub fn ask_for_second_looks(queue: &mut Queue, _: Options) -> Result<Option<Phrase>> {
    let app = queue.app;
    if !app.config.review.autopilot {
        return Ok(None);
    }
    let (suggestions, today) = (app.current_suggestions()?, app.clock.today());
    let mut due: Vec<&Suggestion> =
        suggestions.open().into_iter().filter(|item| item.next_look_after().is_some_and(|day| day < today)).collect();
    due.sort_by_key(|item| (item.kind, &item.key));
    let days = due.iter().flat_map(|item| item.evidence.iter().filter_map(|seen| seen.date).chain([item.opened]));
    let Some(first_day) = days.min() else { return Ok(None) };
    let input = Input::gather(app, app.workspace.list(), first_day)?;
    input.with_memory(
        |_| true,
        |memory| {
            let cases: Vec<Case> = due.iter().filter_map(|item| Case::of(item, memory)).collect();
            let lost = due.iter().filter(|item| !cases.iter().any(|case| case.item.id == item.id));
            app.transaction(|_| {
                app.change_suggestions(|all| {
                    lost.for_each(|item| all.take_look(&item.id, item.round, |_| Look::Undecided))
                })
            })?;
            cases.chunks(MAX_CASES).try_for_each(|cases| ask_about(cases, &input, memory, queue))
        },
    )?;
    Ok(None)
}

fn ask_about<'s>(cases: &[Case<'s>], input: &Input, memory: &Memory<'s>, queue: &mut Queue) -> Result<()> {
    let App { config, clock, warnings, .. } = input.app;
    if !queue.has_room::<AskedAgain>() {
        warnings.add("`llm.max_calls` was reached, so some findings get their second look in the next run");
        return Ok(());
    }
    let budget = config.llm.batch_tokens as usize;
    let mut batch = batch_for(cases, memory, budget);
    let (entries, notes) = batch.set_out_lines(memory, &input.snapshot);
    let promoted = cases.iter().filter(|case| case.target.is_none()).flat_map(Case::lines);
    let material = Material::named([
        ("memory", entries),
        ("notes", notes),
        ("check", batch.ids_of(&entries_to_check(cases, &batch, memory))),
        ("weigh", batch.ids_of(&promoted.map(|line| line.fragment.id).collect())),
        ("today", Material::day(clock.today())),
    ]);
    let question = Question::of::<AskedAgain>(&material, batch.entries.len() + batch.notes.len(), &config.llm)?;
    if cases.len() > 1 && estimate_tokens(&question.data) > budget {
        return cases.chunks(cases.len().div_ceil(2)).try_for_each(|half| ask_about(half, input, memory, queue));
    }
    let asked_finding = |case: &Case| AskedFinding {
        id: case.item.id.clone(),
        round: case.item.round,
        lines: case
            .lines()
            .take(if case.target.is_some() { 1 } else { usize::MAX })
            .map(|line| line.fragment.id)
            .collect(),
    };
    let asked = AskedAgain { lines: AskedLines::of(&batch), findings: cases.iter().map(asked_finding).collect() };
    queue.put(&asked, &question).map(drop).context("no second look")
}

/// Each entry that was found untrue, and one beside it, so that being asked about says nothing.
fn entries_to_check(cases: &[Case], batch: &Batch, memory: &Memory) -> HashSet<FragmentId> {
    let mut asked: HashSet<FragmentId> = cases.iter().filter_map(|case| Some(case.target?.fragment.id)).collect();
    for at in cases.iter().filter_map(|case| first_prose_of(case.target?, &memory.entries)) {
        let others = batch.entries.iter().filter(|(_, entry)| !asked.contains(&entry.fragment.id));
        let nearest = others.min_by_key(|(other, _)| other.abs_diff(at));
        asked.extend(nearest.map(|(_, entry)| entry.fragment.id));
    }
    asked
}

impl QuestionKind for AskedAgain {
    const NAME: &str = "second-look";
    const PROMPT: &str = include_str!("../../../prompts/second-look.md");
    const JOB: Job = Job::Reflect;
    type Reply = SecondReply;

    fn take(
        self,
        SecondReply { contradictions, promotions, unchanged }: SecondReply,
        app: &App,
        _: Answerer,
    ) -> Result<Taken> {
        let reply = ReflectReply { contradictions, promotions, ..ReflectReply::default() };
        self.lines.with_batch(app, app.workspace.list(), |input, memory, batch| {
            let checked = CheckedReply::of(&reply, memory, batch, input);
            let found = checked.findings(input);
            let cleared: HashSet<FragmentId> =
                unchanged.items().filter_map(|id| batch.line(id?)).map(|line| line.fragment.id).collect();
            app.change_suggestions(|suggestions| {
                for AskedFinding { id, round, lines } in &self.findings {
                    let is_cleared = lines.iter().all(|line| cleared.contains(line));
                    suggestions.take_look(id, *round, |item| look_at(item, &found, is_cleared));
                }
            })?;
            let summary = Some(Phrase::new("did-look-again", &[&self.findings.len()]));
            Ok(Taken { summary, dropped: checked.dropped, ..Taken::default() })
        })
    }
}

/// A finding closes only on a verdict, and never for want of one.
fn look_at(item: &Suggestion, found: &[Suggestion], is_cleared: bool) -> Look {
    let is_on_its_lines = |other: &&Suggestion| match (&item.target, &other.target) {
        (Some(entry), Some(named)) => entry.path == named.path && entry.line == named.line,
        (None, None) => other.evidence.iter().any(|seen| item.cites(seen)),
        _ => false,
    };
    let found: Vec<Suggestion> = found.iter().filter(is_on_its_lines).cloned().collect();
    match (found.is_empty(), is_cleared) {
        (true, true) => Look::NotFound,
        (false, false) => Look::comparing(item, found),
        _ => Look::Undecided,
    }
}
