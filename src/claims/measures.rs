//! Typed values in folded text. Two values can only conflict if they are of one kind.

use std::ops::Range;

use crate::text::{Folded, blanked, dates, is_cjk, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureKind {
    Date,
    Time,
    Weekday,
    Rhythm,
    Version,
    Ip,
    Email,
    Link,
    Path,
    Money,
    Duration,
    Size,
    Weight,
    Percent,
    Degrees,
    /// With no unit.
    Number,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub kind: MeasureKind,
    /// The same for every way of writing it.
    pub norm: String,
    /// A date's year or an amount's currency. Where it is left out, it is taken to be the same.
    pub qualifier: Option<String>,
}

impl Measure {
    fn new(kind: MeasureKind, norm: impl ToString) -> Self {
        Self { kind, norm: norm.to_string(), qualifier: None }
    }

    pub fn is_comparable(&self, other: &Self) -> bool {
        let is_dotted = |number: &Self| number.kind == MeasureKind::Number && number.norm.contains('.');
        self.kind == other.kind
            || (self.kind == MeasureKind::Version && is_dotted(other))
            || (other.kind == MeasureKind::Version && is_dotted(self))
    }

    /// Whether both can be true at once. `8.3` and `8.3.17` name one version.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let extends = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('.'));
        let is_version = self.kind == MeasureKind::Version || other.kind == MeasureKind::Version;
        let is_same_version = is_version && (extends(&self.norm, &other.norm) || extends(&other.norm, &self.norm));
        let is_qualified_alike = self.qualifier.as_ref().zip(other.qualifier.as_ref()).is_none_or(|(a, b)| a == b);
        (self.norm == other.norm || is_same_version) && is_qualified_alike
    }

    /// Whether it names one thing, as opposed to giving an amount or a time.
    pub fn is_address(&self) -> bool {
        matches!(self.kind, MeasureKind::Ip | MeasureKind::Email | MeasureKind::Link | MeasureKind::Path)
    }

    /// The size of a plain count.
    pub fn amount(&self) -> Option<f64> {
        self.norm.parse().ok().filter(|_| self.kind == MeasureKind::Number)
    }

    /// Its numbers in order, by which versions compare.
    pub fn parts(&self) -> Vec<u64> {
        self.norm.split('.').filter_map(|part| part.parse().ok()).collect()
    }
}

const NUMBER_WORDS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const WEEKDAYS: [&str; 7] = ["mon 一", "tue 二", "wed 三", "thu 四", "fri 五", "sat 六", "sun 日 天"];
const RHYTHMS: [&str; 7] =
    ["fortnight 两周", "hour 小时", "day dai night 天 日 晚", "week 周", "month 月", "quarter 季", "year annual 年"];
const CURRENCIES: [&str; 4] = ["$ us$ nt$ usd dollars 美元", "€ eur euros 欧元", "£ gbp pounds", "¥ rmb cny"];
/// What stands between a Chinese number and the thing that it counts.
const MEASURE_WORDS: &str = "个次台人位份张条篇支间名件轮集期只项行字家款种套本";
const DAY: f64 = 86_400.0;

/// A kind, a unit's size, and the ways of writing that unit.
const UNITS: [(MeasureKind, f64, &str); 20] = [
    (MeasureKind::Duration, 0.001, "ms 毫秒"),
    (MeasureKind::Duration, 1.0, "s sec secs second seconds 秒"),
    (MeasureKind::Duration, 60.0, "min mins minute minutes 分钟"),
    (MeasureKind::Duration, 3600.0, "h hr hrs hour hours 小时 个小时"),
    (MeasureKind::Duration, DAY, "d day days 天 日"),
    (MeasureKind::Duration, 7.0 * DAY, "wk week weeks 周"),
    (MeasureKind::Duration, 30.0 * DAY, "month months 个月"),
    (MeasureKind::Duration, 365.0 * DAY, "yr year years 年"),
    (MeasureKind::Size, 1.0, "kb kib"),
    (MeasureKind::Size, 1024.0, "mb mib"),
    (MeasureKind::Size, 1_048_576.0, "gb gib"),
    (MeasureKind::Size, 1_073_741_824.0, "tb tib"),
    (MeasureKind::Weight, 0.001, "mg 毫克"),
    (MeasureKind::Weight, 1.0, "g 克 公克"),
    (MeasureKind::Weight, 1000.0, "kg 公斤"),
    (MeasureKind::Money, 1.0, "元 块 美元 欧元 usd eur gbp dollars euros pounds rmb cny"),
    (MeasureKind::Percent, 1.0, "% percent"),
    (MeasureKind::Degrees, 1.0, "°c °f ° 度"),
    (MeasureKind::Number, 1000.0, "k"),
    (MeasureKind::Number, 10_000.0, "万"),
];

