//! A fragment as the index keeps it: masked, and with no more than search and the knowledge commands need.

use jiff::civil::Date;
use rusqlite::params;
use serde::Serialize;

use crate::text::fold;
use crate::text::terms::find_word;
use crate::workspace::secrets::Masked;
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Fragment, Labels, Place, Shape, inline};

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    #[serde(skip)]
    pub id: LineId,
    #[serde(flatten)]
    pub citation: Citation,
    /// Without markup. For a task, the task's words.
    #[serde(skip)]
    pub plain: String,
    /// The headings and the parent item, without a note's date.
    pub heading: String,
    pub date: Option<Date>,
    pub priority: Option<Priority>,
    pub archived: bool,
    #[serde(flatten)]
    pub labels: Labels,
    /// For a task, whether it is done.
    #[serde(skip)]
    pub task: Option<bool>,
}

/// A line's file, its place in that file and its length, so that ranking needs nothing but ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineId(pub i64);

impl LineId {
    pub fn new(file: i64, place: usize, length: usize) -> Self {
        Self(file << 32 | (place as i64) << 8 | length.min(255) as i64)
    }

    /// Neighbours in a file differ by 1.
    pub fn place(self) -> i64 {
        self.0 >> 8
    }

    pub fn length(self) -> f32 {
        (self.0 & 255) as f32
    }
}

pub(super) const SELECT: &str = "SELECT lines.id, path, line, text, plain, heading, date, priority, labels, task FROM lines JOIN files ON files.id = lines.id >> 32";

impl Line {
    pub fn of(fragment: &Fragment) -> Self {
        let citation = fragment.citation();
        let task = fragment.task();
        let plain = task.map_or(fragment.plain.as_str(), |task| task.1);
        let plain = if *citation.text == fragment.text {
            plain.to_owned()
        } else {
            inline::plain(inline::checkbox(&citation.text).map_or(&*citation.text, |task| task.1))
        };
        Self {
            id: LineId::default(),
            archived: matches!(citation.path.place(), Place::Archived(_)),
            citation,
            plain,
            heading: fragment.context(),
            date: fragment.date,
            priority: fragment.priority,
            labels: fragment.labels.clone(),
            task: task.map(|task| task.0),
        }
    }

    pub(super) fn is_worth_keeping(fragment: &Fragment) -> bool {
        match fragment.shape {
            // Any other heading is found through the lines under it.
            Shape::Heading(level) => level > 1 && fragment.extent == fragment.lines && !fragment.plain.is_empty(),
            _ => fragment.plain.chars().any(char::is_alphanumeric),
        }
    }

    /// Whether the line holds a folded name as a whole word, or has it as its `entity`.
    pub fn names(&self, name: &str) -> bool {
        find_word(&fold(&self.plain), name).is_some()
            || self.labels.entity.as_deref().is_some_and(|entity| fold(entity) == name)
    }

    /// What the embedder reads. A long-term entry often has its subject only in its heading.
    pub(super) fn meaning(&self) -> String {
        match self.heading.rsplit(" › ").next().filter(|heading| !heading.is_empty()) {
            Some(heading) if self.citation.path.place().day().is_none() => format!("{heading}: {}", self.plain),
            _ => self.plain.clone(),
        }
    }

    pub(super) fn insert(&self, db: &rusqlite::Connection, meaning: i64, is_prose: bool) -> rusqlite::Result<()> {
        let line = &self.citation.line;
        let text = &*self.citation.text;
        let labels =
            (self.labels != Labels::default()).then(|| serde_json::to_string(&self.labels).unwrap_or_default());
        let (plain, date) = (Some(&self.plain).filter(|plain| *plain != text), self.date.map(|date| date.to_string()));
        let priority = self.priority.map(|priority| priority as u8);
        let values = params![
            self.id.0,
            *line as i64,
            text,
            plain,
            self.heading,
            date,
            priority,
            labels,
            self.task,
            is_prose,
            meaning
        ];
        db.prepare_cached("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(values).map(drop)
    }

    pub(super) fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let text = |at: usize| row.get_ref(at).map(|value| value.as_str().ok());
        let citation = Citation {
            path: text(1)?.unwrap_or_default().into(),
            line: row.get::<_, u32>(2)? as usize,
            text: Masked::from_index(row.get(3)?),
        };
        Ok(Self {
            id: LineId(row.get(0)?),
            plain: text(4)?.unwrap_or(&citation.text).to_owned(),
            heading: row.get(5)?,
            date: text(6)?.and_then(|date| date.parse().ok()),
            priority: row
                .get::<_, Option<u8>>(7)?
                .and_then(|at| [Priority::P0, Priority::P1, Priority::P2].get(usize::from(at)).copied()),
            archived: matches!(citation.path.place(), Place::Archived(_)),
            labels: text(8)?.and_then(|labels| serde_json::from_str(labels).ok()).unwrap_or_default(),
            task: row.get(9)?,
            citation,
        })
    }
}
