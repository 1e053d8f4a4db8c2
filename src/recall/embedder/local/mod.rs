//! Our own forward pass for the embedder, on rten's kernels.
//!
//! The word table stays on disk, sentences are packed without padding, and the large products are made in 8 bits.

mod embedder;
mod layer;
mod linear;
mod pieces;
mod prepared;
mod weights;

pub use embedder::Embedder;
