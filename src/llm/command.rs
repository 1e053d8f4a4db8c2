//! Asks through a program: with no shell, in an empty folder, and within a time limit.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::answer::Answer;
use super::ask::{Ask, Budget, TooLong};
use super::question::{Question, estimate_tokens};
use super::via::{Completion, Dialect, dialect_of};
use crate::base::programs::{self, Ended};
use crate::base::{refused, usage};
use crate::config::Llm;
use crate::secrets;
use crate::text::{one_line, pattern, shorten};

pub struct ModelCommand {
    program: PathBuf,
    /// The user's own arguments, which go before the dialect's.
    arguments: Vec<String>,
    dialect: &'static dyn Dialect,
    model: Option<String>,
    agent: Option<String>,
    time_limit: Duration,
}

impl Ask for ModelCommand {
    /// A failed call is not repeated, as these programs retry by themselves.
    fn ask(&mut self, question: &Question, budget: &mut Budget) -> Result<Answer> {
        if !budget.allows_a_call() {
            return Err(refused("the budget of calls is spent", "Raise `llm.max_calls`, or wait for the next run."));
        }
        budget.usage.calls += 1;
        let ended = self.run(question)?;
        let Completion { text, tokens } = self.dialect.reply(&ended).map_err(|message| self.problem_of(&message))?;
        budget.usage.add_tokens(tokens, question.tokens() + estimate_tokens(&text));
        Answer::read(&text, &question.schema).map_err(|flaw| {
            let hint =
                "It must print the model's reply, which is one JSON object. Try it by hand, or use another model.";
            refused(format!("{} gave an answer that {flaw}", self.program.display()), hint)
        })
    }

    fn probe(&self) -> Result<String> {
        Ok(format!("{} is there; it was not run, so its login is untried", self.program.display()))
    }
}

impl ModelCommand {
    pub fn new(config: &Llm, path: &[PathBuf], agent: Option<String>) -> Result<Self> {
        let mut words = config.command.iter().cloned();
        let name = words.next().or(config.via.map(|via| via.to_string())).unwrap_or_default();
        let program = programs::find(&name, path).ok_or_else(|| {
            let hint =
                "Install it, or put its full path first in `llm.command`, and each argument in an item of its own.";
            usage(format!("found no program `{name}` that can be run"), hint)
        })?;
        Ok(Self {
            program: std::path::absolute(program)?,
            arguments: words.collect(),
            dialect: dialect_of(config.via),
            model: config.model.clone(),
            agent,
            time_limit: Duration::from_secs(config.timeout_seconds.into()),
        })
    }

    fn run(&self, question: &Question) -> Result<Ended> {
        let scratch =
            tempfile::Builder::new().prefix("memsleep-").tempdir().context("cannot make a temporary folder")?;
        let empty_folder = scratch.path().join("empty");
        std::fs::create_dir(&empty_folder)?;
        let call = self.dialect.call(question, self.model.as_deref(), scratch.path())?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).args(call.arguments).current_dir(&empty_folder).env("PWD", &empty_folder);
        command.args(self.agent.iter().flat_map(|id| ["--agent", id]));
        programs::run(command, &call.input, self.time_limit).map_err(|error| {
            refused(format!("{error:#}"), "Check that it works by hand, and that `llm.timeout_seconds` suffices.")
        })
    }

    fn problem_of(&self, message: &str) -> anyhow::Error {
        pattern!(NO_LOGIN = r"(?i)logged in|log ?in\b|\b401\b|unauthori[sz]ed|api key|authenticat|credentials");
        pattern!(LIMIT = r"(?i)\b(?:usage|session|weekly|rate|your \w+)[ _]limit|\b429\b|quota|credit");
        let is_too_long = TooLong::is_told_by(message);
        let hint = if is_too_long {
            "Lower `llm.batch_tokens`."
        } else if LIMIT.is_match(message) {
            "Its allowance is used up for now. Nothing is lost: the next run takes up the same lines."
        } else if NO_LOGIN.is_match(message) {
            "Run it by hand as the user that memsleep runs as, and log in."
        } else {
            "Check that it works by hand, as the user that memsleep runs as."
        };
        let said = shorten(&one_line(&secrets::mask(message)), 400);
        let problem = refused(format!("{} failed: {said}", self.program.display()), hint);
        if is_too_long { problem.context(TooLong { context: None }) } else { problem }
    }
}
