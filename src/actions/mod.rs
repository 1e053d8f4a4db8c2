//! What the command line, the daemon and the MCP server share. Each action returns a value and prints nothing.

pub mod back;
mod block;
pub mod capture;
pub mod context;
pub mod doctor;
mod dreaming;
mod filling;
pub mod forget;
pub mod knowledge;
pub mod purge;
pub mod questions;
pub mod remember;
pub mod restore;
pub mod review;
pub mod search;
pub mod status;
pub mod ways;

#[cfg(test)]
mod tests;
