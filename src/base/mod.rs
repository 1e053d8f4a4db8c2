//! What every other module needs: ids, paths, errors, warnings, the clock, and running other programs.

mod clock;
mod ids;
pub mod network;
mod path;
mod problem;
pub mod programs;
mod progress;
pub mod tether;
mod warnings;

pub use clock::Clock;
pub use ids::{
    AlertId, EntryKey, FactId, FileId, Fingerprint, FragmentId, JudgedMark, OperationId, PieceKey, QuestionId,
    SuggestionId, TaskId, TextHash, TurnId, WordingKey,
};
pub use path::WorkspacePath;
pub use problem::{Problem, explain, hint_of, nearest, nearest_hint, refused, usage};
pub use progress::ShowProgress;
pub use warnings::Warnings;
