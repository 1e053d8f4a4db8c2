//! Asks an OpenAI-compatible endpoint for JSON, within a time limit and a budget of calls.

use std::time::Duration;

use anyhow::Result;
use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::prompts::Prompt;
use super::reply;
use crate::problem::{refused, usage};
use crate::site::Site;
use crate::text::{one_line, shorten};
use crate::workspace::secrets;

const OPENAI: &str = "https://api.openai.com/v1";
const RETRIES: u32 = 2;
const MAX_ANSWER_TOKENS: u32 = 4096;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub calls: u32,
    /// As the endpoint counts them, or else estimated.
    pub tokens: u64,
    /// Findings that cited nothing, or that said what no cited line says.
    pub dropped: u32,
}

/// About how many tokens a text takes.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 2 } else { 7 }).sum::<usize>() / 7
}

/// A call that failed, with what async-openai's own errors lose.
#[derive(Debug, Default)]
struct Failure {
    status: Option<u16>,
    retry_after: Option<Duration>,
    message: String,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

async fn send(http: reqwest::Client, factory: HttpRequestFactory) -> Result<reqwest::Response, OpenAIError> {
    let mut request = factory.build().await?;
    if request.headers().get("authorization").is_some_and(|value| value.as_bytes().trim_ascii() == b"Bearer") {
        request.headers_mut().remove("authorization");
    }
    let response = http.execute(request).await?;
    if response.status().is_success() {
        return Ok(response);
    }
    let status = response.status();
    let retry_after = response.headers().get("retry-after").and_then(|value| {
        let value = value.to_str().ok()?;
        let until = || {
            Some(
                jiff::fmt::rfc2822::parse(value).ok()?.timestamp().duration_since(jiff::Timestamp::now()).as_secs_f64(),
            )
        };
        Duration::try_from_secs_f64(value.parse().ok().or_else(until)?).ok()
    });
    let body = response.text().await.unwrap_or_default();
    let said = serde_json::from_str(&body).ok().and_then(|body| reply::error_in(&body)).map_or(body, |error| error.1);
    Err(OpenAIError::Boxed(Box::new(Failure {
        status: Some(status.as_u16()),
        retry_after,
        message: format!("answered {status}: {said}"),
    })))
}

pub struct Chat<'a> {
    site: &'a Site,
    runtime: tokio::runtime::Runtime,
    client: Client<OpenAIConfig>,
    budget: u32,
    /// Optional parts of a request, each given up once the server rejects it.
    sends_format: bool,
    sends_sampling: bool,
    pub usage: Usage,
}

impl<'a> Chat<'a> {
    /// `spent` is what earlier tries of the same run took from the budget.
    pub fn new(site: &'a Site, spent: u32) -> Result<Self> {
        let llm = &site.config.llm;
        if llm.base_url.is_none() && llm.model.is_none() {
            return Err(usage(
                "the llm engine has no endpoint",
                "Set `llm.base_url` and `llm.model`, or use --engine local.",
            ));
        }
        let key = site.host.api_key.as_deref().unwrap_or_default().trim();
        if let Some(name) =
            llm.key_variable().filter(|_| key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return Err(usage(
                format!("the variable {name} holds no usable API key"),
                "Set it, or change `llm.api_key_env`.",
            ));
        }
        // Every field is set, because async-openai would fill the others from the environment.
        let base =
            llm.base_url.as_deref().unwrap_or(OPENAI).trim_end_matches('/').trim_end_matches("/chat/completions");
        let config = OpenAIConfig::new().with_api_base(base).with_api_key(key).with_org_id("").with_project_id("");
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build()?;
        let client = Client::build(http.clone(), config)
            .with_http_service(tower::service_fn(move |factory| send(http.clone(), factory)));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let budget = u32::from(llm.max_calls).saturating_sub(spent);
        Ok(Self { site, runtime, client, budget, sends_format: true, sends_sampling: true, usage: Usage::default() })
    }

    /// Checks that the endpoint is there and takes the key. It sends no note and runs no model.
    pub fn probe(&self) -> Result<()> {
        use async_openai::config::Config;
        let config = self.client.config();
        let request =
            reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build()?.get(config.url("/models"));
        let request = self.site.host.api_key.iter().fold(request, |request, key| request.bearer_auth(key.trim()));
        let failure = match self.runtime.block_on(async { request.timeout(Duration::from_secs(10)).send().await }) {
            Ok(reply) if reply.status().is_success() || matches!(reply.status().as_u16(), 405 | 501) => {
                return Ok(());
            }
            Ok(reply) => Failure {
                status: Some(reply.status().as_u16()),
                retry_after: None,
                message: format!("answered {} when asked for its models", reply.status()),
            },
            Err(error) => Failure {
                message: format!("cannot be reached: {}", anyhow::Error::new(error).root_cause()),
                ..Failure::default()
            },
        };
        Err(self.explain(&failure))
    }

