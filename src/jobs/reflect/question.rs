//! The two ways to have a strong model judge: ask it now, or leave the question for the agent.

use anyhow::{Context, Result};

use super::contract::{Briefing, Cost, Judge, Unjudged};
use super::memory::Memory;
use super::prompt::{Batch, Packer};
use super::reply::verdicts_in;
use super::verdict::Verdicts;
use crate::base::{Fingerprint, Warnings};
use crate::config::{Engine, Llm};
use crate::llm::{Answer, StrongModel, TooLong, estimate_tokens, prompts};
use crate::store::{AskedLines, Subject, WaitingQuestion};

/// A model that cannot take a question of this many tokens cannot judge.
const SMALLEST_BATCH: usize = 500;

pub struct ModelJudge<'m> {
    model: &'m mut StrongModel,
    config: &'m Llm,
    warnings: &'m Warnings,
    instructions: String,
    /// It starts as configured, and shrinks if the model takes less.
    batch_tokens: usize,
}

impl<'m> ModelJudge<'m> {
    pub fn new(model: &'m mut StrongModel, config: &'m Llm, warnings: &'m Warnings) -> Result<Self> {
        let instructions = prompts::REFLECT.text(config)?;
        Ok(Self { model, config, warnings, instructions, batch_tokens: config.batch_tokens as usize })
    }

    /// Whether a shorter question is worth a try after an error.
    fn shrinks_after(&mut self, error: &anyhow::Error, tokens_sent: usize) -> bool {
        let Some(TooLong { context }) = error.downcast_ref() else { return false };
        let smaller = self.batch_tokens.min(tokens_sent).min(context.unwrap_or(usize::MAX)) / 2;
        let can_shrink = smaller >= SMALLEST_BATCH && self.model.calls_left() > 0;
        if can_shrink {
            self.batch_tokens = smaller;
            self.warnings.add(format!("{error:#}; so this run went on as if `llm.batch_tokens` were {smaller}"));
        }
        can_shrink
    }
}

impl Judge for ModelJudge<'_> {
    fn engine(&self) -> Engine {
        Engine::Llm
    }

    fn fingerprint(&self) -> Fingerprint {
        let via = self.config.via.map(|via| via.to_string());
        let way = via.iter().chain(&self.config.command).chain(&self.config.model);
        Fingerprint::of(way.chain([&self.instructions]).map(String::as_str))
    }

    fn judge<'s>(
        &mut self,
        memory: &Memory<'s>,
        lines: Unjudged<'_, 's>,
        briefing: &Briefing,
    ) -> Result<Option<Verdicts<'s>>> {
        loop {
            let batch = Packer::new(memory, self.batch_tokens).first_batch(lines, briefing);
            if !batch.is_worth_asking() {
                return Ok(Some(no_verdicts(&batch)));
            }
            if self.model.calls_left() == 0 && self.model.usage().calls > 0 {
                return Ok(None);
            }
            let question = batch.question(&memory.entries, briefing, self.config)?;
            match self.model.ask(&question, |answer| verdicts_in(memory, &batch, answer)) {
                Err(error) if self.shrinks_after(&error, question.tokens()) => {}
                result => return result.map(Some).with_context(|| asking_about(&batch)),
            }
        }
    }

    fn cost(&self, memory: &Memory, lines: Unjudged) -> Option<Cost> {
        Some(cost_of(memory, lines, self.batch_tokens, &self.instructions))
    }
}

fn asking_about(batch: &Batch) -> String {
    let mut files: Vec<&str> = batch.notes.values().map(|note| &*note.fragment.path).collect();
    files.dedup();
    match files.as_slice() {
        [] => "no verdict on long-term memory".to_owned(),
        [only] => format!("no verdict on {only}"),
        [first, .., last] => format!("no verdict on {first} to {last}"),
    }
}

pub struct AgentJudge<'c> {
    config: &'c Llm,
    instructions: String,
    /// How many more questions may wait.
    room: usize,
}

impl<'c> AgentJudge<'c> {
    pub fn new(config: &'c Llm, waiting: usize) -> Result<Self> {
        let room = usize::from(config.max_calls).saturating_sub(waiting);
        Ok(Self { config, instructions: prompts::REFLECT.text(config)?, room })
    }
}

impl Judge for AgentJudge<'_> {
    /// Its lines are marked once a strong model has answered on them.
    fn engine(&self) -> Engine {
        Engine::Llm
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(["the agent", &self.instructions])
    }

    fn judge<'s>(
        &mut self,
        memory: &Memory<'s>,
        lines: Unjudged<'_, 's>,
        briefing: &Briefing,
    ) -> Result<Option<Verdicts<'s>>> {
        let batch = Packer::new(memory, self.config.batch_tokens as usize).first_batch(lines, briefing);
        if !batch.is_worth_asking() {
            return Ok(Some(no_verdicts(&batch)));
        }
        let Some(room) = self.room.checked_sub(1) else { return Ok(None) };
        self.room = room;
        let question = batch.question(&memory.entries, briefing, self.config)?;
        let question = WaitingQuestion::new(&question, Subject::Lines(batch.to_recall()), briefing.today);
        Ok(Some(Verdicts { question: Some(question), ..no_verdicts(&batch) }))
    }

    fn cost(&self, memory: &Memory, lines: Unjudged) -> Option<Cost> {
        Some(cost_of(memory, lines, self.config.batch_tokens as usize, &self.instructions))
    }
}

/// What the agent's answer to a waiting question comes to. `judged` has those of its lines that still stand.
pub fn verdicts_of_the_agent<'s>(
    memory: &Memory<'s>,
    asked: &AskedLines,
    judged: Unjudged<'_, 's>,
    answer: &Answer,
) -> Verdicts<'s> {
    verdicts_in(memory, &Batch::recalled(asked, &memory.entries, judged), answer)
}

fn no_verdicts<'s>(batch: &Batch) -> Verdicts<'s> {
    Verdicts { entries: batch.judged.entries.len(), notes: batch.judged.notes.len(), ..Verdicts::default() }
}

fn cost_of(memory: &Memory, lines: Unjudged, batch_tokens: usize, instructions: &str) -> Cost {
    let Cost { questions, tokens } = Packer::new(memory, batch_tokens).cost(lines);
    Cost { questions, tokens: tokens + questions * estimate_tokens(instructions) }
}
