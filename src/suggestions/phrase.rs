//! The wording of reports in each language, from the files in `phrases/`.

use serde::{Deserialize, Serialize};

use crate::text::{Language, simplify};
use crate::{markdown, secrets};

const ENGLISH: &str = include_str!("phrases/en.txt");
/// In Traditional characters, with words that both regions use, so that it converts to Simplified.
const CHINESE: &str = include_str!("phrases/zh.txt");

fn template(list: &'static str, key: &str) -> Option<&'static str> {
    list.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "))
}

/// The phrase with this key, with each `{}` filled in turn.
pub fn phrase(language: Language, key: &str, values: &[&dyn std::fmt::Display]) -> String {
    let template = template(if language == Language::English { ENGLISH } else { CHINESE }, key).unwrap_or(key);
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

/// A sentence that is stored now and worded when it is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    key: String,
    values: Vec<String>,
}

impl Phrase {
    pub fn new(key: &str, values: &[&dyn std::fmt::Display]) -> Self {
        Self { key: key.to_owned(), values: values.iter().map(ToString::to_string).collect() }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// The sentence for a terminal or for JSON.
    pub fn as_text(&self, language: Language) -> String {
        self.worded(language, str::to_owned)
    }

    /// The sentence for a Markdown file, where its values stay text.
    pub fn as_markdown(&self, language: Language) -> String {
        self.worded(language, markdown::escape)
    }

    fn worded(&self, language: Language, quote: impl Fn(&str) -> String) -> String {
        let values: Vec<String> = self.values.iter().map(|value| quote(&secrets::mask(value))).collect();
        phrase(language, &self.key, &values.iter().map(|value| value as &dyn std::fmt::Display).collect::<Vec<_>>())
    }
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
