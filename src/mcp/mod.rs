//! The MCP server on stdio.

mod arguments;
mod changes;
mod server;
mod session;
mod tools;

pub use server::{list_tools, serve_mcp};
