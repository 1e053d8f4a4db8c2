//! The time and the user's time zone.

use std::cell::OnceCell;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// The time that `--now` set.
    pub fixed: Option<Timestamp>,
    zone_name: Option<String>,
    /// Loaded on first use.
    zone: OnceCell<TimeZone>,
}

impl Clock {
    /// The real time, in a named zone or else the system's.
    pub fn in_zone(zone_name: Option<String>) -> Self {
        Self { zone_name, ..Self::default() }
    }

    pub fn zone(&self) -> &TimeZone {
        self.zone.get_or_init(|| match &self.zone_name {
            Some(name) => TimeZone::get(name).unwrap_or(TimeZone::UTC),
            None => TimeZone::system(),
        })
    }

    pub fn now(&self) -> Timestamp {
        self.fixed.unwrap_or_else(Timestamp::now)
    }

    pub fn day_of(&self, time: Timestamp) -> Date {
        self.zone().to_datetime(time).date()
    }

    pub fn today(&self) -> Date {
        self.day_of(self.now())
    }

    /// A time as the user's clock shows it.
    pub fn local(&self, time: Timestamp) -> String {
        self.zone().to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
    }
}
