//! Typed values in folded text: two values conflict only if they are of one kind.

use std::ops::Range;

use crate::text::{Cue, is_cjk, is_stop, pattern, terms};
use crate::workspace::dates;

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// A type such as `time` or `money`, or else the unit. A bare number has none.
    pub kind: String,
    /// The same for every way of writing it.
    pub norm: String,
    pub place: Range<usize>,
    /// The sentence gives it up, as in "from 80" or "80 →".
    pub is_old: bool,
}

const NUMBER_WORDS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const WEEKDAYS: [&str; 7] = ["mon 一", "tue 二", "wed 三", "thu 四", "fri 五", "sat 六", "sun 日 天"];

/// A kind, a unit's size, and the ways of writing that unit.
const UNITS: [(&str, f64, &str); 19] = [
    ("short", 1.0, "s sec secs second seconds 秒"),
    ("short", 60.0, "min mins minute minutes 分钟"),
    ("short", 3600.0, "h hr hrs hour hours 小时 个小时"),
    ("long", 1.0, "d day days 天 日"),
    ("long", 7.0, "wk week weeks 周"),
    ("long", 30.0, "month months 个月"),
    ("long", 365.0, "yr year years 年"),
    ("size", 1.0, "mb mib"),
    ("size", 1024.0, "gb gib"),
    ("size", 1_048_576.0, "tb tib"),
    ("weight", 1.0, "g 克 公克"),
    ("weight", 1000.0, "kg 公斤"),
    ("money", 1.0, "元 块 美元 usd eur gbp dollars euros pounds rmb"),
    ("money", 10_000.0, "万"),
    ("money", 0.01, "p"),
    ("percent", 1.0, "% percent"),
    ("percent", 10.0, "成 折"),
    ("degrees", 1.0, "°c °f ° c 度"),
    ("", 1000.0, "k"),
];

pattern!(
    VALUE = format!(
        r"(?x) (?<address> [a-z0-9._+-]+@[a-z0-9.-]+\.[a-z]+ | https?://[!-'*+\--~]+ | (?:~|\B)/[a-z][a-z0-9_./-]+ )
    | (?<ip> \d{{1,3}} (?:\.\d{{1,3}}){{3}} )
    | (?: (?<half> 凌晨|早上|上午|中午|下午|傍晚|晚上 ) \s? )? (?<hour> \d{{1,2}} | [一两二三四五六七八九十]{{1,2}} )
        (?: :(?<minute>\d\d) (?:\s?(?<pm>[ap]m)\b)? | \s?(?<pm2>[ap]m)\b | \s?点(?<past>半|\s?\d\d\s?分?)? )
    | (?<weekday> \b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b | \b(?:mon|tue|wed|thu|fri)\b | 每?(?:周|星期|礼拜)[一二三四五六日天] )
    | (?<rhythm> \b(?:hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually)\b
        | \b(?:every|each|once\ a)\ (?:hour|day|night|week|fortnight|month|quarter|year)\b | 每个?(?:小时|天|日|晚|两周|周|月|季|年) )
    | (?<version> \bv\d+(?:\.\d+)* | \d+(?:\.\d+){{2,}} )
    | (?: (?<currency> nt\$|us\$|[$£€¥] ) \s? )? (?<number> \d+(?:,\d{{3}})*(?:\.\d+)? | \b(?:{})\b | [两二三四五六七八九十]{{1,3}} )
        (?: [\ -]? (?<unit> % | °[cf]? | [a-z]+\b | 个?小时 | 分钟 | 个月 | 公[斤克] | 美元 | \p{{Han}} ) )?",
        NUMBER_WORDS[1..].join("|")
    )
);

