//! `read`: a model reads the older notes and the archive for the pages and the tasks, within a budget.
//!
//! It takes the latest unread days that the budget allows, and reads those in their order. Each answer marks its lines,
//! so a reading that is stopped goes on where it was.

use anyhow::{Context, Result};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::input::Input;
use super::memory::Memory;
use super::progress::Progress;
use super::prompt::{Batch, LEAST_FOR_THE_READING, Numbered, first_cut, tokens_of_all};
use super::question::{AskedLines, judge_of};
use super::reading::{READING_PROMPT, ReadingReply, Shown, take_reading};
use super::statement::{Lines, Statement};
use crate::app::App;
use crate::config::{Answerer, Job};
use crate::llm::{Material, Question, QuestionKind, Queue, Taken, estimate_tokens};
use crate::review::Phrase;
use crate::store::index::Line;
use crate::store::{StoredQuestion, mark_of_reading};
use crate::workspace::Fragment;

/// The share of `llm.batch_tokens` that the notes of one question take, in percent. Its pages and tasks get half as much.
const NOTES_SHARE: usize = 40;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ReadingBudget {
    pub tokens: usize,
    pub since: Option<Date>,
}

#[derive(Serialize, Deserialize)]
pub struct AskedOlder {
    lines: AskedLines,
    /// What is left for the next question, which the agent gets once it has answered this one.
    left: ReadingBudget,
}

/// Some lines that no model has read.
#[derive(Clone, Serialize)]
pub struct Backlog {
    pub lines: usize,
    pub first_day: Option<Date>,
    pub last_day: Option<Date>,
    pub questions: usize,
    /// With the prompts and the replies, and on the high side.
    pub tokens: usize,
}

#[derive(Serialize)]
pub struct ReadingPlan {
    pub unread: Backlog,
    /// The part that the budget allows.
    pub planned: Backlog,
}

/// The notes of one question.
struct Portion<'s> {
    lines: Lines<'s>,
    tokens: usize,
}

/// `announce` is told the plan before any question is put. Without a queue, that is all.
pub fn read_older_notes(
    app: &App,
    queue: Option<&mut Queue>,
    budget: ReadingBudget,
    announce: impl FnOnce(&ReadingPlan),
) -> Result<ReadingPlan> {
    let listing = app.workspace.list();
    let nightly = Progress::load(
        app,
        judge_of(app.config.answerer().unwrap_or(Answerer::Agent), &app.config.llm)?,
        &listing,
        None,
    )?;
    let input = Input::gather(app, listing, budget.since.unwrap_or(Date::MIN))?;
    let is_unread = |line: &Fragment| {
        line.date >= budget.since
            && !nightly.was_read_for_the_pages(line)
            && !input.snapshot.is_unjudged(&nightly, line)
    };
    input.with_memory(is_unread, |memory| {
        let unread = memory.lines_where(|_| false, is_unread).notes;
        let portions = portions_of(&unread, app)?;
        let planned = within(&portions, budget.tokens);
        let plan = ReadingPlan { unread: Backlog::of(&portions), planned: Backlog::of(planned) };
        announce(&plan);
        if let Some(queue) = queue {
            ask_about(planned, budget, &input, memory, queue)?;
        }
        Ok(plan)
    })
}

fn portions_of<'s>(mut notes: &[&'s Statement<'s>], app: &App) -> Result<Vec<Portion<'s>>> {
    let room = app.config.llm.batch_tokens as usize * NOTES_SHARE / 100;
    let prompt = estimate_tokens(&AskedOlder::instructions(&app.config.llm)?);
    let mut portions = Vec::new();
    while notes.iter().any(|note| note.fragment.is_prose()) {
        let (first, rest) = notes.split_at(first_cut(notes, room));
        // Half as much again for what they touch, and the same for the reply.
        let tokens = prompt + 2 * tokens_of_all(first).max(LEAST_FOR_THE_READING);
        portions.push(Portion { lines: Lines { entries: Vec::new(), notes: first.to_vec() }, tokens });
        notes = rest;
    }
    Ok(portions)
}