pattern!(
    MEASURE = format!(
        r"(?x) (?<email> [a-z0-9._+-]+@[a-z0-9.-]+\.[a-z]+ )
    | (?<link> [a-z]+://[!\#-'*+\--_a-{{}}~]+ )
    | (?<path> (?:~|\B)/[a-z.][a-z0-9_.-]*/[a-z0-9_./-]* )
    | (?<ip> \d{{1,3}} (?:\.\d{{1,3}}){{3}} )
    | (?: (?<half> 凌晨|早上|上午|中午|下午|傍晚|晚上 ) \s? )? (?<hour> \d{{1,2}} | [一两二三四五六七八九十]{{1,2}} )
        (?: :(?<minute>\d\d) (?::\d\d)? (?:\s?(?<pm>[ap]m)\b)? | \s?(?<pm2>[ap]m)\b | \s?点(?<past>半|\s?\d\d\s?分?)? )
    | (?<weekday> \b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b | \b(?:mon|tue|wed|thu|fri)\b | 每?(?:周|星期|礼拜)[一二三四五六日天] )
    | (?<rhythm> \b(?:hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually)\b
        | \b(?:every|each|once\ a)\ (?:hour|day|night|week|fortnight|month|quarter|year)\b | 每个?(?:小时|天|日|晚|两周|周|月|季|年) )
    | (?<version> \bv\d+(?:\.\d+)*\b | \d+(?:\.\d+){{2,}} )
    | (?: (?<currency> nt\$|us\$|[$£€¥] ) \s? )?
        (?<number> \d+(?:,\d{{3}})*(?:\.\d+)? | \b(?:{})\b | [两二三四五六七八九十]{{1,3}} )
        (?<more> (?:[-–~/+x×]\d+(?:\.\d+)?)+ )? \+?
        (?: [\ -]? (?<unit> % | °[cf]? | [a-z]+\b | 个?小时 | 分钟 | 个月 | 毫[秒克] | 公[斤克] | [美欧]元 | \p{{Han}} ) )?",
        NUMBER_WORDS.join("|")
    )
);

fn number(text: &str) -> Option<f64> {
    let digit = |part: &str| {
        let part = part.replace('两', "二");
        "一二三四五六七八九".chars().position(|digit| part == digit.to_string()).map(|at| at + 1)
    };
    let in_chinese = || match text.split_once('十') {
        Some((tens, ones)) => Some(digit(tens).unwrap_or(1) * 10 + digit(ones).unwrap_or(0)),
        None => digit(text),
    };
    let in_english = || NUMBER_WORDS.iter().position(|word| *word == text).map(|at| at + 2);
    text.replace(',', "").parse().ok().or_else(|| in_english().or_else(in_chinese).map(|number| number as f64))
}

fn time(found: &regex::Captures) -> Option<Measure> {
    let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
    // 一点 also means "a little".
    if part("hour") == "一" && part("half").is_empty() {
        return None;
    }
    let hour = number(part("hour")).filter(|hour| *hour <= 24.0)? as u8;
    let is_late = [part("pm"), part("pm2")].contains(&"pm") || ["下午", "傍晚", "晚上"].contains(&part("half"));
    let minute = match part("past") {
        "半" => "30",
        "" => part("minute"),
        past => past.trim_matches([' ', '分']),
    };
    Some(Measure::new(
        MeasureKind::Time,
        format!("{}:{minute:0>2}", if is_late && hour < 12 { hour + 12 } else { hour }),
    ))
}

/// The first of some lists of spellings that has one in the text.
fn spelled(lists: &[&'static str], text: &str) -> Option<&'static str> {
    let list = lists.iter().find(|ways| ways.split(' ').any(|way| text.contains(way)))?;
    list.split(' ').next()
}

/// A number with its unit, and where it ends.
fn amount(found: &regex::Captures) -> Option<(Measure, usize)> {
    let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
    let digits = found.name("number")?;
    let has_currency = !part("currency").is_empty();
    let unit = UNITS.iter().find(|(_, _, ways)| ways.split(' ').any(|way| way == part("unit")));
    let unit = unit.filter(|(kind, ..)| !has_currency || matches!(kind, MeasureKind::Number | MeasureKind::Money));
    let is_counted = part("unit").starts_with(|c| MEASURE_WORDS.contains(c));
    // Chinese numerals are parts of many words, so they count only before a unit or a measure word.
    if digits.as_str().starts_with(is_cjk) && unit.is_none() && !is_counted {
        return None;
    }
    let (kind, factor, end) = match unit {
        Some((kind, factor, _)) => (*kind, *factor, found.get(0)?.end()),
        None => (MeasureKind::Number, 1.0, found.name("more").unwrap_or(digits).end()),
    };
    // As a version, 3.10 is not 3.1.
    let is_as_written = unit.is_none() && !has_currency && digits.as_str().contains('.');
    let size = if is_as_written { digits.as_str().to_owned() } else { (number(digits.as_str())? * factor).to_string() };
    let currency = [part("currency"), part("unit")].into_iter().filter(|sign| !sign.is_empty());
    let currency =
        currency.flat_map(|sign| CURRENCIES.iter().filter(move |ways| ways.split(' ').any(|way| way == sign)));
    let measure = Measure {
        kind: if has_currency { MeasureKind::Money } else { kind },
        norm: size + &part("more").replace(['–', '~'], "-"),
        qualifier: currency.map(|ways| (*ways).to_owned()).next(),
    };
    Some((measure, end))
}

fn typed(text: &str, found: &regex::Captures) -> Option<(Measure, Range<usize>)> {
    let whole = found.get(0)?;
    let written = whole.as_str().trim_end_matches(['.', ':', ';']);
    let has = |name: &str| found.name(name).is_some();
    let mut end = whole.start() + written.len();
    let measure = if has("email") {
        Measure::new(MeasureKind::Email, written)
    } else if has("link") {
        Measure::new(MeasureKind::Link, written.trim_end_matches('/'))
    } else if has("path") {
        Measure::new(MeasureKind::Path, written.trim_end_matches('/'))
    } else if has("ip") {
        Measure::new(MeasureKind::Ip, written)
    } else if has("hour") {
        time(found)?
    } else if has("weekday") {
        Measure::new(MeasureKind::Weekday, spelled(&WEEKDAYS, written)?)
    } else if has("rhythm") {
        Measure::new(MeasureKind::Rhythm, spelled(&RHYTHMS, written)?)
    } else if has("version") {
        Measure::new(MeasureKind::Version, written.trim_start_matches('v'))
    } else {
        let (measure, amount_end) = amount(found)?;
        end = amount_end;
        measure
    };
    // Part of a name such as `app-02`, `k3s`, `daily-sync` or `#12`.
    let before = &text[..whole.start()];
    let after = &text[end..];
    let is_latin = |c: char| c.is_ascii_alphanumeric();
    let joins_left = before.strip_suffix(['-', '_', '.', '/']).unwrap_or(before).ends_with(is_latin);
    let joins_right = after.strip_prefix(['-', '_', '.']).unwrap_or(after).starts_with(is_latin);
    let is_in_name = (joins_left && written.starts_with(is_latin)) || (joins_right && text[..end].ends_with(is_latin));
    (!is_in_name && !before.ends_with(['#', '第'])).then_some((measure, whole.start()..end))
}

/// Every measure in folded text, in order, with its place.
pub fn find(folded: &str) -> Vec<(Measure, Range<usize>)> {
    let as_measure = |date: dates::Mention| {
        let qualifier = date.year.map(|year| year.to_string());
        (Measure { kind: MeasureKind::Date, norm: format!("{}-{}", date.month, date.day), qualifier }, date.place)
    };
    let mut found: Vec<(Measure, Range<usize>)> = dates::find(folded).into_iter().map(as_measure).collect();
    let rest = blanked(folded, found.iter().map(|(_, place)| place.clone()));
    let mut from = 0;
    while let Some(captures) = MEASURE.captures_at(&rest, from) {
        let measure = typed(&rest, &captures);
        // What follows a number may be no unit, but the start of the next measure.
        let skipped = captures.name("number").or(captures.get(0)).map_or(rest.len(), |part| part.end());
        from = measure.as_ref().map_or(skipped, |(_, place)| place.end);
        found.extend(measure);
    }
    found.sort_by_key(|(_, place)| place.start);
    // A link may hold a date.
    found.dedup_by(|(_, inner), (_, outer)| inner.start < outer.end);
    found
}

/// The version numbers that a text states for something named, as in "Node 22.1" or "v3".
pub fn versions_in(text: &str) -> Vec<String> {
    let folded = Folded::new(text);
    let is_version = |(measure, place): &(Measure, Range<usize>)| {
        let name = text[..folded.source(place.clone()).start].split_whitespace().next_back().unwrap_or_default();
        let is_named = name.starts_with(char::is_uppercase) || name.contains("version") || name.contains("版本");
        measure.kind == MeasureKind::Version
            || (measure.kind == MeasureKind::Number && measure.norm.contains('.') && is_named)
    };
    find(&folded.text).into_iter().filter(is_version).map(|(measure, _)| measure.norm).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<Measure> {
        find(&crate::text::fold(text)).into_iter().map(|(measure, _)| measure).collect()
    }

    #[test]
    fn ways_of_writing_a_value_agree() {
        for text in
            ["4:30 pm, 下午四點半", "two weeks or 14 天", "NT$1,200 or 1200 元", "Thursdays, 每週四", "8.3 or v8.3.17"]
        {
            let found = read(text);
            assert!(found[0].is_comparable(&found[1]) && found[0].agrees_with(&found[1]), "{text}");
        }
    }

    #[test]
    fn a_unit_a_year_or_a_currency_makes_another_value() {
        for text in ["30 days, 30 seconds", "1, 1.5", "$500, €500", "2026-06-30, 2027-06-30", "3.1, 3.10", "1-2, 1"] {
            let found = read(text);
            assert!(found[0].is_comparable(&found[1]) && !found[0].agrees_with(&found[1]), "{text}");
        }
    }

    #[test]
    fn digits_in_a_name_are_no_value() {
        assert_eq!(read("app-02, k3s, 2fa, #41, daily-sync, gpt-5.4, 十分, 第3次"), []);
    }
}
