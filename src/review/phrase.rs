//! The wording of reports in each language, from the files in `phrases/`.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::site::Site;
use crate::text::{Language, simplify};

const ENGLISH: &str = include_str!("phrases/en.txt");
/// In Traditional characters, with words that both regions use, so that it converts to Simplified.
const CHINESE: &str = include_str!("phrases/zh.txt");

/// The language of the reports: as configured, or as the last job found the workspace.
pub fn language(site: &Site) -> Result<Language> {
    Ok(site.config.language.or(site.store()?.get("review", "language")?).unwrap_or_default())
}

fn template(list: &'static str, key: &str) -> Option<&'static str> {
    list.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "))
}

/// The phrase with this key, with each `{}` filled in turn.
pub fn say(language: Language, key: &str, values: &[&dyn std::fmt::Display]) -> String {
    let template = template(if language == Language::English { ENGLISH } else { CHINESE }, key).unwrap_or(key);
    let convert = |c: char| match c {
        _ if language != Language::Simplified => c,
        '「' => '“',
        '」' => '”',
        _ => simplify(c),
    };
    let values = values.iter().map(ToString::to_string).chain(std::iter::repeat(String::new()));
    template.split("{}").zip(values).flat_map(|(words, value)| [words.chars().map(convert).collect(), value]).collect()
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

    /// The sentence, with each value passed through `quote`.
    pub fn worded(&self, language: Language, quote: impl Fn(&str) -> String) -> String {
        let values: Vec<String> =
            self.values.iter().map(|value| quote(&crate::workspace::secrets::mask(value))).collect();
        say(language, &self.key, &values.iter().map(|value| value as &dyn std::fmt::Display).collect::<Vec<_>>())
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
