//! Words such as "yesterday" and "下周五", which mean another day whenever they are read.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;

use super::dates::{Days, plus};
use super::fold::fold;
use super::macros::pattern;
use super::script::is_cjk;
use super::weekdays::{ENGLISH_WEEKDAY, weekday_ending};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Offset {
    Days(i64),
    Weeks(i64),
    Months(i64),
    /// A day of a week, counted from Monday.
    DayOfWeek {
        weeks: i64,
        day: i64,
    },
    /// The nearest such day before. "Next Friday" is left as it is, since people disagree on it.
    Last {
        day: i64,
    },
    Unclear,
}

#[derive(Clone, Debug)]
pub struct RelativeDate {
    pub place: Range<usize>,
    offset: Offset,
}

pub fn relative_dates(text: &str) -> Vec<RelativeDate> {
    pattern!(
        ANY = format!(
            r"(?ix) \b(?: (?:the\ day\ (?:before|after)\ )? (?:yesterday|tomorrow) | today | \d{{1,3}}\ days\ ago
            | (?:the\ )? (?:last|this|next)\ (?:week|month|{ENGLISH_WEEKDAY}) )\b
            | 大?[前后後]天 | [今昨明]天 | \d{{1,3}}\ ?天前
            | [上下]{{0,2}}[上本这這下] (?: (?:周|週|星期)[一二三四五六日末期]? | [个個]月 ) | 本月"
        )
    );
    let read =
        |found: regex::Match| Some(RelativeDate { place: found.range(), offset: offset_of(&fold(found.as_str()))? });
    ANY.find_iter(text).filter(|found| !is_part_of_other_words(text, found.range())).filter_map(read).collect()
}

/// As in "tomorrow.io" and "USA Today", or in 目前天气 and 线上周会, where its ends belong to their neighbours.
pub(super) fn is_part_of_other_words(text: &str, place: Range<usize>) -> bool {
    pattern!(
        JOINS_BEFORE = r"(?x) (?: (?-u:\w[-.@] | [\#$]) [A-Za-z] | [A-Za-z]\ [A-Z] | [\d.,~到至几幾-] \d
            | [目当當之以提眼面先此向事]前 | [之以然最随隨落前先背此事稍][后後] | [说說证證声聲表聪聰透发發文注註指写寫标標]明
            | [线線以马馬晚早网網加路手向身云雲会會]上 | [一以线線如剩留余餘私眼手地按写寫记記停]下
            | [版脚腳文基成根样樣副日剧劇资資原]本 ) $"
    );
    pattern!(
        JOINS_AFTER = r"(?x) ^ (?: [A-Za-z] [-.@] (?-u:\w) | 天[气氣线線使津猫貓然赋賦] | [周週月][报報刊榜边邊围圍度]
            | 一[起些定直般样樣共] | [一二三四五六][次个個天] | 日[志誌报報程常记記] )"
    );
    let words = &text[place.clone()];
    let first_length = words.chars().next().map_or(0, char::len_utf8);
    let last_length = words.chars().next_back().map_or(0, char::len_utf8);
    JOINS_BEFORE.is_match(&text[..place.start + first_length]) || JOINS_AFTER.is_match(&text[place.end - last_length..])
}

/// There is none for words that only look like a date, as "the last week" and "本周期" do.
fn offset_of(words: &str) -> Option<Offset> {
    let number = || words.trim_end_matches(|c: char| !c.is_ascii_digit()).parse::<i64>().ok();
    let direction = match words.chars().next()? {
        'l' | '上' => -1,
        'n' | '下' => 1,
        _ => 0,
    };
    Some(match words {
        "today" | "今天" => Offset::Days(0),
        "yesterday" | "昨天" => Offset::Days(-1),
        "tomorrow" | "明天" => Offset::Days(1),
        "the day before yesterday" | "前天" => Offset::Days(-2),
        "the day after tomorrow" | "后天" => Offset::Days(2),
        _ if words.starts_with("the ") || words.ends_with("周期") => return None,
        _ if words.ends_with("ago") || words.ends_with("天前") => Offset::Days(-number()?),
        _ if words.ends_with(['天', '末']) || words.matches(['上', '下']).count() > 1 => Offset::Unclear,
        _ if words.ends_with("month") || words.ends_with('月') => Offset::Months(direction),
        _ => match weekday_ending(words) {
            Some(day) if !words.is_ascii() => Offset::DayOfWeek { weeks: direction, day },
            Some(day) if direction < 0 => Offset::Last { day },
            Some(_) => Offset::Unclear,
            None => Offset::Weeks(direction),
        },
    })
}

