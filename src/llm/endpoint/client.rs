//! Calls the endpoint, within a time limit and with a few retries.

use std::time::Duration;

use anyhow::Result;
use async_openai::Client;
use async_openai::config::{Config as _, OpenAIConfig};
use serde_json::Value;

use super::failure::{Cause, Failure};
use super::request::RequestForm;
use super::{reply, transport};
use crate::base::{network, refused, usage};
use crate::config::Llm;
use crate::llm::answer::Answer;
use crate::llm::ask::{Ask, Budget, TooLong};
use crate::llm::question::{Question, estimate_tokens};
use crate::secrets;
use crate::store::Usage;
use crate::text::{one_line, shorten};

const OPENAI: &str = "https://api.openai.com/v1";
/// Before each retry, unless the server says how long. An overload seldom passes sooner.
const WAITS: [Duration; 2] = [Duration::from_secs(4), Duration::from_secs(20)];
const PROBE_LIMIT: Duration = Duration::from_secs(10);

pub struct Endpoint {
    /// Without its query, which may hold a key.
    address: String,
    query: Option<String>,
    api_key: Option<String>,
    time_limit: Duration,
    form: RequestForm,
    runtime: tokio::runtime::Runtime,
    http: reqwest::Client,
    client: Client<OpenAIConfig>,
}

impl Ask for Endpoint {
    fn ask(&mut self, question: &Question, budget: &mut Budget) -> Result<Answer> {
        let mut retries = 0;
        let mut failure = Failure::new(Cause::Passing, "was not called: `llm.max_calls` is spent");
        while budget.allows_a_call() {
            failure = match self.call(question, &mut budget.usage) {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            if self.form.adapt_to(&failure) {
                continue;
            }
            let wait = failure.retry_after.unwrap_or(WAITS[retries.min(WAITS.len() - 1)].min(self.time_limit));
            let may_pass = matches!(failure.cause, Cause::Passing | Cause::BadAnswer);
            if !may_pass || retries == WAITS.len() || wait > self.time_limit {
                break;
            }
            retries += 1;
            if failure.cause == Cause::Passing {
                std::thread::sleep(wait);
            }
        }
        Err(self.problem_of(&failure))
    }

    fn probe(&self) -> Result<String> {
        let mut url = reqwest::Url::parse(&self.client.config().url("/models"))?;
        url.set_query(self.query.as_deref());
        let mut request = self.http.get(url).timeout(PROBE_LIMIT);
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key);
        }
        let failure = match self.runtime.block_on(async { request.send().await }).map(|reply| reply.status()) {
            Ok(status) if status.is_success() || matches!(status.as_u16(), 405 | 501) => return Ok("answers".into()),
            Ok(status) => {
                Failure::new(Cause::of(status.as_u16(), ""), format!("answered {status} when asked for its models"))
            }
            Err(error) => Failure::unreachable(error),
        };
        Err(self.problem_of(&failure))
    }
}

impl Endpoint {
    pub fn new(config: &Llm, api_key: Option<&str>) -> Result<Self> {
        if config.base_url.is_none() && config.model.is_none() {
            return Err(usage(
                "the llm engine has no model to ask",
                "Set `llm.via`, `llm.command` or `llm.base_url`, or use --engine agent or --engine local.",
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
        let mut parts = config.base_url.as_deref().unwrap_or(OPENAI).splitn(2, '?');
        let address = parts.next().unwrap_or_default();
        let query = parts.next().map(str::to_owned);
        // Every field is set, because async-openai would fill the others from the environment.
        let settings = OpenAIConfig::new()
            .with_api_base(address.trim_end_matches('/').trim_end_matches("/chat/completions"))
            .with_api_key(api_key.unwrap_or_default())
            .with_org_id("")
            .with_project_id("");
        let http = network::client_for(address).redirect(reqwest::redirect::Policy::none()).build()?;
        let service = {
            let http = http.clone();
            let query = query.clone();
            tower::service_fn(move |factory| transport::send(http.clone(), query.clone(), factory))
        };
        Ok(Self {
            address: address.to_owned(),
            query,
            api_key: api_key.map(str::to_owned),
            time_limit: Duration::from_secs(config.timeout_seconds.into()),
            form: RequestForm::new(config.model.clone().unwrap_or_else(|| "default".into())),
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
            client: Client::build(http.clone(), settings).with_http_service(service),
            http,
        })
    }

    fn call(&self, question: &Question, usage: &mut Usage) -> Result<Answer, Failure> {
        usage.calls += 1;
        let chat = self.client.chat();
        let sending = chat.create_byot::<_, Value>(self.form.body(question));
        let Ok(sent) = self.runtime.block_on(async { tokio::time::timeout(self.time_limit, sending).await }) else {
            let message = format!("did not answer within {} s", self.time_limit.as_secs());
            return Err(Failure::new(Cause::NoAnswer, message));
        };
        let body = sent?;
        if let Some(error) = reply::error_in(&body) {
            return Err(reply::failure_of(error));
        }
        let estimate = question.tokens() + estimate_tokens(&body["choices"].to_string());
        usage.add_tokens(body["usage"]["total_tokens"].as_u64(), estimate);
        reply::answer_in(&body, question)
    }

    /// The error for the user, without the key.
    fn problem_of(&self, failure: &Failure) -> anyhow::Error {
        let mut message = format!("the endpoint {} {failure}", self.address);
        if let Some(key) = self.api_key.as_deref().filter(|key| key.len() > 3) {
            message = message.replace(key, secrets::MASK);
        }
        let problem = refused(shorten(&one_line(&secrets::mask(&message)), 400), failure.cause.hint());
        match failure.cause {
            Cause::TooLong(context) => problem.context(TooLong { context }),
            _ => problem,
        }
    }
}
