//! A type for each kind of id and key, so that one cannot be passed for another.

use derive_more::{Deref, Display, From, Into};
use serde::{Deserialize, Serialize};

use crate::text::{key_of, sha256};

macro_rules! text_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(Deref, Display, From, Into)]
        pub struct $name(#[deref(forward)] String);
    )*};
}

macro_rules! number_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(Display, From, Into)]
        pub struct $name(i64);
    )*};
}

text_ids! {
    SuggestionId,
    OperationId,
    TaskId,
    QuestionId,
    /// A suggestion's id, or `wipe-` and an operation's.
    AlertId,
    /// The SHA-256 of a file's bytes, under which the store keeps them.
    TextHash,
    /// Stands for all that decides a judge's verdicts: its rules, its word lists, its model and its prompt.
    Fingerprint,
}

number_ids! {
    /// Follows from a fragment's file, headings, parent and text, so lines inserted above do not change it.
    FragmentId,
    /// An entry by its file and text, or a whole note by its path. It survives a move to another section.
    EntryKey,
    /// Says that a line has been judged, or has been judged by one particular judge.
    JudgedMark,
    /// Some words, wherever they stand. What a model made of them is kept under this.
    WordingKey,
    /// A piece of a file by its headings and its wording.
    PieceKey,
    /// A file in the index.
    FileId,
    FactId,
    TurnId,
}

impl TextHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(sha256(bytes))
    }
}

impl Fingerprint {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        Self(format!("{:016x}", key_of(parts)))
    }
}

impl EntryKey {
    pub fn of_entry(path: &str, text: &str) -> Self {
        Self(key_of([path, text]))
    }

    pub fn of_note(path: &str) -> Self {
        Self(key_of([path]))
    }
}

impl WordingKey {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self(key_of(texts))
    }
}
