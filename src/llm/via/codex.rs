//! Codex's `codex exec`, read-only and with as few tools as it can have. It has no flag for none at all.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::dialect::{Call, Completion, Dialect, last_words};
use crate::base::programs::Ended;
use crate::llm::question::Question;

const FLAGS: &str = r#"exec --ephemeral --ignore-user-config --ignore-rules --skip-git-repo-check -s read-only --json
    -c project_doc_max_bytes=0 -c web_search="disabled""#;
const DISABLED_FEATURES: &str = "shell_tool unified_exec view_image apps plugins hooks memories multi_agent goals
    image_generation browser_use computer_use sleep_tool";

pub struct Codex;

impl Dialect for Codex {
    fn call(&self, question: &Question, model: Option<&str>, scratch: &Path) -> Result<Call> {
        let schema_file = scratch.join("schema.json");
        std::fs::write(&schema_file, question.schema.unbounded().to_string())?;
        let schema_file = schema_file.to_string_lossy();
        let disabled = DISABLED_FEATURES.split_whitespace().flat_map(|feature| ["--disable", feature]);
        let arguments = FLAGS.split_whitespace().chain(disabled).chain(["--output-schema", &schema_file]);
        let mut call = Call::new(arguments, model, question.text());
        call.arguments.push("-".to_owned());
        Ok(call)
    }

    fn reply(&self, ended: &Ended) -> Result<Completion, String> {
        let events: Vec<Value> = ended.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let last_of = |kind: &str| events.iter().rfind(|event| event["type"] == kind);
        if let Some(message) = last_of("turn.failed").and_then(|event| event["error"]["message"].as_str()) {
            return Err(message.to_owned());
        }
        let Some(usage) = last_of("turn.completed").map(|event| &event["usage"]) else {
            return Err(last_words(ended));
        };
        let message = events.iter().map(|event| &event["item"]).rfind(|item| item["type"] == "agent_message");
        let text = message.and_then(|message| message["text"].as_str()).unwrap_or_default().to_owned();
        let counts = ["input_tokens", "output_tokens"].iter().filter_map(|name| usage[name].as_u64());
        Ok(Completion { text, tokens: counts.reduce(u64::saturating_add) })
    }
}
