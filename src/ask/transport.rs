//! Sends async-openai's requests, and keeps what its own errors lose: the status, and how long to wait.

use std::time::Duration;

use anyhow::Result;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use jiff::Timestamp;

use super::reply;

/// A call that failed. The message goes on from "the endpoint".
#[derive(Debug)]
pub struct Failure {
    pub status: Option<u16>,
    pub retry_after: Option<Duration>,
    pub message: String,
}

impl Failure {
    pub fn new(status: Option<u16>, message: impl Into<String>) -> Self {
        Self { status, retry_after: None, message: message.into() }
    }

    pub fn unreachable(error: reqwest::Error) -> Self {
        Self::new(None, format!("cannot be reached: {}", anyhow::Error::new(error).root_cause()))
    }
}

impl From<OpenAIError> for Failure {
    fn from(error: OpenAIError) -> Self {
        match error {
            OpenAIError::Boxed(error) => match error.downcast::<Self>() {
                Ok(own) => *own,
                Err(other) => Self::new(None, other.to_string()),
            },
            OpenAIError::Reqwest(error) => Self::unreachable(error),
            _ => Self::new(Some(200), "sent a reply that is not JSON"),
        }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

pub async fn send(http: reqwest::Client, factory: HttpRequestFactory) -> Result<reqwest::Response, OpenAIError> {
    let mut request = factory.build().await?;
    if request.headers().get("authorization").is_some_and(|value| value.as_bytes().trim_ascii() == b"Bearer") {
        request.headers_mut().remove("authorization");
    }
    let response = http.execute(request).await?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let retry_after = response.headers().get("retry-after").and_then(|value| wait_of(value.to_str().ok()?));
    let body = response.text().await.unwrap_or_default();
    let reported = serde_json::from_str(&body).ok().and_then(|body| reply::error_in(&body));
    let message = format!("answered {status}: {}", reported.map_or(body, |error| error.message));
    Err(OpenAIError::Boxed(Box::new(Failure { status: Some(status.as_u16()), retry_after, message })))
}

/// A `Retry-After` header holds seconds or a date.
fn wait_of(header: &str) -> Option<Duration> {
    let seconds = match header.parse() {
        Ok(seconds) => seconds,
        Err(_) => jiff::fmt::rfc2822::parse(header).ok()?.timestamp().duration_since(Timestamp::now()).as_secs_f64(),
    };
    Duration::try_from_secs_f64(seconds).ok()
}
