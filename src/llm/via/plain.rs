//! Any command: the question on standard input, and the reply on standard output.

use std::path::Path;

use anyhow::Result;

use super::dialect::{Call, Completion, Dialect, last_words};
use crate::base::programs::Ended;
use crate::llm::question::Question;

pub struct PlainCommand;

impl Dialect for PlainCommand {
    fn call(&self, question: &Question, _: Option<&str>, _: &Path) -> Result<Call> {
        Ok(Call { arguments: Vec::new(), input: question.text() })
    }

    fn reply(&self, ended: &Ended) -> Result<Completion, String> {
        if !ended.status.success() {
            return Err(last_words(ended));
        }
        Ok(Completion { text: ended.stdout.clone(), tokens: None })
    }
}
