//! The days that a message speaks of: "yesterday", "next week", "in March", 上週三.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;

use super::dates::{self, Days, plus};
use super::macros::pattern;
use super::numbers::{CHINESE_NUMBER, ENGLISH_NUMBER, number_of};
use super::relative::{RelativeDate, is_part_of_other_words, relative_dates};
use super::terms::words;
use super::weekdays::{CHINESE_WEEKDAY, ENGLISH_WEEKDAY, weekday_ending};

/// Each way to name a time has one of these, or a digit. Most messages have none, and compile no pattern.
const SIGNS: &str = "day tomorrow night morning afternoon evening week month year jan feb mar apr may jun jul aug sep oct nov dec \
    天 日 昨 今 晚 周 星期 礼拜 月 年";

#[derive(Clone, Debug)]
pub struct Period {
    pub place: Range<usize>,
    pub days: Days,
    /// Its words mean other days in every note, as "yesterday" does and "Monday" or "March" need not.
    pub is_relative: bool,
}

/// The periods in folded text.
pub fn periods(folded: &str, today: Date) -> Vec<Period> {
    if !folded.contains(|c: char| c.is_ascii_digit()) && !SIGNS.split_whitespace().any(|sign| folded.contains(sign)) {
        return Vec::new();
    }
    let mut found: Vec<Period> = Vec::new();
    for read in [coming, dates_in, counted_back, weekdays, months, near_today] {
        let overlaps = |a: &Period, b: &Period| a.place.start < b.place.end && b.place.start < a.place.end;
        let mut more = read(folded, today);
        more.retain(|new| !found.iter().any(|known| overlaps(known, new)));
        found.extend(more);
    }
    found.into_iter().filter_map(|period| with_its_preposition(folded, period, today)).collect()
}

/// "Since" reaches to today. "Before", "next" and "every" speak of other days than those named.
fn with_its_preposition(folded: &str, mut period: Period, today: Date) -> Option<Period> {
    let before = words(&folded[..period.place.start]).last().map_or("", |word| word.text);
    let after = &folded[period.place.end..];
    if ["before", "until", "next", "every", "each", "每", "下"].contains(&before) && !period.is_relative {
        return None;
    }
    if before == "since" || after.starts_with("以来") || after.starts_with("到现在") {
        period.days.last = today;
    }
    Some(period)
}

/// "Tomorrow", "next week", 下周三.
fn coming(folded: &str, today: Date) -> Vec<Period> {
    if !["tomorrow", "next ", "明天", "后天", "下"].iter().any(|sign| folded.contains(sign)) {
        return Vec::new();
    }
    let read = |date: RelativeDate| Some(Period { days: date.days(today)?, place: date.place, is_relative: true });
    relative_dates(folded).into_iter().filter_map(read).filter(|period| period.days.first > today).collect()
}

/// The days that a text names, each by its date or as "tomorrow" does. `written` is the day of its writing.
pub fn days_named_in(text: &str, written: Option<Date>) -> Vec<Date> {
    let dated = dates::find(text).into_iter().filter_map(|date| date.exact().or_else(|| date.near(written?)));
    let relative = relative_dates(text).into_iter().filter_map(|date| date.days(written?));
    dated.chain(relative.map(|days| days.first)).collect()
}

/// Whether a text names a day, or a month with its year, that is not over yet.
pub fn names_a_coming_time(text: &str, written: Option<Date>, today: Date) -> bool {
    let without_days = dates::blanked_in(text);
    days_named_in(text, written).into_iter().chain(dates::end_of_named_month(&without_days)).any(|day| day >= today)
}

fn named(place: Range<usize>, days: Days) -> Period {
    Period { place, days, is_relative: false }
}

/// A date without a year is its latest occurrence, unless the next is within a month.
fn dates_in(folded: &str, today: Date) -> Vec<Period> {
    let read = |date: dates::Mention| {
        let in_year = |year: i16| Date::new(year, date.month, date.day).ok();
        let soon = || date.next_from(today).filter(|day| dates::days(today, *day) <= 31);
        let latest = || in_year(today.year()).filter(|day| *day <= today).or(in_year(today.year() - 1));
        Some(named(date.place.clone(), Days::one(date.exact().or_else(soon).or_else(latest)?)))
    };
    dates::find(folded).into_iter().filter_map(read).collect()
}

fn count_of(word: &str) -> Option<i64> {
    match word {
        "a" => Some(1),
        "a couple of" | "couple of" => Some(2),
        "几" | "a few" | "few" => Some(4),
        _ => number_of(word),
    }
}

