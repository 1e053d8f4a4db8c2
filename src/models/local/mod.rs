//! Our own forward pass for the embedder, on candle's tensors.
//!
//! It differs from candle's in what it leaves out: the word table stays on disk, and sentences are packed without
//! padding.

mod embedder;
mod layer;
mod pieces;
mod weights;

pub use embedder::Embedder;
