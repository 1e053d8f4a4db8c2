//! The daemon: one event loop over the clock, the watcher and signals. All work runs in child processes.

mod children;
mod digest_timer;
mod event_loop;
mod log_file;
mod supervisor;
mod watcher;
mod work;
mod workspace_state;

pub use event_loop::run_daemon;
pub use work::{WorkOrder, perform};
