//! OpenClaw's `openclaw infer model run`: one completion by the agent's model, with no tools, memory or transcript.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::dialect::{Call, Completion, Dialect, last_words};
use crate::base::programs::Ended;
use crate::base::refused;
use crate::llm::ask::TooLong;
use crate::llm::question::Question;

/// It takes the prompt only as an argument, and Linux allows one no more bytes than this.
const MAX_ARGUMENT_BYTES: usize = (128 << 10) - 1;

pub struct OpenClawCommand;

impl Dialect for OpenClawCommand {
    fn call(&self, question: &Question, model: Option<&str>, _: &Path) -> Result<Call> {
        let prompt = question.text();
        if prompt.len() > MAX_ARGUMENT_BYTES {
            let problem = refused("openclaw takes at most 128 KiB", "Lower `llm.batch_tokens`.");
            return Err(problem.context(TooLong { context: None }));
        }
        Ok(Call::new(["infer", "model", "run", "--json", "--prompt", &prompt], model, String::new()))
    }

    fn reply(&self, ended: &Ended) -> Result<Completion, String> {
        let output: Value = serde_json::from_str(&ended.stdout).unwrap_or_default();
        match output["outputs"][0]["text"].as_str() {
            Some(text) if ended.status.success() => Ok(Completion { text: text.to_owned(), tokens: None }),
            _ => Err(output["error"]["message"].as_str().map_or_else(|| last_words(ended), str::to_owned)),
        }
    }
}
