//! Our own forward passes for the two models, on candle's tensors.
//!
//! They differ from candle's in what they leave out. Word tables stay on disk, sentences are packed without padding,
//! and the NLI model holds one layer at a time. Nothing here imports the rest of the crate, so that the benchmark
//! against candle's own models can include it.

mod embedder;
mod layer;
mod nli;
mod pieces;
mod weights;

pub use embedder::Embedder;
pub use nli::Nli;
