//! reflect: compares new notes with long-term memory, and long-term memory with itself.

mod chronology;
mod findings;
mod input;
mod memory;
pub mod mending;
mod nearness;
mod progress;
mod prompt;
mod question;
mod reply;
mod run;
mod second_look;
mod snapshot;
mod statement;
mod task_question;
mod verdict;

pub use chronology::Order;
pub use input::Input;
pub use memory::Memory;
pub use progress::mark_as_settled;
pub use question::{AskedLines, ask_about_lines};
pub use run::{find, recheck};
pub use second_look::{AskedAgain, ask_for_second_looks};
pub use snapshot::Snapshot;
pub use statement::Statement;
pub use task_question::{AskedTasks, ask_about_tasks};
pub use verdict::{Conflict, Mending, Promotion, Reason, Theme, Verdicts};
