//! `memsleep ui`: a page on loopback. It is drawn on the server from what `api/` returns, and works without its script.

mod actions;
mod address;
mod frame;
mod graph;
mod guard;
mod parts;
mod plots;
mod server;
mod site;
mod views;
mod visit;

pub use server::Server;
pub use site::OpenApps;
