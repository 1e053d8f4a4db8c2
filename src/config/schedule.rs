//! The cron lines of the jobs.

use anyhow::Result;
use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::tz::TimeZone;

use super::keys::{Job, Schedule};
use crate::base::usage;

impl Schedule {
    pub fn line_of(&self, job: Job) -> &str {
        match job {
            Job::Reflect => self.reflect.trim(),
            Job::Dream => self.dream.trim(),
            Job::Expire => self.expire.trim(),
            Job::Tidy => self.tidy.trim(),
            Job::Drift => self.drift.trim(),
        }
    }

    /// A job's schedule, or `None` when it is off.
    pub fn cron(&self, job: Job) -> Result<Option<Cron>> {
        Self::parse(&job.to_string(), self.line_of(job))
    }

    pub fn digest_cron(&self) -> Result<Option<Cron>> {
        Self::parse("digest", self.digest.trim())
    }

    fn parse(key: &str, line: &str) -> Result<Option<Cron>> {
        if line.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        let bad = |why: String| {
            usage(
                format!("schedule.{key} `{line}` is not a usable cron line: {why}"),
                "Write five fields such as \"0 21 * * *\", six with seconds first, or \"off\".",
            )
        };
        let parser = CronParser::builder().seconds(Seconds::Optional).year(Year::Disallowed).build();
        let cron = parser.parse(line).map_err(|error| bad(error.to_string()))?;
        let start = jiff::Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC);
        cron.find_next_occurrence(&start, false).map_err(|_| bad("that date never comes".into()))?;
        Ok(Some(cron))
    }
}
