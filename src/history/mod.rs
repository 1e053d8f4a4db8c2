//! The only writer of memory files: operations, the audit chain, and going back.

pub mod archive;
pub mod audit;
mod context;
pub mod disk;
mod displaced;
mod operation;
mod origins;
mod outside_edits;
mod outside_text;
mod patch;
mod point;
pub mod privacy;
pub mod purge;
mod rollback;
mod secret;
mod sightings;
mod steps;
pub mod texts;
pub mod trust;
mod undo;
mod verify;
pub mod wipes;
mod writer;

pub use context::History;
pub use operation::{Change, Channel, Detail, Edit, Operation, Record};
pub use origins::FileHistory;
pub use outside_edits::BY_DREAMING;
pub use outside_text::OutsideText;
pub use point::Point;
pub use rollback::{plan_rollback, versions_at};
pub use secret::{PURGED, Secret};
pub use sightings::Sightings;
pub use undo::{Reversal, last_changes, plan_undo, standing_changes};
pub use verify::{Verification, verify, verify_chain};
pub use writer::Writer;
