//! The unit of memory: one list item, table row or paragraph, with what surrounds it.

use std::ops::Range;
use std::sync::Arc;

use derive_more::Display;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::entries::{Priority, Tag};
use super::layout::{Place, is_file_title};
use crate::base::{EntryKey, FragmentId, WorkspacePath};
use crate::config::Expire;
use crate::secrets::{self, Masked};
use crate::text::{dates, one_line, shorten};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Item,
    Row,
    Paragraph,
    /// Levels 1 to 6, and 7 for a bold line that serves as a heading.
    Heading(u8),
    Code,
}

/// What `remember` keeps in a line's trailing comment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
}

impl Labels {
    /// Labels as a person typed them: a tag may have its `#`, and an empty one is none.
    pub fn new(tags: &[String], entity: Option<String>, scope: Option<String>) -> Self {
        let clean = |text: &str| Some(one_line(text)).filter(|text| !text.is_empty());
        let tags = tags.iter().filter_map(|tag| clean(tag.trim().trim_start_matches('#'))).collect();
        Self { tags, entity: entity.as_deref().and_then(clean), scope: scope.as_deref().and_then(clean) }
    }
}

/// A line as it is shown outside the workspace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Display)]
#[display("{}", one_line(&format!("{}  {text}", self.place())))]
pub struct Citation {
    pub path: WorkspacePath,
    /// 0 stands for a whole file of a project's code, and the text is then what git says of it.
    pub line: usize,
    pub text: Masked,
}

impl Citation {
    /// As `PATH:LINE`.
    pub fn place(&self) -> String {
        if self.line == 0 { self.path.to_string() } else { format!("{}:{}", self.path, self.line) }
    }
}

#[derive(Clone, Debug)]
pub struct Fragment {
    pub id: FragmentId,
    pub path: WorkspacePath,
    pub place: Place,
    pub shape: Shape,
    /// The fragment's own lines, counted from 0. A wrapped item or sentence has several.
    pub lines: Range<usize>,
    /// The lines that move with it: its comments and children, or a heading's section.
    pub extent: Range<usize>,
    /// As written, without the bullet and trailing comments.
    pub text: String,
    /// Without markup, box or tag.
    pub plain: String,
    pub headings: Arc<[String]>,
    /// The item or heading that holds this one, as an index into the document's fragments.
    pub holder: Option<usize>,
    /// The plain text of the item above this one in a nested list.
    pub parent: Option<String>,
    /// A line such as "Passwords:" that introduces it, or the list, table or code that it is in.
    pub lead_in: Option<String>,
    pub columns: Option<Arc<[String]>>,
    /// When it was written or last confirmed: its own date, else its holder's, else its note's.
    pub date: Option<Date>,
    pub tag: Option<Tag>,
    /// From the innermost tag.
    pub priority: Option<Priority>,
    pub is_ticked: Option<bool>,
    /// It is quoted, or is marked as untrusted, pasted or fetched. `OutsideText` has the last word on it.
    pub is_outside: bool,
    pub labels: Labels,
}

/// A line that says that something is to be done, or has been.
#[derive(Clone, Copy, Debug)]
pub struct TaskLine<'f> {
    pub is_done: bool,
    /// Without its box or its `TODO`.
    pub words: &'f str,
}

impl Fragment {
    pub fn line(&self) -> usize {
        self.lines.start + 1
    }

    /// Whether it can state a fact. Headings and code cannot.
    pub fn is_prose(&self) -> bool {
        matches!(self.shape, Shape::Item | Shape::Row | Shape::Paragraph) && !self.plain.is_empty()
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.shape, Shape::Heading(_))
    }

    pub fn heading(&self) -> &str {
        self.headings.last().map_or("", String::as_str)
    }

    /// Whether it ends in a colon, and so introduces what follows.
    pub fn is_lead_in(&self) -> bool {
        self.plain.ends_with([':', '：'])
    }

    /// A heading's name, as it stands in the heading path of the fragments under it.
    pub fn title(&self) -> String {
        shorten(self.plain.trim_end_matches([':', '：']), 200)
    }

    /// Its headings and its parent item, without a title that is only the file's date or name.
    pub fn context(&self) -> Masked {
        Masked::join(&self.headings_and(self.parent.as_ref()), " › ")
    }

    /// The same without the parent item.
    pub fn section(&self) -> Masked {
        Masked::join(&self.headings_and(None), " › ")
    }

    /// The parts of those two, with any last one.
    pub fn headings_and(&self, innermost: Option<&String>) -> Vec<Masked> {
        let is_title =
            |heading: &&String| dates::starts_like_a_date(heading) && heading.len() < 24 || is_file_title(heading);
        // Each is masked as it would be by itself, under the nearest label above it that announces secrets.
        let mut label: &[String] = &[];
        let mut parts: Vec<Masked> = Vec::new();
        for part in self.headings.iter().chain(innermost).skip_while(is_title) {
            parts.push(secrets::mask_under(label, part));
            if secrets::announces_secrets(part) {
                label = std::slice::from_ref(part);
            }
        }
        parts
    }

    /// The last day under its own tag. A later date in the line, such as a confirmation, extends it.
    pub fn last_day(&self, limits: &Expire) -> Option<Date> {
        let tag = self.tag.as_ref()?;
        Tag { date: tag.date.and(self.date.max(tag.date)), ..tag.clone() }.last_day(limits)
    }

    pub fn key(&self) -> EntryKey {
        EntryKey::of_entry(&self.path, &self.text)
    }

    /// What stands over the fragment and may say that it holds a secret. A row has the name of each column first.
    pub fn secret_labels(&self) -> Vec<String> {
        let mut above = self.parent.iter().chain(&self.lead_in).chain(self.headings.iter().rev());
        let section = above.find(|label| secrets::announces_secrets(label)).cloned().unwrap_or_default();
        self.columns.iter().flat_map(|columns| columns.iter().cloned()).chain([section]).collect()
    }

    /// The secrets in its text.
    pub fn secrets(&self) -> Vec<&str> {
        secrets::find_under(&self.secret_labels(), &self.text).into_iter().map(|place| &self.text[place]).collect()
    }

    pub fn has_secret(&self) -> bool {
        !self.secrets().is_empty()
    }

    pub fn citation(&self) -> Citation {
        let text = secrets::mask_under(&self.secret_labels(), &self.text);
        Citation { path: self.path.clone(), line: self.line(), text }
    }

    pub fn task(&self) -> Option<TaskLine<'_>> {
        if !matches!(self.shape, Shape::Item | Shape::Paragraph) {
            return None;
        }
        let marked = marked_task(&self.plain);
        let task = match self.is_ticked {
            Some(is_done) => TaskLine { is_done, words: marked.map_or(self.plain.as_str(), |task| task.words) },
            None => marked?,
        };
        (!task.words.is_empty()).then_some(task)
    }

    pub fn is_open_task(&self) -> bool {
        self.task().is_some_and(|task| !task.is_done)
    }
}

/// A task that a word opens, in place of a box.
fn marked_task(text: &str) -> Option<TaskLine<'_>> {
    ["TODO", "Todo", "todo", "待辦", "待办", "DONE"].into_iter().find_map(|mark| {
        let rest = text.strip_prefix(mark)?;
        let is_apart = rest.starts_with([':', '：']) || (rest.starts_with(' ') && !mark.ends_with('o'));
        is_apart.then(|| TaskLine { is_done: mark == "DONE", words: rest.trim_start_matches([':', '：', ' ']) })
    })
}
