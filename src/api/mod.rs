//! Every action of the command line, the daemon, the MCP server and the page. Each returns a typed result, and prints nothing.

pub mod capture;
pub mod check;
pub mod config_file;
pub mod connect;
pub mod context;
pub mod digest;
pub mod doctor;
pub mod excerpt;
pub mod forget;
pub mod inbox;
pub mod init;
pub mod knowledge;
pub mod memory_file;
pub mod model_options;
mod openclaw_dreaming;
pub mod paging;
pub mod purge;
pub mod questions;
pub mod read;
pub mod remember;
pub mod restore;
pub mod results;
pub mod review;
pub mod run;
pub mod search;
pub mod status;
pub mod timeline;
pub mod undo;
pub mod welcome;

#[cfg(test)]
mod tests;
