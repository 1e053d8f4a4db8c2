//! The only writer of memory files: operations, the audit chain, and going back.

pub mod archive;
pub mod audit;
pub mod back;
pub mod disk;
mod displaced;
mod look;
mod patch;
pub mod purge;
pub mod secret;
pub mod sightings;
mod steps;
mod texts;
mod verify;
pub mod wipes;
mod writer;

pub use audit::{Detail, Kind, Record};
pub use verify::verify;
pub use writer::{Edit, Operation, Writer};
