//! When each job is due. That follows from the stored time up to which it has run, not from a timer.

use anyhow::Result;
use croner::Cron;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::config::Job;
use crate::site::Site;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The cron line that `covered` belongs to. A new line runs nothing retroactively.
    line: String,
    /// Every scheduled time up to this one has had its run.
    covered: Timestamp,
    retry_at: Option<Timestamp>,
    failures: usize,
    /// The model calls of the failed tries.
    calls: u32,
}

fn next_after(cron: &Cron, zone: &TimeZone, time: Timestamp) -> Option<Timestamp> {
    // In the hour that a clock change repeats, the next time on the clock can lie in the past.
    let starts = (0..3).filter_map(|hours| time.checked_add(SignedDuration::from_hours(hours)).ok());
    let whole =
        |start: Timestamp| Timestamp::from_second(start.as_second()).unwrap_or(start).to_zoned_datetime(zone.clone());
    starts
        .filter_map(|start| cron.find_next_occurrence(&whole(start), false).ok())
        .map(|next| next.timestamp())
        .find(|next| *next > time)
}

impl Slot {
    pub fn load(site: &Site, job: Job) -> Result<Self> {
        let (line, now) = (site.config.schedule_of(job), site.now());
        let stored: Option<Self> = site.store()?.get("schedule", &job.to_string())?;
        let is_valid = |slot: &Self| slot.line == line && !slot.is_ahead_of(now);
        Ok(stored.filter(is_valid).unwrap_or_else(|| Self {
            line: line.to_owned(),
            covered: now,
            retry_at: None,
            failures: 0,
            calls: 0,
        }))
    }

    /// Whether it was noted under a clock that has since been set back. It must not silence the job until the clock
    /// gets there again.
    pub fn is_ahead_of(&self, now: Timestamp) -> bool {
        self.covered.duration_since(now).as_secs() > 60
    }

    pub fn save(&self, site: &Site, job: Job) -> Result<()> {
        site.store()?.set("schedule", &job.to_string(), self)
    }

    fn scheduled(&self, site: &Site, job: Job) -> Option<Timestamp> {
        next_after(&site.config.cron(job).ok()??, site.zone(), self.covered)
    }

    /// When the job runs next. A time in the past means now.
    pub fn next(&self, site: &Site, job: Job) -> Option<Timestamp> {
        self.scheduled(site, job).into_iter().chain(self.retry_at).min()
    }

    /// Gets ready for a run, and returns the calls that it has spent already. Only a retry has any.
    pub fn begin(&mut self, site: &Site, job: Job) -> u32 {
        if self.scheduled(site, job).is_some_and(|time| time <= site.now()) {
            (self.failures, self.calls) = (0, 0);
        }
        self.calls
    }

    /// Notes a run that began at `start`. `failed_calls` is what it spent, if it failed. Returns the time of the retry.
    pub fn end(&mut self, site: &Site, start: Timestamp, failed_calls: Option<u32>) -> Option<Timestamp> {
        let wait = failed_calls.and(site.config.schedule.retry_minutes.get(self.failures));
        self.covered = start;
        self.retry_at =
            wait.and_then(|minutes| site.now().checked_add(SignedDuration::from_mins((*minutes).into())).ok());
        (self.failures, self.calls) =
            if wait.is_some() { (self.failures + 1, self.calls + failed_calls.unwrap_or(0)) } else { (0, 0) };
        self.retry_at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The local times at which reflect runs for a daemon that looks every ten minutes while it is awake.
    fn runs(cron: &str, awake: &[(&str, &str)], fails: bool) -> Vec<String> {
        let (_dir, mut site) = Site::with_files(&[]);
        site.config.timezone = Some("America/New_York".into());
        site.config.schedule.reflect = cron.into();
        let mut runs = Vec::new();
        for (from, to) in awake {
            site.clock = Some(from.parse().unwrap());
            let mut slot = Slot::load(&site, Job::Reflect).unwrap();
            while site.now() < to.parse().unwrap() {
                if slot.next(&site, Job::Reflect).unwrap() <= site.now() {
                    runs.push(format!("{} spent {}", &site.local(site.now())[5..16], slot.begin(&site, Job::Reflect)));
                    slot.end(&site, site.now(), fails.then_some(2));
                }
                site.clock = Some(site.now() + SignedDuration::from_mins(10));
            }
            slot.save(&site, Job::Reflect).unwrap();
        }
        runs
    }

    #[test]
    fn three_missed_nights_are_one_run() {
        let awake = [
            ("2026-06-01T12:00-04:00", "2026-06-01T13:00-04:00"),
            ("2026-06-04T09:00-04:00", "2026-06-04T20:00-04:00"),
        ];
        assert_eq!(runs("0 21 * * *", &awake, false), ["06-04 09:00 spent 0"]);
    }

    #[test]
    fn a_time_that_spring_skips_runs_once() {
        let awake = [("2026-03-07T12:00-05:00", "2026-03-09T12:00-04:00")];
        assert_eq!(runs("30 2 * * *", &awake, false), ["03-08 03:00 spent 0", "03-09 02:30 spent 0"]);
    }

    #[test]
    fn a_time_that_autumn_repeats_runs_once() {
        let awake = [("2026-10-31T12:00-04:00", "2026-11-02T12:00-05:00")];
        assert_eq!(runs("30 1 * * *", &awake, false), ["11-01 01:30 spent 0", "11-02 01:30 spent 0"]);
    }

    #[test]
    fn a_failed_run_is_retried_three_times_on_one_budget() {
        let awake = [("2026-06-01T20:00-04:00", "2026-06-02T21:05-04:00")];
        let expected = [
            "06-01 21:00 spent 0",
            "06-01 21:10 spent 2",
            "06-01 21:40 spent 4",
            "06-01 23:40 spent 6",
            "06-02 21:00 spent 0",
        ];
        assert_eq!(runs("0 21 * * *", &awake, true), expected);
    }
}
