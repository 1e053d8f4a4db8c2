//! The question on new lines: which entries they make untrue, and which of them belong in long-term memory, and what they
//! mean for the pages and the tasks.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::input::Input;
use super::memory::Memory;
use super::progress::{Judge, Progress};
use super::prompt::{Batch, Cost, Numbered, Packer};
use super::reading::{READING_PROMPT, Shown, take_reading};
use super::reply::{CheckedReply, ReflectReply};
use super::statement::{Lines, Statement};
use crate::app::App;
use crate::base::{Fingerprint, FragmentId, SuggestionId};
use crate::config::{Answerer, Job, Llm, Via};
use crate::jobs::plan::Options;
use crate::llm::{Question, QuestionKind, Queue, Taken, TooLong, estimate_tokens};
use crate::review::Phrase;
use crate::text::count;
use crate::workspace::{Fragment, Listing};

/// A model that cannot take a question of this many tokens cannot judge.
const SMALLEST_BATCH: usize = 500;

/// The maps go by the positions that the ids stand for.
#[derive(Serialize, Deserialize)]
pub struct AskedLines {
    entries: BTreeMap<usize, FragmentId>,
    notes: BTreeMap<usize, FragmentId>,
    #[serde(default)]
    headings: BTreeMap<usize, FragmentId>,
    /// The entries and notes, with their headings, that count as judged once it is answered.
    judged: Vec<FragmentId>,
    /// The open findings that it shows.
    #[serde(default)]
    open: Vec<SuggestionId>,
    /// The day of the oldest note.
    first_day: Option<Date>,
    #[serde(default)]
    pub(super) shown: Shown,
}

/// Asks about all that no model has read, the lines of unanswered questions included.
pub fn ask_about_lines(queue: &mut Queue, Options { since, .. }: Options) -> Result<Option<Phrase>> {
    let app = queue.app;
    let listing = app.workspace.list();
    let mut progress = Progress::load(app, judge_of(queue.answerer, &app.config.llm)?, &listing, since)?;
    let unanswered: Vec<AskedLines> = queue.unanswered()?;
    progress.unanswered.extend(unanswered.iter().flat_map(|asked| &asked.judged));
    let first_day = unanswered.iter().filter_map(|asked| asked.first_day).fold(progress.first_day(), Date::min);
    let input = Input::gather(app, listing, first_day)?;
    app.transaction(|store| progress.mark(&Lines::default(), store))?;

    input.with_new_lines(&progress, |memory, lines| {
        let notes = lines.notes.clone();
        let left = put_in_batches(queue, &input, &progress, memory, lines)?;
        if left == 0 && !notes.is_empty() {
            app.transaction(|store| progress.catch_up(store))?;
        }
        Ok((queue.answerer == Answerer::Llm).then(|| input.summary(&notes[..notes.len() - left], memory)))
    })
}

/// Another model or prompt reads the latest days again.
pub(super) fn judge_of(answerer: Answerer, config: &Llm) -> Result<Judge> {
    let mut parts: Vec<String> = match answerer {
        Answerer::Agent => vec!["the agent".to_owned()],
        Answerer::Llm => {
            config.via.iter().map(Via::to_string).chain(config.command.clone()).chain(config.model.clone()).collect()
        }
    };
    parts.push(AskedLines::instructions(config)?);
    Ok(Judge { fingerprint: Fingerprint::of(parts.iter().map(String::as_str)), is_a_model: true })
}

/// Returns how many of the notes there was no room for.
fn put_in_batches<'s>(
    queue: &mut Queue,
    input: &Input,
    progress: &Progress,
    memory: &Memory<'s>,
    mut lines: Lines<'s>,
) -> Result<usize> {
    let app = queue.app;
    let mut packer = Packer::new(memory, app.config.llm.batch_tokens as usize);
    let prompt_tokens = estimate_tokens(&AskedLines::instructions(&app.config.llm)?);
    if let Cost { questions: questions @ 2.., tokens } = packer.cost(&lines, prompt_tokens) {
        tracing::info!(
            "the new lines take {questions} questions and about {tokens} tokens, as far as `llm.max_calls` allows"
        );
    }
    let all_notes = lines.notes.len();
    let show_progress =
        |left: usize| (app.environment.show_progress)("Judging notes", (all_notes - left) as u64, all_notes as u64);
    while !lines.is_empty() {
        show_progress(lines.notes.len());
        let mut batch = packer.first_batch(&lines);
        if !batch.is_worth_asking() {
            app.transaction(|store| progress.mark(&batch.judged, store))?;
        } else if !queue.has_room::<AskedLines>() {
            let Cost { questions, tokens } = packer.cost(&lines, prompt_tokens);
            let waiting = lines.all().filter(|line| line.fragment.is_prose()).count();
            let size = format!("{}, and about {tokens} tokens", count(questions, "question"));
            app.warnings.add(format!("`llm.max_calls` was reached, so {waiting} lines wait for the next run: {size}"));
            break;
        } else {
            // A later question is shown what the earlier ones have found.
            let (asked, question) = question_on(&mut batch, Shown::default(), &packer, memory, input)?;
            if let Err(error) = queue.put(&asked, &question) {
                let Some(smaller) = smaller_batch(&error, packer.budget.min(question.tokens()))
                    .filter(|_| queue.has_room::<AskedLines>())
                else {
                    return Err(error.context(format!("no verdict on {}", batch.sources())));
                };
                app.warnings.add(format!("{error:#}; so this run went on as if `llm.batch_tokens` were {smaller}"));
                packer.budget = smaller;
                continue;
            }
        }
        lines.go_past(&batch.judged);
    }
    show_progress(0);
    Ok(lines.notes.len())
}

