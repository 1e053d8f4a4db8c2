//! OpenClaw's trust in memory files: reading its records, and keeping them in step with our writes.
//!
//! OpenClaw keeps the hash of each memory file that its agent writes. A file that differs at the agent's next write is
//! marked untrusted for good, and is then left out of every conversation.

mod keeping;
mod records;
pub mod unloaded;
mod write_tool;

pub use keeping::TrustKeeper;
pub use records::{OpenClawTrust, TrustRecords};
