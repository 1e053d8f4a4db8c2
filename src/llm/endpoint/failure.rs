//! Why a call failed, which decides whether it is tried again and what the user is told to do.

use std::time::Duration;

use derive_more::{Display, Error};

use crate::llm::ask::TooLong;
use crate::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    NoAnswer,
    Key,
    Address,
    NoCredit,
    /// A rate limit, or trouble at the server.
    Passing,
    /// The server does not take some part of the request.
    Request,
    /// With the tokens that the model takes, if they are known.
    TooLong(Option<usize>),
    Refusal,
    /// The reply reached its cap, which thinking counts against.
    CapReached,
    BadAnswer,
}

#[derive(Debug, Display, Error)]
#[display("{message}")]
pub struct Failure {
    pub cause: Cause,
    pub retry_after: Option<Duration>,
    /// It goes on from "the endpoint".
    pub message: String,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, retry_after: None, message: message.into() }
    }

    pub fn unreachable(error: reqwest::Error) -> Self {
        Self::new(Cause::NoAnswer, format!("cannot be reached: {}", anyhow::Error::new(error).root_cause()))
    }
}

impl Cause {
    /// What a status means, together with the whole error that came with it.
    pub fn of(status: u16, error: &str) -> Self {
        pattern!(NO_CREDIT = r"(?i)insufficient[_ ](?:quota|balance|credits)|credit balance");
        pattern!(FILTERED = r"(?i)content[_ ](?:filter|policy|management)");
        pattern!(
            BAD_KEY = r"(?i)api[_ ]key[_ ](?:not valid|invalid|expired)|(?:invalid|incorrect|valid)[_ ]api[_ ]key"
        );
        match status {
            400 if BAD_KEY.is_match(error) => Self::Key,
            _ if status == 402 || NO_CREDIT.is_match(error) => Self::NoCredit,
            _ if FILTERED.is_match(error) => Self::Refusal,
            _ if status == 413 || TooLong::is_told_by(error) => Self::TooLong(None),
            401 | 403 => Self::Key,
            300..=399 | 404 => Self::Address,
            408 | 429 | 500.. => Self::Passing,
            _ => Self::Request,
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::NoAnswer => {
                "Check that the server runs at `llm.base_url`. A slow one needs more `llm.timeout_seconds`, or fewer \
                 `llm.batch_tokens`."
            }
            Self::Key => "Check the key in the variable that `llm.api_key_env` names.",
            Self::Address => "Check `llm.base_url`, which usually ends in /v1, and `llm.model`.",
            Self::NoCredit => "The account's credit or quota is used up, and waiting does not help. Check its billing.",
            Self::Passing => "Try again later.",
            Self::Request | Self::BadAnswer => "Try a more capable `llm.model`, or a smaller `llm.batch_tokens`.",
            Self::TooLong(_) => {
                "Give the model a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower `llm.batch_tokens`."
            }
            Self::Refusal => {
                "It will refuse again. Use another provider, or keep the file out with `roles: {FILE: record}`."
            }
            Self::CapReached => "Use a model that thinks less or has a larger context, or lower `llm.batch_tokens`.",
        }
    }
}