impl RelativeDate {
    /// "Today", "this week" or "this month".
    pub fn is_its_own_time(&self) -> bool {
        matches!(self.offset, Offset::Days(0) | Offset::Weeks(0) | Offset::Months(0))
    }

    /// The days that it meant in a text that was written on a day.
    pub fn days(&self, written: Date) -> Option<Days> {
        let weekday = i64::from(written.weekday().to_monday_zero_offset());
        Some(match self.offset {
            Offset::Days(days) => Days::one(plus(written, days)),
            Offset::Weeks(weeks) => Days::week_of(plus(written, 7 * weeks)),
            Offset::DayOfWeek { weeks, day } => Days::one(plus(written, 7 * weeks - weekday + day)),
            Offset::Last { day } => Days::one(plus(written, -((weekday - day + 6) % 7 + 1))),
            Offset::Months(months) => Days::month_of(written.first_of_month().checked_add(months.months()).ok()?),
            Offset::Unclear => return None,
        })
    }

    /// What should stand in its place in a text that was written on a day.
    pub fn spelled_out(&self, text: &str, written: Date) -> Option<String> {
        let date = self.days(written)?.first;
        let is_chinese = text[self.place.clone()].contains(is_cjk);
        Some(if is_chinese { self.in_chinese(text, date) } else { self.in_english(text, date) })
    }

    fn in_chinese(&self, text: &str, date: Date) -> String {
        // A date that opens a line would be read as the day on which the line was written.
        let lead = if text[..self.place.start].contains(char::is_alphanumeric) { "" } else { "在" };
        let week = if text[self.place.clone()].contains('週') { "那一週" } else { "那一周" };
        match self.offset {
            Offset::Months(_) => format!("{lead}{}年{}月", date.year(), date.month()),
            Offset::Weeks(_) => format!("{lead}{}年{}月{}日{week}", date.year(), date.month(), date.day()),
            _ => format!("{lead}{}年{}月{}日", date.year(), date.month(), date.day()),
        }
    }

    fn in_english(&self, text: &str, date: Date) -> String {
        pattern!(
            PREPOSITION = r"(?i)\b(?:since|until|till|by|from|of|before|after|for|to|than|is|was|due|early|late) $"
        );
        let (preposition, when) = match self.offset {
            Offset::Months(_) => ("in", date.strftime("%B %Y").to_string()),
            Offset::Weeks(_) => ("in", format!("the week of {date}")),
            _ => ("on", date.to_string()),
        };
        let stands_bare =
            PREPOSITION.is_match(&text[..self.place.start]) || text[self.place.end..].starts_with(['\'', '’']);
        if stands_bare {
            when
        } else if text[self.place.clone()].starts_with(char::is_uppercase) {
            format!("{}{} {when}", preposition[..1].to_uppercase(), &preposition[1..])
        } else {
            format!("{preposition} {when}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_dates_count_from_the_day_of_writing() {
        let wednesday = jiff::civil::date(2026, 3, 4);
        for (text, expected) in [
            ("Yesterday we moved", Some("On 2026-03-03")),
            ("down since last Wednesday", Some("2026-02-25")),
            ("paid 3 days ago", Some("on 2026-03-01")),
            ("ships next week", Some("in the week of 2026-03-09")),
            ("left last month", Some("in February 2026")),
            ("合同下周五到期", Some("2026年3月13日")),
            ("後天搬家", Some("在2026年3月6日")),
            ("ships next Friday", None),
            ("上上周的事", None),
            ("in the last week of May", None),
            ("本周期", None),
            ("done yesterday.", Some("on 2026-03-03")),
            ("from tomorrow.io", None),
            ("the theme is dark-tomorrow", None),
            ("she reads USA Today", None),
            ("paid 2-3 days ago", None),
            ("目前天气接口", None),
            ("线上周会", None),
            ("写一下周报", None),
            ("说明天气来源", None),
            ("下周一起吃饭", None),
        ] {
            let spelled = relative_dates(text).first().and_then(|date| date.spelled_out(text, wednesday));
            assert_eq!(spelled.as_deref(), expected, "{text}");
        }
    }
}
