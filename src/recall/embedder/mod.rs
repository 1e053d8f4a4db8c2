//! The embedder, which runs in this process: its files, their download, and its forward pass.

mod catalogue;
mod download;
mod supply;

pub use catalogue::EMBEDDER_MB;
pub use local::Embedder;
pub use supply::{Fetch, Host, ModelSupply};

#[cfg(feature = "local-models")]
mod local;
#[cfg(not(feature = "local-models"))]
#[path = "absent.rs"]
mod local;