fn question_on<'s>(
    batch: &mut Batch<'s>,
    mut shown: Shown,
    packer: &Packer,
    memory: &Memory<'s>,
    Input { app, snapshot, .. }: &Input,
) -> Result<(AskedLines, Question)> {
    let new_lines: Vec<&Statement> = batch.judged.all().filter(|line| line.fragment.is_prose()).collect();
    let reading = shown.set_out(app, &new_lines, packer.room_for_the_reading(&batch.judged))?;
    let material = batch.set_out(memory, snapshot, &app.stored_suggestions()?, reading);
    let question = Question::of::<AskedLines>(&material, batch.notes.len() + batch.entries.len(), &app.config.llm)?;
    Ok((AskedLines::of(batch).showing(shown), question))
}

/// Shows the next question that waits for the agent what its answers so far have come to. Its ids keep their meaning.
pub fn renew_next_question(app: &App) -> Result<()> {
    let waiting = app.waiting_questions()?.into_iter().find(|question| question.kind == AskedLines::NAME);
    let Some(stored) = waiting else { return Ok(()) };
    let asked = AskedLines::deserialize(&stored.subject)?;
    let (renewed, question) = asked.with_batch(app, app.workspace.list(), |input, memory, batch| {
        let packer = Packer::new(memory, app.config.llm.batch_tokens as usize);
        question_on(&mut batch.clone(), asked.shown.clone(), &packer, memory, input)
    })?;
    if (&renewed.entries, &renewed.notes, &renewed.headings) == (&asked.entries, &asked.notes, &asked.headings) {
        let subject = serde_json::to_value(renewed)?;
        app.transaction(|store| store.reword_question(&stored.id, &question.text(), &subject))?;
    }
    Ok(())
}

/// The tokens that are worth a try after an error, if it says that a question was too long.
fn smaller_batch(error: &anyhow::Error, tokens_sent: usize) -> Option<usize> {
    let TooLong { context } = error.downcast_ref()?;
    Some(tokens_sent.min(context.unwrap_or(usize::MAX)) / 2).filter(|smaller| *smaller >= SMALLEST_BATCH)
}

impl QuestionKind for AskedLines {
    const NAME: &str = "reflect";
    const PROMPT: &str = include_str!("../../../prompts/reflect.md");
    const JOB: Job = Job::Reflect;
    const SHARED_PROMPT: Option<(&str, &str)> = Some(READING_PROMPT);
    type Reply = ReflectReply;

    fn take(self, reply: ReflectReply, app: &App, answerer: Answerer) -> Result<Taken> {
        let listing = app.workspace.list();
        let progress = Progress::load(app, judge_of(answerer, &app.config.llm)?, &listing, None)?;
        self.with_batch(app, listing, |input, memory, batch| {
            let checked = CheckedReply::of(&reply, memory, batch, input);
            let findings = checked.findings(input);
            let found = app.change_suggestions(|suggestions| {
                checked.withdrawn.iter().for_each(|id| suggestions.take_back(id));
                let open = suggestions.add_each(findings);
                // After the findings, as those that the model has confirmed are its own by now.
                checked.passed_over(&input.earlier).iter().for_each(|id| suggestions.overrule(id));
                open.len()
            })?;
            progress.mark(&batch.judged, app.store()?)?;
            app.store()?.save_relations(&checked.relations)?;
            let dropped = checked.dropped + take_reading(&reply.reading, &self.shown, batch, app)?;
            Ok(Taken { found, dropped, ..Taken::default() })
        })
    }
}

impl AskedLines {
    pub(super) fn of(batch: &Batch) -> Self {
        let ids = |lines: &Numbered| lines.iter().map(|(at, line)| (*at, line.fragment.id)).collect();
        Self {
            entries: ids(&batch.entries),
            notes: ids(&batch.notes),
            headings: ids(&batch.headings),
            judged: batch.judged.all().map(|line| line.fragment.id).collect(),
            open: batch.open.clone(),
            first_day: batch.judged.notes.first().and_then(|note| note.fragment.date),
            shown: Shown::default(),
        }
    }

    pub(super) fn showing(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }

    /// Reads the files again, for work on a reply.
    pub(super) fn with_batch<T>(
        &self,
        app: &App,
        listing: Listing,
        work: impl for<'s> FnOnce(&Input, &Memory<'s>, &Batch<'s>) -> Result<T>,
    ) -> Result<T> {
        let input = Input::gather(app, listing, self.first_day.unwrap_or(app.clock.today()))?;
        let judged: HashSet<FragmentId> = self.judged.iter().copied().collect();
        let was_asked = |line: &Fragment| judged.contains(&line.id);
        input.with_memory(was_asked, |memory| {
            let lines = memory.lines_where(|entry| was_asked(entry.fragment), was_asked);
            work(&input, memory, &self.batch_in(memory, lines))
        })
    }

    /// The batch again, with those of its lines that still stand as they did.
    fn batch_in<'s>(&self, memory: &Memory<'s>, judged: Lines<'s>) -> Batch<'s> {
        let lines = memory.entries.iter().chain(&memory.headings).chain(&judged.notes);
        let by_id: HashMap<FragmentId, &Statement> = lines.map(|line| (line.fragment.id, *line)).collect();
        let found = |ids: &BTreeMap<usize, FragmentId>| {
            ids.iter().filter_map(|(at, id)| Some((*at, *by_id.get(id)?))).collect()
        };
        Batch {
            entries: found(&self.entries),
            notes: found(&self.notes),
            headings: found(&self.headings),
            open: self.open.clone(),
            judged,
        }
    }
}