fn number(text: &str) -> Option<f64> {
    let digit = |part: &str| {
        "一二三四五六七八九".chars().position(|c| part.replace('两', "二") == c.to_string()).map(|at| at + 1)
    };
    let chinese = || match text.split_once('十') {
        Some((tens, ones)) => Some(digit(tens).unwrap_or(1) * 10 + digit(ones).unwrap_or(0)),
        None => digit(text),
    };
    let worded = || NUMBER_WORDS.iter().position(|word| *word == text).map(|at| at + 1).or_else(chinese);
    text.replace(',', "").parse().ok().or_else(|| worded().map(|number| number as f64))
}

fn time(found: &regex::Captures) -> Option<String> {
    let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
    let hour = number(part("hour")).filter(|_| part("hour") != "一" || !part("half").is_empty())? as u32;
    let is_late = [part("pm"), part("pm2")].contains(&"pm") || ["下午", "傍晚", "晚上"].contains(&part("half"));
    let minute = if part("past") == "半" {
        "30"
    } else {
        [part("minute"), part("past")].into_iter().max()?.trim_matches([' ', '分'])
    };
    Some(format!("{}:{minute:0>2}", if is_late && hour < 12 { hour + 12 } else { hour }))
}

fn rhythm(text: &str) -> &'static str {
    const RHYTHMS: [&str; 7] = [
        "fortnight 两周",
        "hour 小时",
        "day dai night 天 日 晚",
        "week 周",
        "month 月",
        "quarter 季",
        "year annual 年",
    ];
    RHYTHMS.into_iter().find(|ways| ways.split(' ').any(|way| text.contains(way))).unwrap_or_default()
}

/// The kind, the norm and the end of a number with its unit.
fn amount(found: &regex::Captures) -> Option<(String, String, usize)> {
    let digits = found.name("number")?;
    let (size, unit) = (number(digits.as_str())?, found.name("unit").map_or("", |unit| unit.as_str()));
    let known = UNITS.iter().find(|(_, _, ways)| ways.split(' ').any(|way| way == unit));
    let end = found.get(0)?.end();
    let has_currency = found.name("currency").is_some();
    Some(match known {
        Some((kind, factor, _)) if !has_currency || *factor >= 1000.0 || *kind == "money" => {
            (if has_currency { "money" } else { kind }.into(), (size * factor).to_string(), end)
        }
        _ if has_currency => ("money".into(), size.to_string(), digits.end()),
        // Chinese numerals are parts of many words, so they count only before a measure word.
        _ if digits.as_str().starts_with(is_cjk)
            && !unit.starts_with(|c| "个次台人位份张条篇支间名件轮集期".contains(c)) =>
        {
            return None;
        }
        _ if digits.as_str().contains('.') => ("version".into(), digits.as_str().into(), digits.end()),
        _ if unit.is_empty() || is_stop(unit) => (String::new(), size.to_string(), digits.end()),
        _ => (terms::stem(unit), size.to_string(), digits.end()),
    })
}

pub fn find(folded: &str) -> Vec<Value> {
    let value = |kind: &str, norm: String, place: Range<usize>| Value {
        kind: kind.into(),
        norm,
        is_old: is_given_up(folded, &place),
        place,
    };
    let mut values: Vec<Value> = dates::find(folded)
        .into_iter()
        .map(|date| value("date", format!("{}-{}", date.month, date.day), date.place))
        .collect();
    let mut rest = folded.to_owned();
    values.iter().for_each(|date| rest.replace_range(date.place.clone(), &"_".repeat(date.place.len())));
    let typed = VALUE.captures_iter(&rest).filter_map(|found| {
        let whole = found.get(0)?;
        let text = whole.as_str().trim_start().trim_end_matches('.');
        let start = whole.end() - whole.as_str().trim_start().len();
        let before = &rest[..start];
        // Digits inside a name such as `app-02` or `k3s`.
        let joins = before
            .strip_suffix(['-', '_', '.'])
            .unwrap_or(before)
            .ends_with(|c: char| c.is_ascii_alphabetic() || c == '#');
        let has = |name: &str| found.name(name).is_some();
        let (kind, norm) = match () {
            _ if joins && text.starts_with(|c: char| c.is_ascii_digit()) => return None,
            _ if has("address") => ("address", text.to_owned()),
            _ if has("ip") => ("ip", text.to_owned()),
            _ if has("hour") => ("time", time(&found)?),
            _ if has("weekday") => {
                ("weekday", WEEKDAYS.iter().find(|ways| ways.split(' ').any(|way| text.contains(way)))?[..3].to_owned())
            }
            _ if has("rhythm") => ("rhythm", rhythm(text).to_owned()),
            _ if has("version") => ("version", text.trim_start_matches('v').to_owned()),
            _ => return amount(&found).map(|(kind, norm, end)| value(&kind, norm, start..end)),
        };
        Some(value(kind, norm, start..start + text.len()))
    });
    values.extend(typed.collect::<Vec<_>>());
    values.sort_by_key(|value| value.place.start);
    values
}

