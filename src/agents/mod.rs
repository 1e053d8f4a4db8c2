//! The agent programs on this machine: where they keep their memory, and connecting memsleep to them.

mod claude_code;
mod codex;
mod connection;
mod finding;
mod includes;
mod machine;
mod openclaw;
mod openclaw_settings;
mod plugin;
mod settings;

pub use claude_code::ClaudeCodeHome;
pub use codex::CodexHome;
pub use connection::{Agent, Connecting, FileChange};
pub use finding::{FoundWorkspace, find_all};
pub use machine::Machine;
pub use openclaw::{NO_OWNER, OpenClawHome};
