//! Asks an OpenAI-compatible endpoint.

mod client;
mod failure;
mod reply;
mod request;
mod transport;

pub use client::Endpoint;
