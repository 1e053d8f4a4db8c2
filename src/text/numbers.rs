//! Whole numbers, in digits and in words.

use std::ops::Range;

use super::macros::pattern;

const ENGLISH: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                       sixteen seventeen eighteen nineteen twenty";

/// Part of a pattern, for a number in English words and for one in Chinese.
pub const ENGLISH_NUMBER: &str = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty";
pub const CHINESE_NUMBER: &str = "[一两二三四五六七八九十]{1,3}";

/// What folded digits or words stand for: up to twenty in English, and up to 99 in Chinese.
pub fn number_of(word: &str) -> Option<i64> {
    let in_english = || ENGLISH.split(' ').position(|name| name == word).map(|at| at as i64);
    // Of two digits in a row, as in 两三天, the last counts.
    let digit = |part: &str| {
        let last = part.chars().next_back().map(|digit| if digit == '两' { '二' } else { digit })?;
        "一二三四五六七八九".chars().position(|digit| digit == last).map(|at| at as i64 + 1)
    };
    let in_chinese = || match word.split_once('十') {
        Some((tens, ones)) => Some(10 * digit(tens).unwrap_or(1) + digit(ones).unwrap_or(0)),
        None => digit(word),
    };
    word.parse().ok().or_else(in_english).or_else(in_chinese)
}

/// How many there are of something.
pub struct Count {
    /// In Chinese, with its measure word.
    pub place: Range<usize>,
    /// There is none for "hundreds" and the like.
    pub value: Option<i64>,
}

/// The counts in folded text. A part of a version, a time or a date is none.
pub fn counts_in(folded: &str) -> Vec<Count> {
    pattern!(
        COUNT = format!(
            r"(?x) \d+(?:[.:/-]\d+)+ | \b(?<number>\d+|{ENGLISH_NUMBER}|hundreds?|thousands?|dozens?)\b
            | (?:(?<chinese>{CHINESE_NUMBER})|(?<large>[百千万]+)) [个次台人位份张条篇支间名件天年岁元块]"
        )
    );
    let read = |found: regex::Captures| {
        let number = ["number", "chinese", "large"].into_iter().find_map(|name| found.name(name))?;
        Some(Count { place: found.get_match().range(), value: number_of(number.as_str()) })
    };
    COUNT.captures_iter(folded).filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_are_read_in_digits_and_in_words() {
        let text = "3 hosts, twelve cats, 二十五个, 两台, 十人, hundreds, on v1.2 at 10:30 of 2026-03-01, someone";
        let values: Vec<Option<i64>> = super::counts_in(text).iter().map(|count| count.value).collect();
        assert_eq!(values, [Some(3), Some(12), Some(25), Some(2), Some(10), None]);
    }
}