/// "Three days ago", and "the last two weeks".
fn counted_back(folded: &str, today: Date) -> Vec<Period> {
    pattern!(
        COUNTED = format!(
            r"(?x) (?<span> \b(?:last|past)\ | 最近|过去|[前这近] )?
            (?<count> \b(?:\d{{1,3}}|a\ few|few|a\ couple\ of|couple\ of|a|{ENGLISH_NUMBER}) | {CHINESE_NUMBER} | 几 ) \ ?个?
            (?<unit> day|week|month|天|周|星期|礼拜|月 ) s? (?<ago> \ ago\b | [之以]?前 )?"
        )
    );
    let read = |found: regex::Captures| {
        let count = count_of(&found["count"])?;
        let (day, around): (Date, fn(Date) -> Days) = match &found["unit"] {
            "day" | "天" => (plus(today, -count), Days::one),
            "month" | "月" => (today.checked_sub(count.months()).ok()?, Days::month_of),
            _ => (plus(today, -7 * count), Days::week_of),
        };
        let is_rough = ["few", "couple", "几"].iter().any(|word| found["count"].contains(word));
        let days = match (found.name("span"), found.name("ago")) {
            (None, None) => return None,
            (None, Some(_)) if !is_rough => around(day),
            _ => Days { first: if is_rough { plus(day, -2) } else { day }, last: today },
        };
        Some(Period { place: found.get(0)?.range(), days, is_relative: true })
    };
    COUNTED.captures_iter(folded).filter_map(read).collect()
}

/// A bare weekday is the latest such day, and "last Monday" is never today.
fn weekdays(folded: &str, today: Date) -> Vec<Period> {
    pattern!(
        WEEKDAY = format!(
            r"(?x) \b (?<last>last\ )? (?<name>{ENGLISH_WEEKDAY}|weekend) \b
            | (?<week>上上|上|这|本)? 个? (?:周|星期|礼拜) (?<number>{CHINESE_WEEKDAY}|末)"
        )
    );
    let read = |found: regex::Captures| {
        let place = found.get(0)?.range();
        let name = found.name("name").or(found.name("number"))?.as_str();
        let is_weekend = ["weekend", "末"].contains(&name);
        let in_this_week = plus(Days::week_of(today).first, if is_weekend { 5 } else { weekday_ending(name)? });
        let weeks_back = match found.name("week") {
            Some(week) => week.as_str().matches('上').count() as i64,
            None => i64::from(in_this_week > today || (in_this_week == today && found.name("last").is_some())),
        };
        let first = plus(in_this_week, -7 * weeks_back);
        let is_relative = found.name("week").or(found.name("last")).is_some();
        let days = Days { first, last: plus(first, is_weekend.into()) };
        (!is_part_of_other_words(folded, place.clone())).then_some(Period { place, days, is_relative })
    };
    WEEKDAY.captures_iter(folded).filter_map(read).collect()
}

fn near_today(folded: &str, today: Date) -> Vec<Period> {
    pattern!(
        NEAR = r"(?x) \b(?: (?:day\ before\ )?yesterday | today | tonight | last\ night | this\ (?:morning|afternoon|evening)
                | (?:last|past|this)\ (?:week|month|year) )\b
            | 大?前天 | [昨今][天日晚早夜] | (?:上上|[上这本])个?(?:周|星期|礼拜|月) | [去今]年"
    );
    let read = |found: regex::Match| {
        let words = found.as_str();
        let has = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
        let back = if has(&["last", "past", "去"]) { 1 } else { words.matches('上').count() as i64 };
        let mut days = match words {
            _ if has(&["week", "周", "星期", "礼拜"]) => Days::week_of(plus(today, -7 * back)),
            _ if has(&["month", "月"]) => Days::month_of(today.checked_sub(back.months()).ok()?),
            _ if has(&["year", "年"]) => Days::year_of(today.checked_sub(back.years()).ok()?),
            "大前天" => Days::one(plus(today, -3)),
            "前天" | "day before yesterday" => Days::one(plus(today, -2)),
            _ if has(&["yesterday", "last", "昨"]) => Days::one(plus(today, -1)),
            _ => Days::one(today),
        };
        // What is done in a night may be in the next day's note.
        if has(&["past", "last night", "昨晚", "昨夜"]) {
            days.last = today;
        }
        let is_a_time = !is_part_of_other_words(folded, found.range());
        is_a_time.then_some(Period { place: found.range(), days, is_relative: true })
    };
    NEAR.find_iter(folded).filter_map(read).collect()
}

