//! Plain text in English and Chinese, with no knowledge of files or Markdown structure.

pub mod encoding;
mod fold;
mod lexicon;
pub mod terms;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use fold::{Folded, fold, simplify};
pub use lexicon::{Cue, Cues, base_form, blanked, is_stop, is_vague, without_cues, word_lists};

/// Declares a regular expression that is compiled on first use.
macro_rules! pattern {
    ($name:ident = $source:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| crate::text::compile(&$source));
    };
}
pub(crate) use pattern;

/// Prints a unit enum under the name that it has in JSON.
macro_rules! display_as_serialized {
    ($($type:ty),*) => {$(
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
            }
        }
    )*};
}
pub(crate) use display_as_serialized;

/// Compiles a built-in pattern. `\b`, `\d` and `\w` are ASCII, so a Latin word ends where Chinese begins.
pub fn compile(source: &str) -> regex::Regex {
    let ascii = source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]");
    regex::Regex::new(&ascii).expect("built-in patterns are valid")
}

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
    /// The language of most of these lines. Chinese lines are full of Latin names, so lines vote, not letters.
    pub fn of<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut all, mut chinese, mut han, mut traditional) = (0, 0, 0, 0);
        for line in lines {
            let before = han;
            for c in line.chars().filter(|c| is_cjk(*c)) {
                han += 1;
                traditional += usize::from(simplify(c) != c);
            }
            all += 1;
            chinese += usize::from(han > before);
        }
        match (chinese > 0 && chinese * 5 >= all * 2, traditional * 20 > han) {
            (false, _) => Self::English,
            (true, true) => Self::Traditional,
            (true, false) => Self::Simplified,
        }
    }
}

/// Whether the character belongs to a script that is written without spaces.
pub fn is_cjk(c: char) -> bool {
    matches!(c as u32, 0x3040..=0x30FF | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

/// Length by content: a Chinese character says about as much as two and a half letters.
pub fn weight(text: &str) -> usize {
    text.chars().map(|c| if is_cjk(c) { 5 } else { 2 }).sum::<usize>() / 2
}

/// At most `limit` whole characters, with an ellipsis where it cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// The text on one line, without characters that a terminal would act on.
pub fn one_line(text: &str) -> String {
    let parts = text.split(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
    in_reading_order(&parts.map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
}

/// The text without the invisible characters that make a screen show it in another order.
pub fn in_reading_order(text: &str) -> String {
    text.replace(|c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'), "")
}

/// A number with an English noun, as in "1 file" and "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e'])) {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None => format!("{number} {noun}s"),
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).filter_map(|n| char::from_digit(n.into(), 16)).collect()
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// A 63-bit key for a list of strings. Keys are stored, so this must never change.
pub fn key_of<'a>(parts: impl IntoIterator<Item = &'a str>) -> i64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    hasher.finalize().iter().take(8).fold(0, |key: i64, byte| key << 8 | i64::from(*byte)) & i64::MAX
}

/// Six hexadecimal digits of a key, for people to type.
pub fn short_id(key: i64) -> String {
    format!("{:06x}", key & 0xFF_FFFF)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_keeps_whole_characters() {
        assert_eq!(shorten("𠮷野家🎉🎉", 5), "𠮷野家🎉🎉");
        assert_eq!(shorten("𠮷野家🎉🎉", 2), "𠮷…");
    }

    #[test]
    fn lines_vote_for_the_language() {
        assert_eq!(Language::of(["偏好用 Telegram 傳送訊息", "port 80"]), Language::Traditional);
        assert_eq!(Language::of(["数据库用 PostgreSQL"]), Language::Simplified);
        assert_eq!(Language::of(["a", "b", "Met 小林"]), Language::English);
    }
}
