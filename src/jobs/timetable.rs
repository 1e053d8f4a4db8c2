//! When each job is due. That follows from the stored time up to which it has run, not from a timer.

use anyhow::Result;
use croner::Cron;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::base::Clock;
use crate::config::{Job, Schedule};
use crate::store::{Store, Timetable};

pub fn next_after(cron: &Cron, zone: &TimeZone, time: Timestamp) -> Option<Timestamp> {
    // In the hour that a clock change repeats, the next time on the clock can lie in the past.
    let starts = (0..3).filter_map(|hours| time.checked_add(SignedDuration::from_hours(hours)).ok());
    let whole =
        |start: Timestamp| Timestamp::from_second(start.as_second()).unwrap_or(start).to_zoned_datetime(zone.clone());
    let candidates = starts.filter_map(|start| cron.find_next_occurrence(&whole(start), false).ok());
    candidates.map(|next| next.timestamp()).find(|next| *next > time)
}

impl Timetable {
    /// The stored one, or a new one from now on if the job's cron line is another.
    pub fn load(store: &Store, job: Job, schedule: &Schedule, now: Timestamp) -> Result<Self> {
        let line = schedule.line_of(job);
        let stored = store.timetable(job)?.filter(|stored| stored.line == line && !stored.is_ahead_of(now));
        Ok(stored.unwrap_or_else(|| Self {
            job,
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

    fn next_scheduled(&self, schedule: &Schedule, clock: &Clock) -> Option<Timestamp> {
        let cron = schedule.cron(self.job).unwrap_or_default()?;
        next_after(&cron, clock.zone(), self.covered)
    }

    /// When the job runs next. A time in the past means now.
    pub fn next_run(&self, schedule: &Schedule, clock: &Clock) -> Option<Timestamp> {
        self.next_scheduled(schedule, clock).into_iter().chain(self.retry_at).min()
    }

    /// Gets ready for a run, and returns the calls that it has spent already. Only a retry has any.
    pub fn begin(&mut self, schedule: &Schedule, clock: &Clock) -> u32 {
        if self.next_scheduled(schedule, clock).is_some_and(|time| time <= clock.now()) {
            self.forget_failures();
        }
        self.calls
    }

    /// Notes a run that began at `start` and needs no retry.
    pub fn end(&mut self, start: Timestamp) {
        self.covered = start;
        self.retry_at = None;
        self.forget_failures();
    }

    /// Notes a run that failed after so many model calls, and sets the time of the next try if one is left.
    pub fn end_in_failure(&mut self, start: Timestamp, calls: u32, schedule: &Schedule, now: Timestamp) {
        let Some(minutes) = schedule.retry_minutes.get(self.failures as usize) else { return self.end(start) };
        self.covered = start;
        self.retry_at = now.checked_add(SignedDuration::from_mins((*minutes).into())).ok();
        self.failures += 1;
        self.calls += calls;
    }

    fn forget_failures(&mut self) {
        self.failures = 0;
        self.calls = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The local times at which reflect runs for a daemon that looks every ten minutes while it is awake.
    fn runs(cron: &str, awake: &[(&str, &str)], fails: bool) -> Vec<String> {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(dir.path()).unwrap();
        let schedule = Schedule { reflect: cron.into(), ..Schedule::default() };
        let mut clock = Clock::in_zone(Some("America/New_York".into()));
        let mut runs = Vec::new();
        for (from, to) in awake {
            clock.fixed = Some(from.parse().unwrap());
            let mut timetable = Timetable::load(&store, Job::Reflect, &schedule, clock.now()).unwrap();
            while clock.now() < to.parse().unwrap() {
                let now = clock.now();
                if timetable.next_run(&schedule, &clock).unwrap() <= now {
                    runs.push(format!("{} spent {}", &clock.local(now)[5..16], timetable.begin(&schedule, &clock)));
                    if fails { timetable.end_in_failure(now, 2, &schedule, now) } else { timetable.end(now) }
                }
                clock.fixed = Some(now + SignedDuration::from_mins(10));
            }
            store.save_timetable(&timetable).unwrap();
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
