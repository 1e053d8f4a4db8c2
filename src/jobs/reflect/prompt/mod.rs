//! What goes into one of reflect's questions, and how it is set out.

mod batch;
mod earlier_findings;
mod packing;
mod sheet;
mod surroundings;

pub use batch::{Batch, Numbered};
pub use packing::{Cost, LEAST_FOR_THE_READING, Packer, first_cut};
pub use sheet::{source_of, tokens_of_all};
pub use surroundings::{Case, batch_for, first_prose_of};
