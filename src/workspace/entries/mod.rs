//! What an entry says of itself: its retention tag, whether it is open work, quoted or hidden, and when two are the same.

mod exposed_secrets;
mod hidden;
mod keep_marks;
mod observed;
mod open_items;
pub mod quotations;
pub mod quoted;
pub mod sameness;
pub mod tags;

pub use observed::Observed;
pub use open_items::WorkMark;
pub use tags::{Priority, Tag};
