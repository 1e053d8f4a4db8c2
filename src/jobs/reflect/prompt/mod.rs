//! What goes into one of reflect's questions, and how it is set out.

mod batch;
pub mod earlier_findings;
mod packing;
mod sheet;

pub use batch::Batch;
pub use packing::Packer;
pub use sheet::source_of;
