//! What a hook is given on standard input: plain text, or an agent's JSON.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

/// A transcript grows without bound, and only its last turn counts.
const TRANSCRIPT_TAIL_BYTES: u64 = 8 << 20;

pub struct HookInput {
    text: String,
    /// Null for plain text.
    event: Value,
}

impl HookInput {
    pub fn of_text(text: String) -> Self {
        Self { text, event: Value::Null }
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let is_event = ["prompt", "transcript_path", "hook_event_name"].iter().any(|key| json.get(key).is_some());
        Self { text: String::from_utf8_lossy(bytes).into_owned(), event: if is_event { json } else { Value::Null } }
    }

    pub fn is_an_event(&self) -> bool {
        !self.event.is_null()
    }

    /// The agent's current folder.
    pub fn folder(&self) -> Option<PathBuf> {
        self.event["cwd"].as_str().map(PathBuf::from)
    }

    /// Claude Code has the message in `prompt`, and Hermes in `extra.user_message`.
    pub fn prompt(&self) -> &str {
        let message = self.event["prompt"].as_str().or(self.event["extra"]["user_message"].as_str());
        if self.is_an_event() { message.unwrap_or_default() } else { &self.text }
    }

    /// The conversation, if what the hook prints stays in it. Hermes shows that to the model for one turn only.
    pub fn conversation(&self) -> Option<&str> {
        self.event["session_id"].as_str().filter(|_| self.event["hook_event_name"] == "UserPromptSubmit")
    }

    /// The prompt, or where a turn has ended, the one that began it.
    pub fn users_turn(&self) -> Result<String> {
        match self.event["transcript_path"].as_str().filter(|_| self.prompt().is_empty()) {
            Some(path) => last_users_turn(path.as_ref()).with_context(|| format!("cannot read the transcript {path}")),
            None => Ok(self.prompt().to_owned()),
        }
    }
}

fn last_users_turn(transcript: &Path) -> Result<String> {
    let mut file = File::open(transcript)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TRANSCRIPT_TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.take(TRANSCRIPT_TAIL_BYTES).read_to_end(&mut tail)?;
    let mut records = tail.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    Ok(records.find_map(|record| typed_text(&record)).unwrap_or_default())
}

/// Claude Code files the results of tools, its own notices and its subagents' orders under the user too.
fn typed_text(record: &Value) -> Option<String> {
    let is_the_programs = ["isMeta", "isSidechain", "isCompactSummary"].iter().any(|flag| record[flag] == true);
    let is_from_elsewhere = record["origin"]["kind"].as_str().is_some_and(|kind| kind != "human");
    if record["type"] != "user" || is_the_programs || is_from_elsewhere {
        return None;
    }
    match &record["message"]["content"] {
        Value::String(text) => Some(text.clone()),
        Value::Array(blocks) if !blocks.iter().any(|block| block["type"] == "tool_result") => {
            Some(blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"))
        }
        _ => None,
    }
}
