//! The strong model as one run of a job uses it: the configured way to reach it, and a budget.

use std::path::PathBuf;

use anyhow::Result;

use super::command::ModelCommand;
use super::contract::{Ask, Budget, Usage};
use super::endpoint::Endpoint;
use super::question::Question;
use super::reply::Answer;
use crate::config::Llm;

pub struct StrongModel {
    way: Box<dyn Ask>,
    budget: Budget,
}

impl StrongModel {
    /// `path` has the folders of PATH. `agent` is the one among several of the program's whose memory this is.
    /// `calls_spent` is what earlier tries of the same run took from the budget.
    pub fn new(
        config: &Llm,
        api_key: Option<&str>,
        path: &[PathBuf],
        agent: Option<String>,
        calls_spent: u32,
    ) -> Result<Self> {
        let way: Box<dyn Ask> = if config.uses_a_command() {
            Box::new(ModelCommand::new(config, path, agent)?)
        } else {
            Box::new(Endpoint::new(config, api_key)?)
        };
        let max_calls = u32::from(config.max_calls).saturating_sub(calls_spent);
        Ok(Self { way, budget: Budget { max_calls, usage: Usage::default() } })
    }

    /// What `read` makes of the model's answer.
    pub fn ask<T>(&mut self, question: &Question, read: impl FnOnce(&Answer) -> T) -> Result<T> {
        let answer = self.way.ask(question, &mut self.budget)?;
        let found = read(&answer);
        self.budget.usage.dropped += answer.dropped();
        Ok(found)
    }

    pub fn probe(&self) -> Result<String> {
        self.way.probe()
    }

    pub fn calls_left(&self) -> usize {
        self.budget.max_calls.saturating_sub(self.budget.usage.calls) as usize
    }

    pub fn usage(&self) -> Usage {
        self.budget.usage
    }
}
