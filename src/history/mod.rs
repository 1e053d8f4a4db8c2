//! The only writer of memory files: operations, the audit chain, and going back.

pub mod archive;
pub mod audit;
mod context;
pub mod disk;
mod displaced;
mod keeping_trust;
mod operation;
mod outside;
mod outside_text;
mod patch;
mod point;
pub mod privacy;
pub mod purge;
mod rollback;
pub mod secret;
mod sightings;
mod steps;
mod texts;
mod undo;
pub mod unloaded;
mod verify;
pub mod wipes;
mod writer;

pub use context::History;
pub use operation::{Channel, Detail, Edit, Operation, Record};
pub use outside::BY_DREAMING;
pub use outside_text::OutsideText;
pub use point::Point;
pub use rollback::{for_each_file_at, plan_rollback};
pub use sightings::Sightings;
pub use undo::plan_undo;
pub use verify::verify;
pub use writer::Writer;
