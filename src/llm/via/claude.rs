//! Claude Code's `claude -p`, with no tools, hooks, MCP servers, CLAUDE.md or transcript.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::dialect::{Call, Completion, Dialect, last_words};
use crate::base::programs::Ended;
use crate::llm::question::Question;

/// Not `--bare`, which would also ignore the user's login.
const FLAGS: [&str; 8] =
    ["-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence", "--output-format", "json"];
const TOKEN_COUNTS: [&str; 4] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

pub struct Claude;

impl Dialect for Claude {
    fn call(&self, question: &Question, model: Option<&str>, _: &Path) -> Result<Call> {
        let schema = question.schema.unbounded().to_string();
        let own = ["--system-prompt", &question.instructions, "--json-schema", &schema];
        Ok(Call::new(FLAGS.into_iter().chain(own), model, question.data.clone()))
    }

    fn reply(&self, ended: &Ended) -> Result<Completion, String> {
        let output: Value = serde_json::from_str(&ended.stdout).map_err(|_| last_words(ended))?;
        let said = output["result"].as_str();
        // Its `subtype` is "success" after an error too.
        if output["is_error"] == true || !ended.status.success() {
            return Err(said.or(output["errors"][0].as_str()).map_or_else(|| last_words(ended), str::to_owned));
        }
        let text = match &output["structured_output"] {
            Value::Null => said.unwrap_or_default().to_owned(),
            structured => structured.to_string(),
        };
        let counts = TOKEN_COUNTS.iter().filter_map(|name| output["usage"][name].as_u64());
        Ok(Completion { text, tokens: counts.reduce(u64::saturating_add) })
    }
}
