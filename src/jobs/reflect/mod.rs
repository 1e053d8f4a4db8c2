//! reflect: compares new notes with long-term memory, and long-term memory with itself.

mod chronology;
mod findings;
mod input;
mod memory;
pub mod mending;
mod nearness;
mod older_notes;
mod progress;
mod prompt;
mod question;
mod reading;
mod reply;
mod run;
mod second_look;
mod snapshot;
mod statement;
mod task_question;
mod turns_question;
mod verdict;

pub use chronology::Order;
pub use input::Input;
pub use memory::Memory;
pub use older_notes::{AskedOlder, Backlog, ReadingBudget, ReadingPlan, go_on_reading, read_older_notes};
pub use progress::mark_as_settled;
pub use question::{AskedLines, ask_about_lines, renew_next_question};
pub use reply::by_span;
pub use run::{find, recheck};
pub use second_look::{AskedAgain, ask_for_second_looks};
pub use snapshot::Snapshot;
pub use statement::Statement;
pub use task_question::{AskedTasks, ask_about_tasks};
pub use turns_question::{AskedTurns, ask_about_turns, save_kept_sentences};
pub use verdict::{Conflict, Mending, Promotion, Reason, Theme, Verdicts};
