//! Retention tags. Half of the lines that say P0, P1 or P2 are something else, and misreading one archives a live fact.

use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::config::Expire;
use crate::text::{dates, pattern};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum, schemars::JsonSchema,
)]
#[value(rename_all = "UPPER")]
pub enum Priority {
    P0,
    P1,
    P2,
}

crate::text::display_as_serialized!(Priority);

impl Priority {
    pub fn from_digit(digit: &str) -> Option<Self> {
        match digit {
            "0" => Some(Self::P0),
            "1" => Some(Self::P1),
            "2" => Some(Self::P2),
            _ => None,
        }
    }

    /// The last day of an entry that dates from `start`. P0 has none.
    pub fn last_day(self, start: Date, limits: &Expire) -> Option<Date> {
        match self {
            Self::P0 => None,
            Self::P1 => Some(dates::plus(start, limits.p1_days.into())),
            Self::P2 => Some(dates::plus(start, limits.p2_days.into())),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub priority: Priority,
    /// The day that retention counts from.
    pub date: Option<Date>,
    /// The last day, where the tag gives it outright.
    pub expires: Option<Date>,
    /// The tag's bytes in the line. Empty where the tag is part of a heading's wording.
    pub place: Range<usize>,
}

impl Tag {
    /// The entry's last day, or `None` for P0 and for a tag without a date.
    pub fn last_day(&self, limits: &Expire) -> Option<Date> {
        let counted = || self.priority.last_day(self.date?, limits);
        self.expires.filter(|_| self.priority != Priority::P0).or_else(counted)
    }
}

pattern!(
    TAG = r"(?ix) [\[［【] p(?<level>[012]) (?<options>[|｜][^\]］】]{0,60})? [\]］】]
    (?<rest> (?: \s? [\[［【] (?: [^\]］】]{0,20} \d{4} [^\]］】]{0,60} | [a-z]+ [:：] [^\]］】]{0,60} ) [\]］】] )* )"
);

fn tag_in(text: &str, found: &regex::Captures) -> Option<Tag> {
    pattern!(OWN_DATE = r"(?i)[\[［【]\s*(?:(?:ts|date|updated|verified)[:：]\s*)?\d{4}[^\]］】]*");
    pattern!(EXPIRY = r"(?i)expires?[:：=]\s*[^\]］】|]*");
    let place = found.get(0)?.range();
    let latest = |part: regex::Match| dates::find(part.as_str()).iter().filter_map(dates::Mention::exact).max();
    // `[P1](page.md)` is a link, and a backtick before it makes it code.
    let is_link =
        text[place.end..].strip_prefix('(').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_link || text[..place.start].matches('`').count() % 2 == 1 {
        return None;
    }
    let whole = &text[place.clone()];
    Some(Tag {
        priority: Priority::from_digit(&found["level"])?,
        date: OWN_DATE.find_iter(&found["rest"]).filter_map(latest).max(),
        expires: EXPIRY.find(whole).and_then(latest),
        place,
    })
}

/// Whether the text may hold a tag at all.
pub fn mentions_priority(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| matches!(pair, [b'P' | b'p', b'0'..=b'2']))
}

/// A line that explains the tags instead of using one.
fn is_legend(text: &str, tag: &Tag) -> bool {
    pattern!(
        EXPLAINS = r"(?ix) ^[\s*_]* (?: [=＝] | [:：—–-]? \s*
        (?: permanent | forever | never\ expires? | 永久 (?:保留|保存)? | (?:kept?\ (?:for\ )?|保留\s*)? \d+ \s* (?:days?|天) )
        \s* (?: $ | [,，.。;；(（] ) )"
    );
    let names_another =
        TAG.captures_iter(text).any(|other| Priority::from_digit(&other["level"]) != Some(tag.priority));
    tag.date.is_none() && tag.expires.is_none() && (names_another || EXPLAINS.is_match(&text[tag.place.end..]))
}

/// The tag that opens a list item or a paragraph line.
pub fn of_entry(text: &str) -> Option<Tag> {
    let found = mentions_priority(text).then(|| TAG.captures(text)).flatten()?;
    let tag = tag_in(text, &found)?;
    let opens =
        text[..tag.place.start].chars().all(|c| !c.is_alphanumeric() && !matches!(c, '[' | '"' | '“' | '「' | '~'));
    (opens && !is_legend(text, &tag)).then_some(tag)
}

/// New words for an entry. The tag of its old text stays, unless the words bring their own.
pub fn reworded(old: &str, words: &str) -> String {
    match of_entry(old).filter(|_| of_entry(words).is_none()) {
        Some(tag) => format!("{} {words}", &old[tag.place]),
        None => words.to_owned(),
    }
}

/// The tag of a heading, which covers its whole section.
pub fn of_heading(text: &str) -> Option<Tag> {
    pattern!(WORDED = r"(?i)^[^\p{L}\d]*p([012])\b.*(?:\d+\s*(?:days?|天)|permanent|forever|永久)");
    if !mentions_priority(text) {
        return None;
    }
    let Some(found) = TAG.captures(text) else {
        let priority = Priority::from_digit(&WORDED.captures(text)?[1])?;
        return Some(Tag { priority, date: None, expires: None, place: 0..0 });
    };
    let mut tag = tag_in(text, &found).filter(|tag| tag.date.is_some() || TAG.find_iter(text).count() == 1)?;
    tag.date =
        tag.date.or_else(|| dates::stamp(&text[tag.place.end..])?.exact()).filter(|day| Some(*day) != tag.expires);
    Some(tag)
}

/// Whether a line holds something like a bracketed tag, wherever it stands.
pub fn looks_tagged(text: &str) -> bool {
    mentions_priority(text)
        && TAG.captures_iter(text).any(|found| tag_in(text, &found).is_some_and(|tag| !is_legend(text, &tag)))
}
