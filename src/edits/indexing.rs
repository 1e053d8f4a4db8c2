//! Edits where MEMORY.md is an index: new text becomes a topic file, and what sums a file up follows its corrections.

use std::ops::Range;

use crate::layout::{CoreForm, Layout, WorkspacePath};
use crate::markdown;
use crate::secrets;
use crate::text::terms::{content, coverage};
use crate::text::{Cue, file_stem_of, fold, is_cjk, one_line, opening_words, pattern};
use crate::workspace::{Document, IndexLine, Topic, TopicKind, Workspace, tags};

const MAX_TITLE_CHARS: usize = 40;
const MAX_DESCRIPTION_CHARS: usize = 200;
/// A summary with this share of its words in a line says what that line says.
const SUMS_UP: f32 = 0.8;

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
        let is_feedback = Cue::any_in(
            &[Cue::Rule, Cue::Preference, Cue::Prefers, Cue::Lesson, Cue::Commandment],
            &fold(&description),
        );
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

/// A line's text before and after.
pub struct Correction<'t> {
    pub old: &'t str,
    pub new: &'t str,
}

impl Correction<'_> {
    pub fn in_description(&self, topic: &Document) -> Document {
        let corrected = topic.front_matter_value("description").and_then(|description| self.in_summary(&description));
        corrected.map_or_else(|| topic.clone(), |description| topic.with_description(&description))
    }

    pub fn in_index(&self, index: &Document, topic: &WorkspacePath) -> Document {
        let Some(IndexLine { line, label, hook, .. }) = index.index_lines().find(|line| line.topic == *topic) else {
            return index.clone();
        };
        let mut text = line.text.clone();
        for place in [hook, label] {
            let corrected = self.in_summary(&markdown::unescape(&line.text[place.clone()]));
            if let Some(corrected) = corrected.filter(|_| !line.text[place.clone()].contains("](")) {
                let as_written =
                    self.with_new_words(&line.text[place.clone()]).filter(|words| !words.contains(['[', ']']));
                text.replace_range(place, &as_written.unwrap_or_else(|| markdown::escape(&corrected)));
            }
        }
        index.splice(line.lines.clone(), &index.source(line.lines.clone()).replacen(&line.text, &text, 1))
    }

    /// A summary with the new words in place of the old. If it lacks those but said just what the line did, the new line
    /// takes its place.
    fn in_summary(&self, summary: &str) -> Option<String> {
        if secrets::has_secret(self.new) {
            return None;
        }
        let terms = content(summary);
        let says_the_line = terms.len() >= 3 && coverage(&terms, &content(self.old)) >= SUMS_UP;
        let is_untrue_now = coverage(&terms, &content(self.new)) < SUMS_UP;
        let anew = || opening_words(&one_line(&markdown::plain(self.new)), MAX_DESCRIPTION_CHARS);
        self.with_new_words(summary).or_else(|| (says_the_line && is_untrue_now).then(anew))
    }

    /// The old words must stand in the summary once, and near a word that the line has too.
    fn with_new_words(&self, summary: &str) -> Option<String> {
        let (old, new) = self.changed_words()?;
        let wanted: Vec<String> = words_in(old).map(|word| fold(&old[word])).collect();
        let words: Vec<Range<usize>> = words_in(summary).collect();
        let is_wanted = |run: &&[Range<usize>]| run.iter().map(|word| fold(&summary[word.clone()])).eq(wanted.clone());
        let mut runs = words.windows(wanted.len()).filter(is_wanted);
        let run = runs.next().filter(|_| runs.next().is_none())?;
        let (before, after) = (&summary[..run[0].start], &summary[run[run.len() - 1].end..]);
        let is_on_the_subject = !content(&format!("{before} {after}")).is_disjoint(&content(self.old));
        is_on_the_subject.then(|| [before, new, after].concat())
    }

    /// What lies between the words that both versions open and end with.
    fn changed_words(&self) -> Option<(&str, &str)> {
        let old: Vec<Range<usize>> = words_in(self.old).collect();
        let new: Vec<Range<usize>> = words_in(self.new).collect();
        let is_same = |(a, b): &(&Range<usize>, &Range<usize>)| self.old[(*a).clone()] == self.new[(*b).clone()];
        // Each side keeps a word, so that one which was only added has something to go beside.
        let most = old.len().min(new.len()).checked_sub(1)?;
        let start = old.iter().zip(&new).take(most).take_while(is_same).count();
        let end = old.iter().rev().zip(new.iter().rev()).take(most - start).take_while(is_same).count();
        let middle = |words: &[Range<usize>]| words[start].start..words[words.len() - end - 1].end;
        Some((&self.old[middle(&old)], &self.new[middle(&new)])).filter(|(old, new)| old != new)
    }
}

/// A number, an address or a version is one word, and so is each Chinese character.
fn words_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern!(WORD = r"[\p{Latin}0-9]+(?:[.,:/_'-][\p{Latin}0-9]+)*|\p{L}");
    WORD.find_iter(text).map(|word| word.range())
}
