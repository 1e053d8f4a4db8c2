//! The strong model as one run of a job uses it: the configured way to reach it, and a budget.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::answer::items;
use super::contract::{Ask, Budget, Question, Usage};
use super::endpoint::Endpoint;
use super::material::Material;
use super::prompts::Prompt;
use crate::config::Llm;

pub struct StrongModel {
    way: Box<dyn Ask>,
    budget: Budget,
    prompts_dir: Option<PathBuf>,
}

impl StrongModel {
    /// `calls_spent` is what earlier tries of the same run took from the budget.
    pub fn new(config: &Llm, api_key: Option<&str>, calls_spent: u32) -> Result<Self> {
        let way = Box::new(Endpoint::new(config, api_key)?);
        let max_calls = u32::from(config.max_calls).saturating_sub(calls_spent);
        Ok(Self { way, budget: Budget { max_calls, usage: Usage::default() }, prompts_dir: config.prompts_dir.clone() })
    }

    /// The model's JSON object about so many `lines` of material.
    pub fn ask(&mut self, prompt: &Prompt, material: &Material, lines: usize) -> Result<Value> {
        let question = Question { prompt, instructions: self.instructions(prompt)?, material, lines };
        self.way.ask(&question, &mut self.budget)
    }

    pub fn instructions(&self, prompt: &Prompt) -> Result<String> {
        prompt.text(self.prompts_dir.as_deref())
    }

    pub fn probe(&self) -> Result<()> {
        self.way.probe()
    }

    pub fn has_budget(&self) -> bool {
        self.budget.allows_a_call()
    }

    pub fn usage(&self) -> Usage {
        self.budget.usage
    }

    /// What `read` makes of each item of a list in an answer. An item that it refuses is counted as dropped.
    pub fn read_list<T>(&mut self, answer: &Value, list: &str, read: impl Fn(&Value) -> Option<T>) -> Vec<T> {
        let given = items(answer, list);
        let kept: Vec<T> = given.iter().filter_map(read).collect();
        self.budget.usage.dropped += (given.len() - kept.len()) as u32;
        kept
    }
}
