//! The agents' own forms of file: topic files with an index, journals, entries between separators, and transcripts.

pub mod journal;
mod separated;
mod topic_file;
mod transcript;

pub use topic_file::{IndexLine, MAX_DESCRIPTION_CHARS, MAX_HOOK_CHARS, Topic, TopicKind};
