//! The state folder: the durable database, the search index and the locks. No other code holds SQL.
//!
//! Each file adds the methods for one group of tables to `Store`.

mod audit;
mod code_checkpoints;
mod columns;
mod conflicts;
mod database;
mod files;
pub mod index;
mod jobs;
mod judging;
mod lock;
mod news;
mod opinions;
mod provenance;
mod purging;
mod questions;
mod reading;
pub mod reload;
mod review;
mod served;
mod sightings;
mod source;
mod tasks;
mod texts;
mod turns;

pub use audit::{AuditRow, OperationKind};
pub use code_checkpoints::{CodeCheckpoint, LookUp};
pub use conflicts::{ContestingLine, KnownConflict};
pub use database::{Store, make_state_dir};
pub use files::{DisplacedFile, LastScan, PendingStep, Wipe};
pub use jobs::{Archived, DaemonSettings, LastRun, Moves, Timetable, Usage};
pub use judging::{Relation, Relations};
pub use lock::{Lock, LockName};
pub use news::Trouble;
pub use opinions::{Opinions, PieceClass, WordedMerge};
pub use provenance::{Provenance, provenance_in};
pub use purging::WordedRow;
pub use questions::StoredQuestion;
pub use reading::{Closing, Fact, ReadTask, Subject, mark_of_reading};
pub use review::{Delivery, Status};
pub use served::{Demand, ServedLog, Serving};
pub use sightings::Sighting;
pub use source::{Source, SourceLines};
pub use tasks::{TaskMark, TaskTies, Tier};
pub use texts::StoredText;
pub use turns::WaitingTurn;

#[cfg(test)]
mod tests;
