//! A type for each kind of id and key, so that one cannot be passed for another.

use serde::{Deserialize, Serialize};

use crate::text::{key_of, sha256};

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(String);

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

macro_rules! number_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(i64);

        impl From<i64> for $name {
            fn from(number: i64) -> Self {
                Self(number)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

text_id!(SuggestionId);
text_id!(OperationId);
text_id!(TaskId);
text_id!(QuestionId);
text_id!(
    /// A suggestion's id, or `wipe-` and an operation's.
    AlertId
);
text_id!(
    /// The SHA-256 of a file's bytes, under which the store keeps them.
    TextHash
);
text_id!(
    /// Stands for all that decides a judge's verdicts: its rules, its word lists, its model and its prompt.
    Fingerprint
);
number_id!(
    /// Follows from a fragment's file, headings, parent and text, so lines inserted above do not change it.
    FragmentId
);
number_id!(
    /// An entry by its file and text, or a whole note by its path. It survives a move to another section.
    EntryKey
);
number_id!(
    /// Says that a line has been judged, or has been judged by one particular judge.
    JudgedMark
);
number_id!(
    /// Some words, wherever they stand. What a model made of them is kept under this.
    WordingKey
);
number_id!(
    /// A piece of a file by its headings and its wording.
    PieceKey
);
number_id!(
    /// A file in the index.
    FileId
);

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
