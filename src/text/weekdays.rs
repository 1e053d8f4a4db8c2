//! The days of the week.

/// Part of a pattern, for a weekday's English name and for the character that follows 周 in a Chinese one.
pub const ENGLISH_WEEKDAY: &str = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
pub const CHINESE_WEEKDAY: &str = "[一二三四五六日天]";

/// The weekday that folded text ends with, counted from Monday.
pub fn weekday_ending(words: &str) -> Option<i64> {
    let english = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    let in_chinese = || "一二三四五六日天".chars().position(|day| words.ends_with(day)).map(|at| at.min(6));
    english.iter().position(|day| words.ends_with(day)).or_else(in_chinese).map(|at| at as i64)
}
