//! A topic file with front matter, and its line in an index, as Claude Code keeps them.

use std::ops::Range;

use jiff::Timestamp;
use serde::Serialize;
use serde_yaml::Value;

use super::document::Document;
use super::fragment::{Fragment, Shape};
use crate::layout::{WorkspacePath, is_markdown};
use crate::markdown::{Inline, escape, link_target};
use crate::text::{one_line, opening_words};

/// Claude Code asks for index lines of about 150 characters. This much of that is for the words after the link.
pub const MAX_HOOK_CHARS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TopicKind {
    /// How the user wants work to be done.
    Feedback,
    Project,
    Reference,
}

crate::text::display_as_serialized!(TopicKind);

/// What the front matter and the index say of a topic file.
pub struct Topic<'t> {
    pub path: &'t WorkspacePath,
    pub title: &'t str,
    pub description: &'t str,
    pub kind: TopicKind,
}

impl Topic<'_> {
    pub fn front_matter(&self) -> String {
        let Self { path, description, kind, .. } = self;
        format!(
            "---\nname: {}\ndescription: {}\nmetadata:\n  type: {kind}\n---\n",
            scalar(path.stem()),
            scalar(description)
        )
    }

    /// Without its bullet.
    pub fn index_line(&self) -> String {
        let link = format!("[{}]({})", escape(self.title), link_target(self.path));
        if self.description.is_empty() {
            link
        } else {
            format!("{link} — {}", escape(&opening_words(self.description, MAX_HOOK_CHARS)))
        }
    }
}

/// Text as a YAML value on one line.
fn scalar(text: &str) -> String {
    serde_yaml::to_string(&one_line(text)).unwrap_or_default().trim_end().to_owned()
}

/// An item that opens with a link to a Markdown file.
pub struct IndexLine<'d> {
    pub line: &'d Fragment,
    pub topic: WorkspacePath,
    /// Where the link's label stands in the line's text, and where the words after the link do.
    pub label: Range<usize>,
    pub hook: Range<usize>,
}

impl<'d> IndexLine<'d> {
    pub fn of(line: &'d Fragment) -> Option<Self> {
        let text = Some(&line.text).filter(|text| line.shape == Shape::Item && text.contains("]("))?;
        let link = Inline::of(text).links.into_iter().next()?;
        let opens_line = !text[..link.whole.start].contains(char::is_alphanumeric);
        let topic = line.path.follow(&link.file()?).filter(|topic| opens_line && is_markdown(topic))?;
        let hook = text[link.whole.end..].trim_start_matches([' ', '—', '–', '-', ':', '：']);
        Some(Self { line, topic, label: link.label, hook: text.len() - hook.len()..text.len() })
    }

    /// Whether it holds no other line and links no other file.
    pub fn is_for_one_topic(&self, index: &Document) -> bool {
        index.inside(self.line).is_empty() && Inline::of(&self.line.text).links.len() == 1
    }
}

impl Document {
    pub fn index_lines(&self) -> impl Iterator<Item = IndexLine<'_>> {
        self.fragments.iter().filter_map(IndexLine::of)
    }

    /// The position of the line of the front matter that has a key, and its value. Agents write values that are no valid
    /// YAML, so each line is read by itself, and such a value is taken as it stands.
    fn front_matter_entry(&self, key: &str) -> Option<(usize, String)> {
        let count = self.front_matter()?.lines().count();
        let (at, written) =
            (1..=count).find_map(|at| Some((at, self.line(at).trim().strip_prefix(key)?.strip_prefix(':')?)))?;
        let is_quoted = written.trim().starts_with(['"', '\'']);
        let value = match serde_yaml::from_str(written) {
            Ok(Value::String(text)) if is_quoted || text.is_empty() => text,
            _ => written.trim().to_owned(),
        };
        Some((at, value)).filter(|(_, value)| !value.is_empty())
    }

    pub fn front_matter_value(&self, key: &str) -> Option<String> {
        self.front_matter_entry(key).map(|(_, value)| value)
    }

    /// When the agent last changed the file, if it noted that.
    pub fn noted_change(&self) -> Option<Timestamp> {
        self.front_matter_value("modified")?.parse().ok()
    }

    pub fn with_description(&self, description: &str) -> Self {
        match self.front_matter_entry("description") {
            Some((at, _)) => self.splice(at..at + 1, &format!("description: {}", scalar(description))),
            None => self.clone(),
        }
    }
}
