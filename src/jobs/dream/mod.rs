//! dream: draws fragments from all over memory and looks for links between them.

mod asking;
mod drawing;
mod insight;
mod noticing;

pub use asking::ask_for_insights;
pub use drawing::{draw_from, pool_of};
pub use insight::Insight;
pub use noticing::notice_insights;
