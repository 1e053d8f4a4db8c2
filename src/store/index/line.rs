//! A fragment as the index keeps it: masked, and with no more than search and the knowledge commands need.

use jiff::civil::Date;
use serde::Serialize;

use crate::base::{FileId, WordingKey};
use crate::secrets::Masked;
use crate::text::fold;
use crate::text::terms::{Terms, find_word, telling};
use crate::workspace::layout::Place;
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Fragment, Labels, WorkMark, markdown};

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
    /// The names of a row's columns, or the line that introduces a list.
    #[serde(skip_serializing_if = "is_blank")]
    pub caption: Masked,
    /// How many lines of the index it holds, as an item does its children.
    #[serde(skip)]
    pub held: u32,
    pub date: Option<Date>,
    pub priority: Option<Priority>,
    pub archived: bool,
    /// Somebody other than the owner and the agent may have written it.
    pub outside: bool,
    #[serde(flatten)]
    pub labels: Labels,
    #[serde(skip)]
    pub work: Option<WorkMark>,
}

fn is_blank(text: &Masked) -> bool {
    text.is_empty()
}

/// A passage is the lines under one heading. A longer run than this is several.
pub const PASSAGE_LINES: usize = 32;
/// The most lines of one file that an id has room for.
pub const MAX_POSITIONS: usize = 1 << 19;

/// A line's file, its position in that file and in its passage, and its length, so that ranking needs nothing but ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineId(pub(super) i64);

impl LineId {
    pub(super) fn new(file: FileId, position: usize, in_passage: usize, length: usize) -> Self {
        Self(i64::from(file) << 32 | (position << 13 | (in_passage % PASSAGE_LINES) << 8 | length.min(255)) as i64)
    }

    /// The lowest id that a line at a position can have.
    pub(super) fn first_at(position: i64) -> Self {
        Self(position << 13)
    }

    pub fn file(self) -> FileId {
        FileId::from(self.0 >> 32)
    }

    /// Neighbours in a file differ by 1.
    pub fn position(self) -> i64 {
        self.0 >> 13
    }

    /// How many lines of its passage stand above it.
    pub fn in_passage(self) -> i64 {
        (self.0 >> 8) % PASSAGE_LINES as i64
    }

    /// The position of its passage's first line.
    pub fn passage(self) -> i64 {
        self.position() - self.in_passage()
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
            caption: Masked::default(),
            held: 0,
            date: fragment.date,
            priority: fragment.priority,
            archived: matches!(fragment.place, Place::Archived(_)),
            outside: fragment.is_outside,
            labels,
            work: task.map(WorkMark::of_task),
        }
    }

    /// Whether the line holds a folded name as a whole word, or has it as its `entity`.
    pub fn names(&self, name: &str) -> bool {
        find_word(&fold(&self.plain), name).is_some()
            || self.labels.entity.as_deref().is_some_and(|entity| fold(entity) == name)
    }

    /// It stays the same when its box is ticked, and when its note moves to the archive.
    pub fn key(&self) -> WordingKey {
        WordingKey::of([self.citation.path.name(), &self.heading, &self.plain])
    }

    /// What the embedder reads. A line often has its subject only in its heading.
    pub fn meaning(&self) -> String {
        match self.nearest_heading() {
            "" => self.plain.to_string(),
            heading => format!("{heading}: {}", self.plain),
        }
    }

    /// What all that stands above it is about: its headings, its parent, its caption and its page's name.
    pub fn subject(&self) -> Terms {
        let page = if self.place.is_page() { self.citation.path.stem() } else { "" };
        telling(&format!("{} {} {page}", self.heading, self.caption))
    }

    /// Its headings and its parent item, the outermost first.
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.heading.split(" › ").filter(|heading| !heading.is_empty())
    }

    /// Its parent item, or else the heading that it stands under.
    pub fn nearest_heading(&self) -> &str {
        self.heading.rsplit(" › ").next().unwrap_or_default()
    }
}
