//! A run of whole days.

use jiff::civil::Date;

use super::dates::plus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Days {
    pub first: Date,
    pub last: Date,
}

impl Days {
    pub fn one(day: Date) -> Self {
        Self { first: day, last: day }
    }

    pub fn week_of(day: Date) -> Self {
        let monday = plus(day, -i64::from(day.weekday().to_monday_zero_offset()));
        Self { first: monday, last: plus(monday, 6) }
    }

    pub fn month_of(day: Date) -> Self {
        Self { first: day.first_of_month(), last: day.last_of_month() }
    }

    pub fn year_of(day: Date) -> Self {
        Self { first: day.first_of_year(), last: day.last_of_year() }
    }
}
