//! One workspace with its configuration, clock and store. It builds what each lower layer needs, and no lower layer
//! sees it.

mod knowledge;
mod parts;
mod questions;
mod reviewing;
mod searching;
mod tidying;

pub use parts::{Environment, Site};