/// The last ones that fit.
fn within<'p, 's>(portions: &'p [Portion<'s>], tokens: usize) -> &'p [Portion<'s>] {
    let left_after = |left: &mut usize, portion: &Portion| left.checked_sub(portion.tokens).map(|rest| *left = rest);
    &portions[portions.len() - portions.iter().rev().scan(tokens, left_after).count()..]
}

fn ask_about<'s>(
    portions: &[Portion<'s>],
    budget: ReadingBudget,
    Input { app, snapshot, .. }: &Input,
    memory: &Memory<'s>,
    queue: &mut Queue,
) -> Result<()> {
    for (done, Portion { lines, tokens }) in portions.iter().enumerate() {
        (app.environment.show_progress)("Reading older notes", done as u64, portions.len() as u64);
        let Some(left) = budget.tokens.checked_sub(queue.usage().tokens as usize + tokens) else { break };
        if !queue.has_room::<AskedOlder>() {
            app.warnings.add("`llm.max_calls` was reached, so the reading stopped early");
            break;
        }
        let mut batch = Batch::new(Numbered::new(), lines.clone());
        let (_, notes) = batch.set_out_lines(memory, snapshot);
        let mut shown = Shown::default();
        let room = tokens_of_all(&lines.notes).max(LEAST_FOR_THE_READING) / 2;
        let touched = shown.set_out(app, &batch.notes.values().copied().collect::<Vec<&Statement>>(), room)?;
        let material =
            Material::named(touched.into_iter().chain([("notes", notes), ("today", Material::day(app.clock.today()))]));
        let question = Question::of::<AskedOlder>(&material, batch.notes.len(), &app.config.llm)?;
        let asked =
            AskedOlder { lines: AskedLines::of(&batch).showing(shown), left: ReadingBudget { tokens: left, ..budget } };
        if queue.put(&asked, &question).with_context(|| format!("no reading of {}", batch.sources()))?.is_none() {
            break;
        }
    }
    (app.environment.show_progress)("Reading older notes", portions.len() as u64, portions.len() as u64);
    Ok(())
}

/// Puts the question that follows one which the agent has answered.
pub fn go_on_reading(app: &App, answered: &StoredQuestion) -> Result<()> {
    let budget = AskedOlder::deserialize(&answered.subject)?.left;
    read_older_notes(app, Some(&mut Queue::new(app, Answerer::Agent, 0)?), budget, |_| ()).map(drop)
}

impl Backlog {
    fn of(portions: &[Portion]) -> Self {
        let lines = || {
            portions
                .iter()
                .flat_map(|portion| portion.lines.all())
                .map(|line| line.fragment)
                .filter(|line| line.is_prose())
        };
        Self {
            lines: lines().count(),
            first_day: lines().filter_map(|line| line.date).min(),
            last_day: lines().filter_map(|line| line.date).max(),
            questions: portions.len(),
            tokens: portions.iter().map(|portion| portion.tokens).sum(),
        }
    }
}

impl QuestionKind for AskedOlder {
    const NAME: &str = "read";
    const PROMPT: &str = include_str!("../../../prompts/read.md");
    const SHARED_PROMPT: Option<(&str, &str)> = Some(READING_PROMPT);
    const JOB: Job = Job::Reflect;
    type Reply = ReadingReply;

    fn take(self, reply: ReadingReply, app: &App, _: Answerer) -> Result<Taken> {
        self.lines.with_batch(app, app.workspace.list(), |_, _, batch| {
            let dropped = take_reading(&reply, &self.lines.shown, batch, app)?;
            let store = app.store()?;
            batch
                .judged
                .all()
                .try_for_each(|line| store.add_judged_mark(mark_of_reading(&Line::of(line.fragment)), true))?;
            Ok(Taken { dropped, summary: Some(Phrase::new("did-read", &[&batch.notes.len()])), ..Taken::default() })
        })
    }
}