/// Whether the words around a place say that what stands there no longer holds.
pub fn is_given_up(folded: &str, place: &Range<usize>) -> bool {
    pattern!(REPLACED = r"^[^,;.。→>]{0,3}(?:→|->|=>|[改换调升降涨](?:成|为|到|用))");
    let (before, after) =
        (folded[..place.start].trim_end_matches([' ', '`']).trim_end_matches(" the"), &folded[place.end..]);
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(24))..];
    // "From 9:00" alone says when something starts.
    let is_start = ["from", "从", "由"].iter().any(|word| near.ends_with(word))
        && !Cue::Change.is_in(folded)
        && !after.contains(" to ");
    let is_left_for_another = near.contains("from ")
        && !near.rsplit("from ").next().unwrap_or_default().contains("to ")
        && after.starts_with(" to ");
    (is_left_for_another && Cue::Change.is_in(folded))
        || REPLACED.is_match(after)
        || (!is_start && Cue::OldValue.places(near).any(|cue| cue.end == near.len()))
}

impl Value {
    pub fn is_comparable(&self, other: &Self) -> bool {
        self.kind == other.kind
    }

    /// `8.3` and `8.3.17` name one version.
    pub fn equals(&self, other: &Self) -> bool {
        let extends = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('.'));
        let is_version = self.kind == "version" || other.kind == "version";
        self.norm == other.norm
            || (is_version && (extends(&self.norm, &other.norm) || extends(&other.norm, &self.norm)))
    }
}

/// The version numbers that a text states for something named, as in "Node 22.1" or "v3".
pub fn versions_in(text: &str) -> Vec<String> {
    let folded = crate::text::Folded::new(text);
    let is_version = |value: &Value| {
        let written = &folded.text[value.place.clone()];
        let name = text[..folded.source(value.place.clone()).start].split_whitespace().next_back().unwrap_or_default();
        let is_named = name.starts_with(char::is_uppercase) || name.contains("version") || name.contains("版本");
        value.kind == "version" && (written.starts_with('v') || written.matches('.').count() > 1 || is_named)
    };
    find(&folded.text).into_iter().filter(is_version).map(|value| value.norm).collect()
}

#[cfg(test)]
mod tests {
    fn check(text: &str, expected: &str) {
        let shown =
            |value: &super::Value| format!("{}{}={}", if value.is_old { "old " } else { "" }, value.kind, value.norm);
        assert_eq!(
            super::find(&crate::text::fold(text)).iter().map(shown).collect::<Vec<_>>().join(", "),
            expected,
            "{text}"
        );
    }

    #[test]
    fn ways_of_writing_a_value_meet() {
        check("at 4:30 pm, 下午四點半", "time=16:30, time=16:30");
        check("two weeks or 14 天", "long=14, long=14");
        check("NT$1,200 → 1500 元", "old money=1200, money=1500");
        check("app-02 on 192.0.2.7 runs v2.1", "ip=192.0.2.7, version=2.1");
        check("moved from Tuesdays to 每週四", "old weekday=tue, weekday=thu");
    }
}
