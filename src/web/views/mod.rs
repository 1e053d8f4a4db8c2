//! One file for each entry of the menu.

mod health;
mod inbox;
mod memory;
mod people;
mod search;
mod tasks;
mod tidy;
mod timeline;

pub use health::{doctor, health};
pub use inbox::inbox;
pub use memory::memory;
pub use people::{entity, people};
pub use search::search;
pub use tasks::tasks;
pub use tidy::tidy;
pub use timeline::{operation, rollback, timeline};
