//! Sends async-openai's requests, and keeps what its own errors lose: the status, and how long to wait.

use std::time::Duration;

use anyhow::Result;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use jiff::Timestamp;

use super::failure::{Cause, Failure};
use super::reply;

impl From<OpenAIError> for Failure {
    fn from(error: OpenAIError) -> Self {
        match error {
            OpenAIError::Boxed(error) => match error.downcast::<Self>() {
                Ok(own) => *own,
                Err(other) => Self::new(Cause::NoAnswer, other.to_string()),
            },
            OpenAIError::Reqwest(error) => Self::unreachable(error),
            _ => Self::new(Cause::BadAnswer, "sent a reply that is not JSON"),
        }
    }
}

/// `query` is that of the configured address. It has to follow the path that async-openai adds.
pub async fn send(
    http: reqwest::Client,
    query: Option<String>,
    factory: HttpRequestFactory,
) -> Result<reqwest::Response, OpenAIError> {
    let mut request = factory.build().await?;
    request.url_mut().set_query(query.as_deref());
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
    let retry_after = retry_after.or_else(|| reply::wait_in(&body));
    let cause = Cause::of(status.as_u16(), &body);
    let reported = serde_json::from_str(&body).ok().and_then(|body| reply::error_in(&body).map(reply::message_of));
    let message = format!("answered {status}: {}", reported.unwrap_or(body));
    Err(OpenAIError::Boxed(Box::new(Failure { cause, retry_after, message })))
}

/// A `Retry-After` header holds seconds or a date.
fn wait_of(header: &str) -> Option<Duration> {
    let seconds = match header.parse() {
        Ok(seconds) => seconds,
        Err(_) => jiff::fmt::rfc2822::parse(header).ok()?.timestamp().duration_since(Timestamp::now()).as_secs_f64(),
    };
    Duration::try_from_secs_f64(seconds).ok()
}
