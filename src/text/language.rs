//! The languages that reports are written in.

use serde::{Deserialize, Serialize};

use super::fold::simplify;
use super::script::is_cjk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-Hant", alias = "zh-tw", alias = "zh-hk", alias = "zh-hant")]
    Traditional,
    #[serde(rename = "zh-Hans", alias = "zh-cn", alias = "zh", alias = "zh-hans")]
    Simplified,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::Traditional, Self::Simplified];

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Traditional => "zh-Hant",
            Self::Simplified => "zh-Hans",
        }
    }

    /// What stands between two sentences.
    pub fn gap(self) -> &'static str {
        if self == Self::English { " " } else { "" }
    }
    /// The language of most of these lines. Chinese lines are full of Latin names, so lines vote, not letters.
    pub fn of<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all_lines = 0;
        let mut chinese_lines = 0;
        let mut characters = 0;
        let mut traditional_characters = 0;
        for line in lines {
            all_lines += 1;
            chinese_lines += usize::from(line.contains(is_cjk));
            for c in line.chars().filter(|c| is_cjk(*c)) {
                characters += 1;
                traditional_characters += usize::from(simplify(c) != c);
            }
        }
        if chinese_lines == 0 || chinese_lines * 5 < all_lines * 2 {
            Self::English
        } else if traditional_characters * 20 > characters {
            Self::Traditional
        } else {
            Self::Simplified
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_vote_for_the_language() {
        assert_eq!(Language::of(["偏好用 Telegram 傳送訊息", "port 80"]), Language::Traditional);
        assert_eq!(Language::of(["数据库用 PostgreSQL"]), Language::Simplified);
        assert_eq!(Language::of(["a", "b", "Met 小林"]), Language::English);
    }
}
