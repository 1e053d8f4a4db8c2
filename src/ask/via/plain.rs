//! Any command: the question on standard input, and the reply on standard output.

use std::path::Path;

use anyhow::Result;

use super::dialect::{Call, Dialect, Reply, last_words};
use crate::ask::question::Question;
use crate::programs::Ended;

pub struct Plain;

impl Dialect for Plain {
    fn call(&self, question: &Question, _: Option<&str>, _: &Path) -> Result<Call> {
        Ok(Call { arguments: Vec::new(), input: question.text() })
    }

    fn reply(&self, ended: &Ended) -> Result<Reply, String> {
        if !ended.status.success() {
            return Err(last_words(ended));
        }
        Ok(Reply { text: ended.stdout.clone(), tokens: None })
    }
}
