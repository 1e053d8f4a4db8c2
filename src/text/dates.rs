//! Dates as people write them in notes.

use std::ops::Range;

use jiff::civil::Date;

use super::lexicon::blanked;
use super::macros::pattern;

const MONTH: &str = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

pattern!(
    ANY = format!(
        r"(?ix) (?<y1>\d{{4}}) (?: [-/] | \s*年\s* ) (?<m1>\d{{1,2}}) (?: [-/] | \s*月\s* ) (?<d1>\d{{1,2}}) (?:\s*[日号號])?
    | (?<m2>\d{{1,2}}) \s*月\s* (?<d2>\d{{1,2}}) \s*[日号號]
    | \b (?<m3>{MONTH}) \.? \s+ (?<d3>\d{{1,2}}) (?:st|nd|rd|th)? \b (?: ,? \s+ (?<y3>\d{{4}}) \b )?
    | \b (?<d4>\d{{1,2}}) (?:st|nd|rd|th)? \s+ (?:of\s+)? (?<m4>{MONTH}) \b (?: ,? \s+ (?<y4>\d{{4}}) \b )?"
    )
);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub place: Range<usize>,
    pub year: Option<i16>,
    pub month: i8,
    pub day: i8,
}

impl Mention {
    /// The date, if its year was written.
    pub fn exact(&self) -> Option<Date> {
        Date::new(self.year?, self.month, self.day).ok()
    }

    /// The date, taking a missing year as the first that puts it on or after `start`.
    pub fn next_from(&self, start: Date) -> Option<Date> {
        let mut days = (start.year()..=start.year() + 1).filter_map(|year| Date::new(year, self.month, self.day).ok());
        self.exact().or_else(|| days.find(|day| *day >= start))
    }

    /// The date, taking a missing year as the one that puts it nearest to `anchor`.
    pub fn near(&self, anchor: Date) -> Option<Date> {
        let years = self.year.map_or(anchor.year() - 1..=anchor.year() + 1, |year| year..=year);
        years.filter_map(|year| Date::new(year, self.month, self.day).ok()).min_by_key(|day| days(anchor, *day).abs())
    }
}

/// The number of an English month name or its abbreviation.
pub fn month_number(name: &str) -> Option<i8> {
    const NAMES: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let name = name.to_ascii_lowercase();
    let is_it = |full: &&str| *full == name || (matches!(name.len(), 3 | 4) && full.starts_with(&name));
    NAMES.iter().position(is_it).map(|at| at as i8 + 1)
}

/// Every real date in the text. Versions such as `v2026-4-14` and dated file names are not dates.
pub fn find(text: &str) -> Vec<Mention> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    let mention = |found: regex::Captures| {
        let part = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|part| part.as_str());
        let place = found.get(0)?.range();
        let before = &text[..place.start];
        let after = &text[place.end..];
        if before.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '/' | '_'))
            || after.starts_with(|c: char| c.is_ascii_digit())
            || after.starts_with(".md")
        {
            return None;
        }
        let month = part(&["m1", "m2", "m3", "m4"])?;
        let month = month.parse().ok().or_else(|| month_number(month))?;
        let day = part(&["d1", "d2", "d3", "d4"])?.parse().ok()?;
        let year = part(&["y1", "y3", "y4"]).and_then(|year| year.parse().ok());
        Date::new(year.unwrap_or(2024), month, day).ok()?;
        Some(Mention { place, year, month, day })
    };
    ANY.captures_iter(text).filter_map(mention).collect()
}

/// The last day of a month that the text names with its year, as in "January 2026".
pub fn end_of_named_month(text: &str) -> Option<Date> {
    pattern!(
        NAMED = format!(r"(?i)\b(?<name>{MONTH}),? (?<y1>20\d\d)\b|(?<y2>20\d\d) ?[年-] ?(?<number>\d\d?)(?: ?月|\b)")
    );
    let found = NAMED.captures(text)?;
    let year = found.name("y1").or(found.name("y2"))?.as_str().parse().ok()?;
    let month = found.name("name").or(found.name("number"))?.as_str();
    Date::new(year, month.parse().ok().or_else(|| month_number(month))?, 1).ok().map(Date::last_of_month)
}

/// The date that says when a line was written or last confirmed: one that leads the line or stands in brackets.
/// A date inside the sentence is part of what the line says.
pub fn stamp(text: &str) -> Option<Mention> {
    pattern!(
        OPENS = r"(?i)(?:^[\s*_]*|[(（\[【]\s*(?:(?:last )?(?:verified|updated|confirmed|added|as of|since|ts|更新|確認|确认)[于於]?\s*[:：]?\s*)?)$"
    );
    pattern!(CLOSES = r"^\s*(?:更新|確認|确认|起)?\s*[)）\]】,，]");
    let is_stamp = |mention: &Mention| {
        let before = &text[..mention.place.start];
        let after = &text[mention.place.end..];
        let leads = before.trim_matches([' ', '*', '_']).is_empty();
        leads || (CLOSES.is_match(after) && OPENS.is_match(before))
    };
    find(text).into_iter().take(32).filter(is_stamp).max_by_key(|mention| (mention.year, mention.month, mention.day))
}

pub fn starts_like_a_date(name: &str) -> bool {
    let fits = |(at, byte): (usize, u8)| if at == 4 || at == 7 { byte == b'-' } else { byte.is_ascii_digit() };
    name.len() >= 10 && name.bytes().take(10).enumerate().all(fits)
}

/// The day of a file such as `2026-03-09-standup.md`, `20260309.md`, `2026_3_9.md` or `2026/03/09.md`.
pub fn of_path(path: &str) -> Option<Date> {
    pattern!(
        DATED = r"(?ix) (?:^|/) (?: (20\d\d) [-_.] (\d\d?) [-_.] (\d\d?) [^/\d] [^/]* | (20\d\d) (\d\d) (\d\d) [^/\d] [^/]*
            | (20\d\d) [-_/] (\d\d?) / (\d\d?) \.md ) $"
    );
    let name = path.rsplit('/').next()?;
    // The usual form is read without the pattern, as every listing asks this of every note.
    if starts_like_a_date(name) {
        return name[..10].parse().ok();
    }
    if !name.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (_, [year, month, day]) = DATED.captures(path)?.extract();
    Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
}

/// Whole days from one date to a later one.
pub fn days(from: Date, to: Date) -> i64 {
    from.duration_until(to).as_hours() / 24
}

pub fn plus(day: Date, days: i64) -> Date {
    day.saturating_add(jiff::SignedDuration::from_hours(days.saturating_mul(24).clamp(-1 << 30, 1 << 30)))
}

/// A day in brackets, to go after a text.
pub fn stamp_for(text: &str, day: Date) -> String {
    if text.contains(super::script::is_cjk) { format!("（{day}）") } else { format!(" ({day})") }
}

/// A text with spaces in place of its dates.
pub fn blanked_in(text: &str) -> String {
    blanked(text, find(text).into_iter().map(|date| date.place))
}

/// A text without what `stamp_for` put after it.
pub fn without_stamp(text: &str) -> &str {
    let bracketed = text.strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    bracketed.filter(|(_, day)| day.parse::<Date>().is_ok()).map_or(text, |(before, _)| before.trim_end())
}

/// A run of whole days.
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
