//! Refuses values that have the right type but cannot work.

use anyhow::Result;
use jiff::tz::TimeZone;

use super::keys::{Config, Job};
use super::roles::RoleOverrides;
use crate::base::usage;

impl Config {
    pub(super) fn check_values(&self) -> Result<()> {
        if let Some(name) = self.timezone.as_deref().filter(|name| TimeZone::get(name).is_err()) {
            return Err(usage(format!("timezone `{name}` is unknown"), "Use an IANA name such as Asia/Taipei."));
        }
        RoleOverrides::new(&self.roles)?;
        for job in Job::ALL {
            self.schedule.cron(job)?;
        }
        self.schedule.digest_cron()?;
        for (key, url) in [("llm.base_url", &self.llm.base_url), ("models.mirror", &self.models.mirror)] {
            let is_web = |url: &str| reqwest::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
            if url.as_deref().is_some_and(|url| !is_web(url)) {
                return Err(usage(format!("{key} is not a web address"), "Start it with http:// or https://."));
            }
        }
        if self.llm.uses_a_command() && self.llm.base_url.is_some() {
            return Err(usage(
                "llm.base_url is set beside llm.via or llm.command, so it is not clear where notes may go",
                "Keep one way to the model, and remove the other.",
            ));
        }
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if self.llm.api_key_env.as_deref().is_some_and(|name| !is_name(name)) {
            return Err(usage(
                "llm.api_key_env is not the name of an environment variable",
                "Put the key itself in a variable, and give that variable's name here.",
            ));
        }
        let counts = [
            ("llm.timeout_seconds", self.llm.timeout_seconds),
            ("llm.max_calls", self.llm.max_calls),
            ("llm.batch_tokens", self.llm.batch_tokens.try_into().unwrap_or(u16::MAX)),
            ("alert.timeout_seconds", self.alert.timeout_seconds),
            ("digest.timeout_seconds", self.digest.timeout_seconds),
            ("reflect.first_days", self.reflect.first_days),
            ("dream.fragments", self.dream.fragments),
            ("expire.p1_days", self.expire.p1_days),
            ("expire.p2_days", self.expire.p2_days),
            ("expire.note_days", self.expire.note_days),
            ("review.open_days", self.review.open_days),
            ("review.learn_after", self.review.learn_after),
            ("entities.max_facts", self.entities.max_facts),
        ];
        match counts.iter().find(|(_, value)| *value == 0) {
            Some((key, _)) => Err(usage(format!("{key} is 0"), "Give it a value of 1 or more.")),
            None => Ok(()),
        }
    }
}
