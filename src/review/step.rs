//! The steps that accepting a suggestion takes, as they are stored.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::base::{EntryKey, FragmentId, PieceKey, WordingKey, WorkspacePath};
use crate::secrets::{self, Masked};
use crate::text::sha256;
use crate::text::terms::{content, likeness};
use crate::workspace::{Citation, Document, Fragment, Shape};

/// A long-term line, remembered well enough to find it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryRef {
    pub id: FragmentId,
    pub path: WorkspacePath,
    pub line: usize,
    /// Not masked.
    pub text: String,
    pub heading: String,
    secret_labels: Vec<String>,
    /// A key of what its headings and its parent are about, if they name anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    subject: Option<WordingKey>,
    /// Its file has been seen to have the same text in another place too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    had_a_twin: bool,
}

/// A line that shares so much of an entry's words, and stands under its subject, may be that entry corrected.
const CORRECTED: f32 = 0.5;

fn subject_of(line: &Fragment) -> Option<WordingKey> {
    let words = line.subject();
    (!words.is_empty()).then(|| WordingKey::of(words.iter().map(String::as_str)))
}

impl EntryRef {
    pub fn of(fragment: &Fragment) -> Self {
        Self {
            id: fragment.id,
            path: fragment.path.clone(),
            line: fragment.line(),
            text: fragment.text.clone(),
            heading: fragment.heading().to_owned(),
            secret_labels: fragment.secret_labels(),
            subject: subject_of(fragment),
            had_a_twin: false,
        }
    }

    /// Finds it again: by identity, else as the only line with its text. Under another subject, that line may be another
    /// entry, unless this one has never had a twin and has left no corrected version behind.
    pub fn find_in<'d>(&self, document: &'d Document) -> Option<&'d Fragment> {
        let is_corrected = |line: &Fragment| {
            subject_of(line) == self.subject && likeness(&content(&line.text), &content(&self.text)) >= CORRECTED
        };
        let has_only_moved = |line: &Fragment| {
            subject_of(line) == self.subject || !(self.had_a_twin || document.fragments.iter().any(is_corrected))
        };
        document.fragments.iter().find(|line| line.id == self.id).or_else(|| {
            let mut copies = self.copies_in(document);
            copies.next().filter(|only| copies.next().is_none() && has_only_moved(only))
        })
    }

    pub fn note_twins_in(&mut self, document: &Document) {
        self.had_a_twin |= self.copies_in(document).count() > 1;
    }

    fn copies_in<'d>(&self, document: &'d Document) -> impl Iterator<Item = &'d Fragment> {
        document.fragments.iter().filter(|line| line.text == self.text && line.shape != Shape::Code)
    }

    pub fn key(&self) -> EntryKey {
        EntryKey::of_entry(&self.path, &self.text)
    }

    pub fn citation(&self) -> Citation {
        Citation { path: self.path.clone(), line: self.line, text: self.masked(&self.text) }
    }

    /// A text that stands in its place, as it may be shown.
    pub fn masked(&self, text: &str) -> Masked {
        secrets::mask_under(&self.secret_labels, text)
    }
}

/// Where a removed entry goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Destination {
    Retired,
    Expired,
    Page(WorkspacePath),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "lowercase")]
pub enum Step {
    /// Gives an entry another text, and dates it. The old line is retired.
    Rewrite { entry: EntryRef, text: String, date: Option<Date> },
    /// Takes an entry out with all that it holds, provided that this is still what `hash` says.
    Remove { entry: EntryRef, hash: String, to: Destination },
    /// Makes a file with this title, unless it exists.
    Start { path: WorkspacePath, title: String },
    /// Adds a bullet to a section. A file that is missing starts with `title`.
    Add { path: WorkspacePath, title: String, headings: Vec<String>, text: String },
    /// Moves a whole page to the retired archive.
    Retire { path: WorkspacePath, hash: String },
    /// Takes those of some pieces out of a file that are still as they were, with the headings that they leave empty.
    Move { path: WorkspacePath, pieces: Vec<PieceKey>, to: Destination },
    /// Adds a bullet to a top-level section that lacks it, even if another part of the file has it.
    Copy { path: WorkspacePath, heading: String, text: String },
    /// Retires each repeat whose twin is still there.
    Merge { path: WorkspacePath, repeats: Vec<Repeat> },
    /// Takes out the rules and the needless blank lines.
    Tighten { path: WorkspacePath },
}

/// A piece that says what another one says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub piece: PieceKey,
    /// The piece that stays: as its file knows it, and by its wording alone, as a page does.
    #[serde(default)]
    pub twin_piece: PieceKey,
    pub twin: WordingKey,
    /// The page to which another suggestion would move the twin.
    pub twin_moves_to: Option<WorkspacePath>,
    /// How each of the two begins, to be shown.
    pub goes: Masked,
    pub stays: Masked,
}

/// A hash of some lines that does not depend on their endings.
pub fn hash_of_lines(source: &str) -> String {
    sha256(source.replace('\r', "").trim_end().as_bytes())
}

impl Step {
    pub fn remove(document: &Document, fragment: &Fragment, to: Destination) -> Self {
        Self::Remove {
            entry: EntryRef::of(fragment),
            hash: hash_of_lines(document.source(fragment.extent.clone())),
            to,
        }
    }

    pub fn retire(page: &Document) -> Self {
        Self::Retire { path: page.path.clone(), hash: hash_of_lines(&page.text) }
    }

    /// The file that it changes, apart from the archive and the page that takes a move.
    pub fn path(&self) -> &WorkspacePath {
        match self {
            Self::Rewrite { entry, .. } | Self::Remove { entry, .. } => &entry.path,
            Self::Start { path, .. }
            | Self::Add { path, .. }
            | Self::Retire { path, .. }
            | Self::Move { path, .. }
            | Self::Copy { path, .. }
            | Self::Merge { path, .. }
            | Self::Tighten { path } => path,
        }
    }

    /// The entry that it takes out of its file.
    pub fn removed(&self) -> Option<&EntryRef> {
        if let Self::Remove { entry, .. } = self { Some(entry) } else { None }
    }

    pub fn entry_mut(&mut self) -> Option<&mut EntryRef> {
        if let Self::Rewrite { entry, .. } | Self::Remove { entry, .. } = self { Some(entry) } else { None }
    }

    /// The pieces that it takes out of their file.
    pub fn pieces(&self) -> Vec<PieceKey> {
        match self {
            Self::Move { pieces, .. } => pieces.clone(),
            _ => self.repeats().iter().map(|repeat| repeat.piece).collect(),
        }
    }

    pub fn repeats(&self) -> &[Repeat] {
        if let Self::Merge { repeats, .. } = self { repeats } else { &[] }
    }

    /// The words that it puts into memory.
    pub fn new_text(&self) -> Option<&str> {
        if let Self::Add { text, .. } | Self::Rewrite { text, .. } = self { Some(text) } else { None }
    }

    /// Whether two lists of steps make the same edit, wherever their lines have moved.
    pub fn same(a: &[Self], b: &[Self]) -> bool {
        let unplaced = |step: &Self| {
            let mut step = step.clone();
            if let Some(entry) = step.entry_mut() {
                (entry.line, entry.had_a_twin) = (0, false);
            }
            step
        };
        a.iter().map(unplaced).eq(b.iter().map(unplaced))
    }
}
