//! The strong model as one run of a job uses it: the configured way to reach it, and a budget.

use anyhow::Result;

use super::answer::Answer;
use super::ask::{Ask, Budget};
use super::command::ModelCommand;
use super::endpoint::Endpoint;
use super::question::Question;
use crate::agents::OpenClawHome;
use crate::app::{App, Environment};
use crate::config::Via;
use crate::store::Usage;

pub struct StrongModel {
    way: Box<dyn Ask>,
    pub budget: Budget,
}

impl StrongModel {
    /// `calls_spent` is what earlier tries of the same run took from the budget.
    pub fn of(app: &App, calls_spent: u32) -> Result<Self> {
        let Environment { api_key, path, machine, .. } = &app.environment;
        let config = &app.config.llm;
        let way: Box<dyn Ask> = if config.uses_a_command() {
            // OpenClaw may have several agents, each with its own model.
            let agent = || OpenClawHome::active(machine).agent_of(&app.workspace.root);
            Box::new(ModelCommand::new(config, path, (config.via == Some(Via::Openclaw)).then(agent).flatten())?)
        } else {
            Box::new(Endpoint::new(config, api_key.as_deref())?)
        };
        let max_calls = u32::from(config.max_calls).saturating_sub(calls_spent);
        Ok(Self { way, budget: Budget { max_calls, usage: Usage::default() } })
    }

    pub fn ask(&mut self, question: &Question) -> Result<Answer> {
        self.way.ask(question, &mut self.budget)
    }

    pub fn probe(&self) -> Result<String> {
        self.way.probe()
    }
}
