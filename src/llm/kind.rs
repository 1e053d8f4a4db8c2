//! What a kind of question has to say of itself.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::base::usage;
use crate::config::{Answerer, Job, Llm};
use crate::review::Phrase;
use crate::store::index::Line;

/// The type is what the ids in one question stand for, and is stored with it.
pub trait QuestionKind: Serialize + DeserializeOwned {
    /// A file of this name in `llm.prompts_dir` replaces the prompt.
    const NAME: &str;
    const PROMPT: &str;
    const JOB: Job;

    /// Its fields are lists. The schema that a model gets comes from it.
    type Reply: DeserializeOwned + JsonSchema;
    /// The name and the text of a prompt that follows its own, and that another kind has too.
    const SHARED_PROMPT: Option<(&str, &str)> = None;

    /// Checks a reply against the files as they are now, and stores what it comes to. It runs inside a transaction.
    fn take(self, reply: Self::Reply, app: &App, answerer: Answerer) -> Result<Taken>;

    /// The prompts, or the user's versions of them.
    fn instructions(config: &Llm) -> Result<String> {
        let prompts = [(Self::NAME, Self::PROMPT)].into_iter().chain(Self::SHARED_PROMPT);
        Ok(prompts.map(|(name, text)| users_version(config, name, text)).collect::<Result<Vec<String>>>()?.join("\n"))
    }
}

fn users_version(config: &Llm, name: &str, built_in: &str) -> Result<String> {
    let Some(folder) = &config.prompts_dir else { return Ok(built_in.to_owned()) };
    let file = folder.join(format!("{name}.md"));
    if folder.is_dir() && !file.exists() {
        return Ok(built_in.to_owned());
    }
    std::fs::read_to_string(&file)
        .map_err(|error| usage(format!("cannot read {}: {error}", file.display()), "Check `llm.prompts_dir`."))
}

/// What a reply came to.
#[derive(Default)]
pub struct Taken {
    /// How many suggestions it gave.
    pub found: usize,
    /// How many of its items did not pass the checks.
    pub dropped: u32,
    /// For a report to say in place of the number of suggestions.
    pub summary: Option<Phrase>,
    /// For a report to list.
    pub lines: Vec<Line>,
}
