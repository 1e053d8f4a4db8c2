//! What memsleep has to know of a program to ask through it.

use std::path::Path;

use anyhow::Result;

use crate::base::programs::Ended;
use crate::llm::question::Question;

pub trait Dialect {
    /// `scratch` is a folder for files that the program is to read.
    fn call(&self, question: &Question, model: Option<&str>, scratch: &Path) -> Result<Call>;

    /// The model's reply, or the program's own words for what went wrong.
    fn reply(&self, ended: &Ended) -> Result<Completion, String>;
}

pub struct Call {
    pub arguments: Vec<String>,
    /// For standard input.
    pub input: String,
}

impl Call {
    pub fn new<'a>(arguments: impl IntoIterator<Item = &'a str>, model: Option<&'a str>, input: String) -> Self {
        let choice_of_model = model.into_iter().flat_map(|model| ["--model", model]);
        Self { arguments: arguments.into_iter().chain(choice_of_model).map(str::to_owned).collect(), input }
    }
}

pub struct Completion {
    pub text: String,
    /// If the program counts them.
    pub tokens: Option<u64>,
}

/// How a program ended, with the last lines that it printed.
pub fn last_words(ended: &Ended) -> String {
    let printed = if ended.stderr.trim().is_empty() { &ended.stdout } else { &ended.stderr };
    let plain = console::strip_ansi_codes(printed);
    let lines: Vec<&str> = plain.lines().filter(|line| !line.trim().is_empty()).collect();
    format!("{} ({})", lines[lines.len().saturating_sub(3)..].join(" "), ended.status)
}

/// Any command: the question on standard input, and the reply on standard output.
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
