//! OpenClaw's trust in memory files: reading its records, and keeping them in step with our writes.
//!
//! OpenClaw keeps the hash of each memory file that its agent writes. A file that differs at the agent's next write is
//! marked untrusted for good, and is then left out of every conversation.

mod records;
mod write_tool;

pub use records::{OpenClaw, Records};
pub use write_tool::WriteTool;