/// A month, a year, or both. "May" and "March" are verbs too, and the short forms are names, so they need a word that
/// dates them.
fn months(folded: &str, today: Date) -> Vec<Period> {
    pattern!(
        MONTH = r"(?x) \b (?<lead>(?:in|of|during|since|last|early|late|mid)\ )? (?<name>[adfjmnos][a-z]{2,8}) (?:,?\ (?<y1>20\d\d))? \b
            | (?:\b(?<y2>20\d\d)\ ?年\ ? | (?<before>去年))? (?<number>\b\d\d?|十[一二]|[一二三四五六七八九十])\ ?月份?
            | \b (?<y3>20\d\d) - (?<digits>\d\d) \b | \b(?:in|during)\ (?<y4>20\d\d)\b | \b(?<y5>20\d\d)\ ?年"
    );
    let read = |found: regex::Captures| {
        let part = |names: &[&str]| names.iter().find_map(|name| found.name(name));
        let year: Option<i16> = part(&["y1", "y2", "y3", "y4", "y5"]).and_then(|year| year.as_str().parse().ok());
        let year = year.or(part(&["before"]).map(|_| today.year() - 1));
        let month = match part(&["name", "number", "digits"]).map(|month| month.as_str()) {
            None => return Some(named(found.get(0)?.range(), Days::year_of(Date::new(year?, 1, 1).ok()?))),
            Some(name) if name.starts_with(|c: char| c.is_ascii_lowercase()) => {
                let is_dated = year.is_some() || part(&["lead"]).is_some();
                dates::month_number(name).filter(|month| is_dated || (name.len() > 4 && *month != 3))?
            }
            Some(number) => number_of(number)?.try_into().ok()?,
        };
        let year = year.unwrap_or(today.year() - i16::from(month > today.month()));
        let place = part(&["name"]).or(found.get(0))?.start()..found.get(0)?.end();
        Some(named(place, Days::month_of(Date::new(year, month, 1).ok()?)))
    };
    MONTH.captures_iter(folded).filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fold;

    #[test]
    fn times_count_back_from_today() {
        let wednesday = jiff::civil::date(2026, 3, 4);
        for (text, expected) in [
            ("What did we do yesterday?", "03-03"),
            ("the day before yesterday", "03-02"),
            ("last night", "03-03 to 03-04"),
            ("last week", "02-23 to 03-01"),
            ("this week", "03-02 to 03-08"),
            ("tomorrow", "03-05"),
            ("next week", "03-09 to 03-15"),
            ("下週二", "03-10"),
            ("on March 20", "03-20"),
            ("last Wednesday", "02-25"),
            ("on Friday", "02-27"),
            ("over the weekend", "02-28 to 03-01"),
            ("three days ago", "03-01"),
            ("2 weeks ago", "02-16 to 02-22"),
            ("the past 5 days", "02-27 to 03-04"),
            ("since Monday", "03-02 to 03-04"),
            ("in March", "03-01 to 03-31"),
            ("in May", "2025-05-01 to 2025-05-31"),
            ("January 2025", "2025-01-01 to 2025-01-31"),
            ("in 2025", "2025-01-01 to 2025-12-31"),
            ("the 10th of Feb", "02-10"),
            ("昨天做了什麼", "03-03"),
            ("上週", "02-23 to 03-01"),
            ("上個禮拜三", "02-25"),
            ("上周一起吃饭", "02-23 to 03-01"),
            ("星期一", "03-02"),
            ("三天前", "03-01"),
            ("上个月", "02-01 to 02-28"),
            ("二月份", "02-01 to 02-28"),
            ("去年12月", "2025-12-01 to 2025-12-31"),
            ("2月13号", "02-13"),
            ("may I march on", ""),
            ("every Monday, and next Friday", ""),
            ("it took two days", ""),
            ("99 月 and 2026-77", ""),
            ("目前天气", ""),
            ("每周一", ""),
        ] {
            let written = |Period { days: Days { first, last }, .. }| {
                if first == last { first.to_string() } else { format!("{first} to {last}") }
            };
            let found: Vec<String> = periods(&fold(text), wednesday).into_iter().map(written).collect();
            assert_eq!(found.join(", ").replace("2026-", ""), expected, "{text}");
        }
    }
}
