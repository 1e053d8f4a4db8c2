//! Asks an OpenAI-compatible endpoint, within a time limit and with a few retries.

use std::time::Duration;

use anyhow::Result;
use async_openai::Client;
use async_openai::config::{Config as _, OpenAIConfig};
use serde_json::{Value, json};

use super::contract::{Ask, Budget, Question, Usage, estimate_tokens};
use super::reply;
use super::transport::{self, Failure};
use crate::config::Llm;
use crate::problem::{refused, usage};
use crate::secrets;
use crate::text::{one_line, shorten};

const OPENAI: &str = "https://api.openai.com/v1";
const RETRIES: u32 = 2;
const MAX_ANSWER_TOKENS: u32 = 4096;
const PROBE_LIMIT: Duration = Duration::from_secs(10);

pub struct Endpoint {
    base_url: String,
    model: String,
    api_key: Option<String>,
    time_limit: Duration,
    runtime: tokio::runtime::Runtime,
    http: reqwest::Client,
    client: Client<OpenAIConfig>,
    /// Optional parts of a request, each given up once the server rejects it.
    sends_format: bool,
    sends_sampling: bool,
}

impl Ask for Endpoint {
    fn ask(&mut self, question: &Question, budget: &mut Budget) -> Result<Value> {
        let messages = json!([
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": serde_json::to_string(question.material)?},
        ]);
        let mut retries = 0;
        let mut failure = Failure::new(None, "was not called: the budget of calls is spent");
        while budget.allows_a_call() {
            failure = match self.call(question, &messages, &mut budget.usage) {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            if self.simplify_request(&failure) {
                continue;
            }
            let wait = failure.retry_after.unwrap_or(Duration::from_millis(500 << retries));
            let may_pass = matches!(failure.status, Some(200 | 408 | 429 | 500..));
            if !may_pass || retries == RETRIES || wait > self.time_limit {
                break;
            }
            retries += 1;
            if failure.status != Some(200) {
                std::thread::sleep(wait);
            }
        }
        Err(self.problem_of(&failure))
    }

    fn probe(&self) -> Result<()> {
        let mut request = self.http.get(self.client.config().url("/models")).timeout(PROBE_LIMIT);
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key);
        }
        let failure = match self.runtime.block_on(async { request.send().await }).map(|reply| reply.status()) {
            Ok(status) if status.is_success() || matches!(status.as_u16(), 405 | 501) => return Ok(()),
            Ok(status) => Failure::new(Some(status.as_u16()), format!("answered {status} when asked for its models")),
            Err(error) => Failure::unreachable(error),
        };
        Err(self.problem_of(&failure))
    }
}

impl Endpoint {
    pub fn new(config: &Llm, api_key: Option<&str>) -> Result<Self> {
        if config.base_url.is_none() && config.model.is_none() {
            return Err(usage(
                "the llm engine has no endpoint",
                "Set `llm.base_url` and `llm.model`, or use --engine local.",
            ));
        }
        let api_key = api_key.map(str::trim);
        let is_usable = api_key.is_some_and(|key| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()));
        if let Some(name) = config.key_variable().filter(|_| !is_usable) {
            return Err(usage(
                format!("the variable {name} holds no usable API key"),
                "Set it, or change `llm.api_key_env`.",
            ));
        }
        let base_url = config.base_url.as_deref().unwrap_or(OPENAI);
        // Every field is set, because async-openai would fill the others from the environment.
        let settings = OpenAIConfig::new()
            .with_api_base(base_url.trim_end_matches('/').trim_end_matches("/chat/completions"))
            .with_api_key(api_key.unwrap_or_default())
            .with_org_id("")
            .with_project_id("");
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build()?;
        let sender = http.clone();
        let service = tower::service_fn(move |factory| transport::send(sender.clone(), factory));
        Ok(Self {
            base_url: base_url.to_owned(),
            model: config.model.clone().unwrap_or_else(|| "default".into()),
            api_key: api_key.map(str::to_owned),
            time_limit: Duration::from_secs(config.timeout_seconds.into()),
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
            client: Client::build(http.clone(), settings).with_http_service(service),
            http,
            sends_format: true,
            sends_sampling: true,
        })
    }

    /// Gives up the optional part of a request that may have caused a failure, and says whether there was one.
    fn simplify_request(&mut self, failure: &Failure) -> bool {
        let blames_format = ["response_format", "schema", "grammar"].iter().any(|word| failure.message.contains(word));
        match failure.status {
            Some(400..) if self.sends_format && blames_format => self.sends_format = false,
            Some(400 | 422) if self.sends_sampling => self.sends_sampling = false,
            Some(400 | 422) if self.sends_format => self.sends_format = false,
            _ => return false,
        }
        true
    }

    fn request(&self, question: &Question, messages: &Value) -> Value {
        let mut request = json!({"model": self.model, "messages": messages});
        if self.sends_format {
            let schema = question.prompt.schema(question.lines);
            let format = json!({"name": question.prompt.name, "strict": true, "schema": schema});
            request["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        if self.sends_sampling {
            request["temperature"] = 0.into();
            request["max_tokens"] = MAX_ANSWER_TOKENS.into();
        }
        request
    }

    fn call(&self, question: &Question, messages: &Value, usage: &mut Usage) -> Result<Value, Failure> {
        usage.calls += 1;
        let chat = self.client.chat();
        let sending = chat.create_byot::<_, Value>(self.request(question, messages));
        let Ok(sent) = self.runtime.block_on(async { tokio::time::timeout(self.time_limit, sending).await }) else {
            return Err(Failure::new(None, format!("did not answer within {} s", self.time_limit.as_secs())));
        };
        let body = sent?;
        if let Some(error) = reply::error_in(&body) {
            return Err(Failure::new(error.status.or(Some(500)), format!("answered with an error: {}", error.message)));
        }
        let estimate = estimate_tokens(&messages.to_string()) + estimate_tokens(&body["choices"].to_string());
        usage.tokens += body["usage"]["total_tokens"].as_u64().unwrap_or(estimate as u64).min(u32::MAX.into());
        let why = match reply::answer_in(&body) {
            Ok(answer) if question.prompt.fits(&answer) => return Ok(answer),
            Ok(_) => "had another shape",
            Err(why) => why,
        };
        Err(Failure::new(Some(200), format!("gave an answer that {why}")))
    }

    /// The error for the user, without the key and without the address's query, which may hold one.
    fn problem_of(&self, failure: &Failure) -> anyhow::Error {
        let hint = match failure.status {
            Some(401 | 403) => "Check the key in the variable that `llm.api_key_env` names.",
            Some(300..400 | 404) => "Check `llm.base_url`, which usually ends in /v1, and `llm.model`.",
            Some(200 | 400 | 413 | 422) => "Try a more capable `llm.model`, or a smaller `llm.batch_tokens`.",
            Some(_) => "Try again later.",
            None => {
                "Check that the server runs at `llm.base_url`, and that `llm.timeout_seconds` and `llm.max_calls` suffice."
            }
        };
        let address = self.base_url.split('?').next().unwrap_or_default();
        let mut message = format!("the endpoint {address} {failure}");
        if let Some(key) = self.api_key.as_deref().filter(|key| key.len() > 3) {
            message = message.replace(key, secrets::MASK);
        }
        refused(shorten(&one_line(&secrets::mask(&message)), 400), hint)
    }
}
