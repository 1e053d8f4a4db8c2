//! Finds the answer in what a chat endpoint sent back, or the reason that there is none.

use std::time::Duration;

use serde_json::Value;

use super::failure::{Cause, Failure};
use crate::llm::answer::{Answer, Flaw};
use crate::llm::question::Question;
use crate::text::pattern;

/// The error in a reply's body. Some servers send one with a 200, and Gemini puts it into a list.
pub fn error_in(body: &Value) -> Option<&Value> {
    [&body["error"], &body[0]["error"], &body["choices"][0]["error"]].into_iter().find(|error| !error.is_null())
}

pub fn message_of(error: &Value) -> String {
    error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), str::to_owned)
}

pub fn failure_of(error: &Value) -> Failure {
    let code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
    let status = code.and_then(|code| u16::try_from(code).ok()).filter(|code| (400..600).contains(code));
    let cause = Cause::of(status.unwrap_or(500), &error.to_string());
    let failure = Failure::new(cause, format!("answered with an error: {}", message_of(error)));
    Failure { retry_after: wait_in(&error.to_string()), ..failure }
}

/// The wait that an error asks for in its own text.
pub fn wait_in(error: &str) -> Option<Duration> {
    pattern!(WAIT = r#"(?i)(?:"retryDelay": *"|(?:retry|try again) in )(\d+(?:\.\d+)?)s"#);
    Duration::try_from_secs_f64(WAIT.captures(error)?[1].parse().ok()?).ok()
}

pub fn answer_in(body: &Value, question: &Question) -> Result<Answer, Failure> {
    let choice = &body["choices"][0];
    let has_refused = choice["message"]["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
    if has_refused || choice["finish_reason"] == "content_filter" {
        return Err(Failure::new(Cause::Refusal, "refused to answer, by its content filter"));
    }
    let tokens_read = body["usage"]["prompt_tokens"].as_u64().map(|tokens| tokens as usize);
    if let Some(read) = tokens_read.filter(|read| was_cut_to(*read, question.tokens())) {
        let message = format!("read only {read} of about {} tokens, as its context is too small", question.tokens());
        return Err(Failure::new(Cause::TooLong(Some(read)), message));
    }
    let text: String = match &choice["message"]["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    let flaw = match Answer::read(&text, &question.schema) {
        // From a model that was given a schema, `{}` is a failure and no verdict.
        Ok(answer) if answer.is_blank() => Flaw::OtherShape,
        Ok(answer) => return Ok(answer),
        Err(flaw) => flaw,
    };
    if choice["finish_reason"] == "length" {
        return Err(Failure::new(Cause::CapReached, "cut off the reply at its limit of tokens, thinking included"));
    }
    Err(Failure::new(Cause::BadAnswer, format!("gave an answer that {flaw}")))
}

/// Ollama cuts a long prompt from the front, and says so only in its count. Tokenizers differ from the estimate by up
/// to half, so a lower count is a cut only if it is far lower, or is the size of a context.
fn was_cut_to(read: usize, estimated: usize) -> bool {
    let is_size_of_a_context = (10..=16).any(|power| read.abs_diff(1 << power) <= 8);
    (is_size_of_a_context && read < estimated) || (read >= 2000 && read < estimated * 2 / 5)
}

#[cfg(test)]
mod tests {
    use super::was_cut_to;

    #[test]
    fn a_frugal_tokenizer_is_not_taken_for_a_cut() {
        assert!(was_cut_to(4096, 5600) && was_cut_to(2050, 5600) && was_cut_to(6000, 20_000));
        assert!(!was_cut_to(3400, 5600) && !was_cut_to(4096, 4000) && !was_cut_to(10, 5600));
    }
}
