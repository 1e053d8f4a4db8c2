//! Finds the JSON in what a chat endpoint sent back.

use anyhow::Result;
use serde_json::Value;

pub struct ReportedError {
    pub status: Option<u16>,
    pub message: String,
}

/// The error in a reply's body. Some servers send one with a 200.
pub fn error_in(body: &Value) -> Option<ReportedError> {
    let error = [&body["error"], &body["choices"][0]["error"]].into_iter().find(|error| !error.is_null())?;
    let code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
    let message = error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), str::to_owned);
    let status = code.and_then(|code| u16::try_from(code).ok()).filter(|code| (400..600).contains(code));
    Some(ReportedError { status, message })
}

/// The JSON object that the model answered with, or what is wrong with the answer.
pub fn answer_in(body: &Value) -> Result<Value, &'static str> {
    let choice = &body["choices"][0];
    let text = match &choice["message"]["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    let answer = match text.split_once("</think>") {
        Some((_, answer)) if !text.trim_start().starts_with('{') => answer,
        None if text.trim_start().starts_with("<think>") => return Err("was cut off while the model was thinking"),
        _ => &text,
    };
    if answer.trim().is_empty() {
        return Err("was empty");
    }
    // Only the outermost object counts: a whole one inside a cut-off answer would pass for the answer.
    let start = start_of_object(answer).ok_or("held no JSON")?;
    match serde_json::Deserializer::from_str(&answer[start..]).into_iter().next() {
        Some(Ok(value)) => Ok(value),
        Some(Err(error)) if error.is_eof() || choice["finish_reason"] == "length" => Err("was cut off"),
        _ => Err("was not valid JSON"),
    }
}

/// The first brace, or where there is talk before a code fence, the first one after the fence.
fn start_of_object(answer: &str) -> Option<usize> {
    let fence = answer.find("```").filter(|_| !answer.trim_start().starts_with('{'));
    let in_fence = fence.and_then(|fence| Some(fence + answer[fence..].find('{')?));
    in_fence.or_else(|| answer.find('{'))
}
