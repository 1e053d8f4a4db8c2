//! Claude Code's hooks for the digest, the owner's commands, and the subagent that answers questions. Codex has the first.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::args::Global;
use super::output::{self, Output};
use super::{environment, hooks};
use crate::agents::Agent;
use crate::api::digest::{Digest, Reader, chat};
use crate::app::App;
use crate::base::{explain, refused};
use crate::history::Channel;
use crate::jobs::{note_failure, take_answer};
use crate::llm::find_question;
use crate::store::StoredQuestion;
use crate::text::pattern;

const READER: &str = "memsleep:reader";
/// It opens the subagent's prompt, before the question's id, and is found again in its transcript.
const MARK: &str = "memsleep question";
const TRANSCRIPT_HEAD_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Input {
    cwd: Option<PathBuf>,
    #[serde(flatten)]
    event: Event,
}

#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
enum Event {
    SessionStart,
    UserPromptExpansion { command_name: String, command_args: String },
    PreToolUse { tool_input: Value },
    SubagentStop { agent_transcript_path: PathBuf, last_assistant_message: Option<String> },
}

/// It never fails a conversation. The user is shown what went wrong with a command.
pub fn run(global: &Global, out: Output) -> Result<()> {
    match output::standard_input().and_then(|text| respond(global, serde_json::from_str(&text)?)) {
        Ok(Value::Null) => {}
        Ok(response) => output::print(&format!("{response}\n"))?,
        Err(error) => _ = out.fail(&error),
    }
    Ok(())
}

fn respond(global: &Global, Input { cwd, event }: Input) -> Result<Value> {
    let global = Global { only_reads: true, hook_folder: cwd, ..global.clone() };
    let apps = || {
        if hooks::has_no_memory(&global) {
            return Err(refused("this project has no memory", "Claude Code makes it when it first remembers."));
        }
        let mut app = environment::app(&global, Channel::Chat)?;
        let companion = app.companion.take().map(|companion| *companion);
        Ok([app].into_iter().chain(companion).filter(|app| !app.workspace.layout.is_read_only()).collect::<Vec<App>>())
    };
    Ok(match event {
        Event::SessionStart if hooks::has_no_memory(&global) => Value::Null,
        Event::SessionStart => greet(&apps()?, Reader(global.agent.or(Some(Agent::ClaudeCode))))?,
        Event::UserPromptExpansion { command_name, command_args } => {
            let verb = command_name.trim_start_matches("memsleep:");
            let done = apps().and_then(|apps| {
                if verb == "answer" { list_questions(&apps) } else { carry_out(&apps, verb, &command_args) }
            });
            done.unwrap_or_else(|error| in_place_of_the_model(&explain(&error)))
        }
        Event::PreToolUse { tool_input } if tool_input["subagent_type"] != READER => Value::Null,
        Event::PreToolUse { tool_input } => {
            let mut output = apps().and_then(|apps| hand_over(&apps, tool_input)).unwrap_or_else(
                |error| json!({"permissionDecision": "deny", "permissionDecisionReason": explain(&error)}),
            );
            output["hookEventName"] = "PreToolUse".into();
            json!({"hookSpecificOutput": output})
        }
        Event::SubagentStop { agent_transcript_path, last_assistant_message } => {
            let said = take_reply(&apps()?, &agent_transcript_path, &last_assistant_message.unwrap_or_default());
            json!({"systemMessage": format!("memsleep: {}", said.unwrap_or_else(|error| explain(&error)))})
        }
    })
}

/// The user sees a system message, and the model does not.
fn greet(apps: &[App], reader: Reader) -> Result<Value> {
    if !apps.first().is_some_and(|app| app.config.schedule.digest_cron().is_ok_and(|cron| cron.is_some())) {
        return Ok(Value::Null);
    }
    let digest = Digest::of(apps, reader, false);
    // Nobody reads along when a script runs `claude -p`.
    if !environment::variable("CLAUDE_CODE_ENTRYPOINT").is_some_and(|way| way.starts_with("sdk")) {
        digest.mark_as_told()?;
    }
    let text = digest.message.text.trim_end();
    Ok(if text.is_empty() { Value::Null } else { json!({"systemMessage": text}) })
}

fn in_place_of_the_model(text: &str) -> Value {
    json!({"decision": "block", "reason": text.trim_end()})
}

fn carry_out(apps: &[App], verb: &str, arguments: &str) -> Result<Value> {
    Ok(in_place_of_the_model(&chat::reply_to(apps, Agent::ClaudeCode, &format!("{verb} {arguments}"))?.text))
}

/// The model that has tools gets only their ids.
fn list_questions(apps: &[App]) -> Result<Value> {
    let waiting: Vec<Vec<StoredQuestion>> = apps.iter().map(App::waiting_questions).collect::<Result<_>>()?;
    let ids: Vec<String> = waiting.iter().flatten().map(|question| question.id.to_string()).collect();
    if ids.is_empty() {
        return Ok(in_place_of_the_model("No question waits."));
    }
    let context = format!("The ids of memsleep's waiting questions: {}", ids.join(", "));
    Ok(json!({"hookSpecificOutput": {"hookEventName": "UserPromptExpansion", "additionalContext": context}}))
}

/// The one in which a question waits. Otherwise the first will say that none does.
fn app_with_question<'a>(apps: &'a [App], id: &str) -> Result<&'a App> {
    apps.iter().find(|app| find_question(app, id).is_ok()).or(apps.first()).context("this project has no memory")
}

/// Puts the question in place of its id.
fn hand_over(apps: &[App], mut call: Value) -> Result<Value> {
    pattern!(ID = r"\b[0-9a-f]{8}\b");
    let prompt = call["prompt"].as_str().unwrap_or_default();
    let id = ID.find(prompt).map_or("", |id| id.as_str());
    let question = find_question(app_with_question(apps, id)?, id)?;
    call["prompt"] = format!("{MARK} {}\n\n{}", question.id, question.prompt).into();
    Ok(json!({"updatedInput": call}))
}

fn take_reply(apps: &[App], transcript: &Path, reply: &str) -> Result<String> {
    pattern!(MARKED_ID = format!(r#""{MARK} ([0-9a-f]{{8}})"#));
    let mut head = Vec::new();
    let file = std::fs::File::open(transcript).context("cannot read the subagent's transcript")?;
    file.take(TRANSCRIPT_HEAD_BYTES).read_to_end(&mut head)?;
    let head = String::from_utf8_lossy(&head);
    let id = &MARKED_ID.captures(&head).context("the subagent was given no question")?[1];
    let app = app_with_question(apps, id)?;
    let answered = take_answer(app, id, reply).inspect_err(|error| _ = note_failure(app, id, &error.to_string()))?;
    Ok(answered.summary)
}