    pub fn has_budget(&self) -> bool {
        self.usage.calls < self.budget
    }

    /// Sends `data`, which must be masked already, and returns the model's JSON object about its `lines`.
    pub fn ask(&mut self, prompt: &Prompt, data: &Value, lines: usize) -> Result<Value> {
        let llm = &self.site.config.llm;
        let messages =
            json!([{"role": "system", "content": prompt.text(llm)?}, {"role": "user", "content": data.to_string()}]);
        let limit = Duration::from_secs(llm.timeout_seconds.into());
        let (mut retries, mut last) =
            (0, Failure { message: "was not called: the budget of calls is spent".into(), ..Failure::default() });
        while self.has_budget() {
            last = match self.call(prompt, &messages, lines, limit) {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let blames_format = ["response_format", "schema", "grammar"].iter().any(|word| last.message.contains(word));
            let wait = last.retry_after.unwrap_or(Duration::from_millis(500 << retries));
            match last.status {
                Some(400..) if self.sends_format && blames_format => self.sends_format = false,
                Some(400 | 422) if self.sends_sampling => self.sends_sampling = false,
                Some(400 | 422) if self.sends_format => self.sends_format = false,
                Some(200 | 408 | 429 | 500..) if retries < RETRIES && wait <= limit => {
                    retries += 1;
                    std::thread::sleep(if last.status == Some(200) { Duration::ZERO } else { wait });
                }
                _ => break,
            }
        }
        Err(self.explain(&last))
    }

    fn call(&mut self, prompt: &Prompt, messages: &Value, lines: usize, limit: Duration) -> Result<Value, Failure> {
        let mut request =
            json!({"model": self.site.config.llm.model.as_deref().unwrap_or("default"), "messages": messages});
        if self.sends_format {
            request["response_format"] = json!({"type": "json_schema", "json_schema": {"name": prompt.name, "strict": true, "schema": prompt.schema(lines)}});
        }
        if self.sends_sampling {
            (request["temperature"], request["max_tokens"]) = (0.into(), MAX_ANSWER_TOKENS.into());
        }
        self.usage.calls += 1;
        let failure = |status: Option<u16>, message: String| Failure { status, retry_after: None, message };
        let reply = self
            .runtime
            .block_on(async { tokio::time::timeout(limit, self.client.chat().create_byot::<_, Value>(request)).await });
        let body = match reply {
            Ok(Ok(body)) => body,
            Err(_) => return Err(failure(None, format!("did not answer within {} s", limit.as_secs()))),
            Ok(Err(OpenAIError::Boxed(error))) => {
                return Err(error.downcast().map_or_else(|other| failure(None, other.to_string()), |own| *own));
            }
            Ok(Err(OpenAIError::Reqwest(error))) => {
                return Err(failure(None, format!("cannot be reached: {}", anyhow::Error::new(error).root_cause())));
            }
            Ok(Err(_)) => return Err(failure(Some(200), "sent a reply that is not JSON".into())),
        };
        if let Some((status, said)) = reply::error_in(&body) {
            return Err(failure(status.or(Some(500)), format!("answered with an error: {said}")));
        }
        let estimate =
            || (estimate_tokens(&messages.to_string()) + estimate_tokens(&body["choices"].to_string())) as u64;
        self.usage.tokens += body["usage"]["total_tokens"].as_u64().unwrap_or_else(estimate).min(u32::MAX.into());
        let answer = reply::answer_in(&body)
            .and_then(|answer| if prompt.fits(&answer) { Ok(answer) } else { Err("had another shape") });
        answer.map_err(|why| failure(Some(200), format!("gave an answer that {why}")))
    }

    fn explain(&self, failure: &Failure) -> anyhow::Error {
        let hint = match failure.status {
            Some(401 | 403) => "Check the key in the variable that `llm.api_key_env` names.",
            Some(300..400 | 404) => "Check `llm.base_url`, which usually ends in /v1, and `llm.model`.",
            Some(200 | 400 | 413 | 422) => "Try a more capable `llm.model`, or a smaller `llm.batch_tokens`.",
            Some(_) => "Try again later.",
            None => {
                "Check that the server runs at `llm.base_url`, and that `llm.timeout_seconds` and `llm.max_calls` suffice."
            }
        };
        let mut url = reqwest::Url::parse(self.site.config.llm.base_url.as_deref().unwrap_or(OPENAI)).ok();
        url.iter_mut().for_each(|url| url.set_query(None));
        let mut message = format!("the endpoint {} {failure}", url.map(String::from).unwrap_or_default());
        if let Some(key) = self.site.host.api_key.as_deref().map(str::trim).filter(|key| key.len() > 3) {
            message = message.replace(key, secrets::MASK);
        }
        refused(shorten(&one_line(&secrets::mask(&message)), 400), hint)
    }
}
