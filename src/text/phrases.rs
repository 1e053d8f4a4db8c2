//! The wording of reports and of the page in each language, from the files in `phrases/`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::fold::simplify;
use super::language::Language;

const ENGLISH: &str = concat!(include_str!("phrases/en.txt"), include_str!("phrases/page.en.txt"));
/// In Traditional characters, with words that both regions use, so that it converts to Simplified.
const CHINESE: &str = concat!(include_str!("phrases/zh.txt"), include_str!("phrases/page.zh.txt"));

type Templates = LazyLock<FxHashMap<&'static str, &'static str>>;

fn template(language: Language, key: &str) -> Option<&'static str> {
    static IN_ENGLISH: Templates =
        LazyLock::new(|| ENGLISH.lines().filter_map(|line| line.split_once(" = ")).collect());
    static IN_CHINESE: Templates =
        LazyLock::new(|| CHINESE.lines().filter_map(|line| line.split_once(" = ")).collect());
    if language == Language::English { &IN_ENGLISH } else { &IN_CHINESE }.get(key).copied()
}

/// The phrase with this key, with each `{}` filled in turn.
pub fn phrase(language: Language, key: &str, values: &[&dyn std::fmt::Display]) -> String {
    let template = template(language, key).unwrap_or(key);
    let convert = |c: char| match c {
        _ if language != Language::Simplified => c,
        '「' => '“',
        '」' => '”',
        _ => simplify(c),
    };
    let mut values = values.iter();
    let mut sentence = String::new();
    for words in template.split("{}") {
        sentence.extend(words.chars().map(convert));
        sentence.extend(values.next().map(ToString::to_string));
    }
    sentence
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_languages_have_the_same_phrases_and_blanks() {
        let shape = |list: &'static str| {
            list.lines()
                .filter_map(|line| line.split_once(" = "))
                .map(|(key, text)| (key, text.matches("{}").count()))
                .collect::<Vec<_>>()
        };
        assert_eq!(shape(super::ENGLISH), shape(super::CHINESE));
    }
}
