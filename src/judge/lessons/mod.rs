//! Picks the notes that state something lasting which long-term memory lacks.

mod copy;
mod picking;
mod signs;

pub use copy::is_command_or_log;
pub use picking::{find, is_known, priority, theme};
pub use signs::EXAMPLES;
