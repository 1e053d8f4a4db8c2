//! A topic file with front matter, and its line in an index, as Claude Code keeps them.

use std::ops::Range;

use jiff::Timestamp;
use serde::Serialize;
use serde_yaml::Value;

use crate::base::WorkspacePath;
use crate::text::{one_line, opening_words};
use crate::workspace::document::Document;
use crate::workspace::fragment::{Fragment, Shape};
use crate::workspace::layout::{Place, is_markdown};
use crate::workspace::markdown::{Inline, escape, link_target, split_lines};

/// Claude Code asks for index lines of about 150 characters. This much of that is for the words after the link.
pub const MAX_HOOK_CHARS: usize = 100;
pub const MAX_DESCRIPTION_CHARS: usize = 200;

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
        let link = format!("[{}]({})", escape(self.title), link_target(self.path.name()));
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

    /// The lines of this index that can go with these topic files, as they stand for nothing else.
    pub fn lines_only_for(&self, topics: &[WorkspacePath]) -> impl Iterator<Item = &Fragment> {
        let own = self.index_lines().filter(|line| topics.contains(&line.topic) && line.is_for_one_topic(self));
        own.map(|own| own.line)
    }

    /// The lines of the front matter that give a key, and its value. Agents write values that are no valid YAML, so each
    /// key is read by itself, and a value without quotes is taken as it stands.
    fn front_matter_entry(&self, key: &str) -> Option<(Range<usize>, String)> {
        let end = split_lines(self.front_matter()?).count() + 1;
        let value_at = |at: usize| self.line(at).trim().strip_prefix(key)?.strip_prefix(':');
        let (start, first) = (1..end).find_map(|at| Some((at, value_at(at)?.trim())))?;
        let indent = |at: usize| self.line(at).len() - self.line(at).trim_start().len();
        let goes_on = |at: &usize| indent(*at) > indent(start) || self.line(*at).is_empty();
        let lines = start..(start + 1..end).find(|at| !goes_on(at)).unwrap_or(end);
        let written = format!("{first}\n{}", self.source(start + 1..lines.end));
        let value = match serde_yaml::from_str(&written) {
            Ok(Value::String(text)) if first.starts_with(['"', '\'', '>', '|']) => text,
            _ => written,
        };
        Some((lines, one_line(&value))).filter(|(_, value)| !value.is_empty())
    }

    /// Whether it is a topic file that has nothing left but its front matter and headings.
    pub fn is_an_empty_topic(&self) -> bool {
        let has_text = self.fragments.iter().any(|line| !line.is_heading());
        self.place == Place::Topic && self.front_matter().is_some() && !has_text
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
            Some((lines, _)) => self.splice(lines, &format!("description: {}", scalar(description))),
            None => self.clone(),
        }
    }
}
