//! A sentence that is stored now and worded when it is shown.

use serde::{Deserialize, Serialize};

use crate::secrets;
use crate::text::{Language, phrase};
use crate::workspace::markdown;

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
        self.worded(language, markdown::inert)
    }

    /// `quote` makes its values safe to show.
    pub fn worded(&self, language: Language, quote: impl Fn(&str) -> String) -> String {
        let values: Vec<String> = self.values.iter().map(|value| quote(&secrets::mask(value))).collect();
        phrase(language, &self.key, &values.iter().map(|value| value as &dyn std::fmt::Display).collect::<Vec<_>>())
    }
}
