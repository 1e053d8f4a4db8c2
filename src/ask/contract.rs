//! What a way of asking has to do.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::material::Material;
use super::prompts::Prompt;

/// One way of reaching a model.
pub trait Ask {
    /// The model's JSON object, which `question.prompt` must fit. Each call to the model, a failed one too, is
    /// counted in the budget, and none is made beyond it.
    fn ask(&mut self, question: &Question, budget: &mut Budget) -> Result<Value>;

    /// Checks that the model can be reached. It sends no note and spends nothing.
    fn probe(&self) -> Result<()>;
}

pub struct Question<'a> {
    pub prompt: &'a Prompt,
    /// The prompt's text, or the user's version of it.
    pub instructions: String,
    pub material: &'a Material,
    /// How many lines it is about, which bounds the lists in the answer.
    pub lines: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Usage {
    pub calls: u32,
    /// As the model's server counts them, or else estimated.
    pub tokens: u64,
    /// Findings that cited nothing, or that said what no cited line says.
    pub dropped: u32,
}

pub struct Budget {
    pub max_calls: u32,
    pub usage: Usage,
}

impl Budget {
    pub fn allows_a_call(&self) -> bool {
        self.usage.calls < self.max_calls
    }
}

/// About how many tokens a text takes.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 2 } else { 7 }).sum::<usize>() / 7
}
