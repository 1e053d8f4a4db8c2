//! Where MEMORY.md is an index, new text becomes a topic file and a line for it.

use crate::base::WorkspacePath;
use crate::secrets;
use crate::text::{Cue, file_stem_of, fold, is_a_rule, is_cjk, one_line, opening_words};
use crate::workspace::layout::{CoreForm, Layout};
use crate::workspace::{Document, MAX_DESCRIPTION_CHARS, Topic, TopicKind, Workspace, markdown, tags};

const MAX_TITLE_CHARS: usize = 40;

/// How a new file begins.
pub fn opening_of(workspace: &Workspace, path: &WorkspacePath, title: &str) -> String {
    match workspace.form_of(path) {
        CoreForm::Separated | CoreForm::Index => String::new(),
        CoreForm::Sections if workspace.has_an_index() && *path == workspace.layout.topic_page(path.stem()) => {
            let topic = Topic { path, title, description: &markdown::unescape(title), kind: TopicKind::Reference };
            format!("{}\n# {title}\n", topic.front_matter())
        }
        CoreForm::Sections => format!("# {title}\n"),
    }
}

pub fn is_index_line(index: &Document, text: &str) -> bool {
    index.with_text(format!("- {text}")).index_lines().next().is_some()
}

/// The line goes into the section if the index has it, and else after the last line for a topic.
pub fn with_index_line(index: &Document, headings: &[String], text: &str) -> Document {
    let last = index.index_lines().filter(|last| last.line.parent.is_none()).last();
    match last.map(|last| last.line.extent.end) {
        _ if index.section(headings).is_some() => index.with_item(headings, text),
        Some(end) => index.splice(end..end, &format!("{}{text}", index.bullet_near(end))),
        None if index.fragments.len() > 1 && !headings.is_empty() => index.with_item(headings, text),
        None => index.with_item(&[], text),
    }
}

/// A topic file for one entry.
pub struct NewTopic<'t> {
    text: &'t str,
    /// Masked, as the index goes into every conversation and a file's name into every listing.
    description: String,
    title: String,
    kind: TopicKind,
}

impl<'t> NewTopic<'t> {
    pub fn of(text: &'t str) -> Self {
        let words = markdown::before_comments(text);
        let untagged = tags::of_entry(words).map_or(words, |tag| &words[tag.place.end..]);
        let description = opening_words(&secrets::mask(&one_line(&markdown::plain(untagged))), MAX_DESCRIPTION_CHARS);
        let folded = fold(&description);
        let is_feedback = is_a_rule(&folded) || Cue::Lesson.is_in(&folded);
        Self {
            text,
            title: opening_words(&description, MAX_TITLE_CHARS),
            description,
            kind: if is_feedback { TopicKind::Feedback } else { TopicKind::Project },
        }
    }

    /// The paths that it may have, best first. Digits stay out of them, as a name with an old value in it would mislead.
    pub fn paths(&self, layout: &'static dyn Layout) -> impl Iterator<Item = WorkspacePath> + use<> {
        let words =
            self.title.split_whitespace().filter(|word| word.contains(is_cjk) || !word.contains(char::is_numeric));
        let name = file_stem_of(&words.collect::<Vec<_>>().join(" ").replace(char::is_numeric, ""));
        let stem = format!("{}_{}", self.kind, if name.is_empty() { "note" } else { &name });
        (1..).map(move |number| layout.topic_page(&if number == 1 { stem.clone() } else { format!("{stem}-{number}") }))
    }

    pub fn file_text(&self, path: &WorkspacePath) -> String {
        format!("{}\n- {}\n", self.as_topic(path, &self.description).front_matter(), self.text)
    }

    pub fn index_line(&self, path: &WorkspacePath) -> String {
        self.as_topic(path, if self.title == self.description { "" } else { &self.description }).index_line()
    }

    fn as_topic<'a>(&'a self, path: &'a WorkspacePath, description: &'a str) -> Topic<'a> {
        Topic { path, title: &self.title, description, kind: self.kind }
    }
}
