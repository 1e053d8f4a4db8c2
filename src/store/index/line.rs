//! A fragment as the index keeps it: masked, and with no more than search and the knowledge commands need.

use jiff::civil::Date;
use serde::Serialize;

use crate::ids::FileId;
use crate::layout::Place;
use crate::markdown;
use crate::secrets::Masked;
use crate::text::fold;
use crate::text::terms::find_word;
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Fragment, Labels};

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    #[serde(skip)]
    pub id: LineId,
    #[serde(flatten)]
    pub citation: Citation,
    #[serde(skip)]
    pub place: Place,
    /// Without markup. For a task, the task's words.
    #[serde(skip)]
    pub plain: Masked,
    /// The headings and the parent item, without a note's date.
    pub heading: Masked,
    pub date: Option<Date>,
    pub priority: Option<Priority>,
    pub archived: bool,
    #[serde(flatten)]
    pub labels: Labels,
    /// Only a task has this.
    #[serde(skip)]
    pub is_done: Option<bool>,
}

/// A line's file, its position in that file and its length, so that ranking needs nothing but ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineId(pub(super) i64);

impl LineId {
    pub(super) fn new(file: FileId, position: usize, length: usize) -> Self {
        Self(i64::from(file) << 32 | (position as i64) << 8 | length.min(255) as i64)
    }

    pub fn file(self) -> FileId {
        FileId::from(self.0 >> 32)
    }

    /// Neighbours in a file differ by 1.
    pub fn position(self) -> i64 {
        self.0 >> 8
    }

    /// How many words it has that carry meaning.
    pub fn length(self) -> f32 {
        (self.0 & 255) as f32
    }
}

impl Line {
    pub fn of(fragment: &Fragment) -> Self {
        let citation = fragment.citation();
        let task = fragment.task();
        let mut labels = fragment.labels.clone();
        let plain = citation.text.reduced(|masked| {
            if masked == fragment.text {
                return task.map_or(fragment.plain.as_str(), |task| task.words).to_owned();
            }
            // A secret that starts with `#` looks like a tag.
            labels.tags.retain(|tag| masked.contains(tag) || !fragment.text.contains(tag));
            markdown::plain(markdown::checkbox(masked).map_or(masked, |checkbox| checkbox.words))
        });
        Self {
            id: LineId::default(),
            citation,
            place: fragment.place,
            plain,
            heading: fragment.context(),
            date: fragment.date,
            priority: fragment.priority,
            archived: matches!(fragment.place, Place::Archived(_)),
            labels,
            is_done: task.map(|task| task.is_done),
        }
    }

    /// Whether the line holds a folded name as a whole word, or has it as its `entity`.
    pub fn names(&self, name: &str) -> bool {
        find_word(&fold(&self.plain), name).is_some()
            || self.labels.entity.as_deref().is_some_and(|entity| fold(entity) == name)
    }

    /// What the embedder reads. A long-term entry often has its subject only in its heading.
    pub fn meaning(&self) -> String {
        match self.heading.rsplit(" › ").next().filter(|heading| !heading.is_empty()) {
            Some(heading) if self.place.day().is_none() => format!("{heading}: {}", self.plain),
            _ => self.plain.to_string(),
        }
    }
}
