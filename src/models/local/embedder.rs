//! paraphrase-multilingual-MiniLM-L12-v2: a BERT whose mean token is the sentence's vector.

use std::path::Path;

use anyhow::Result;
use candle_core::Tensor;
use rayon::prelude::*;

use super::layer::{Layer, Norm, Pack, pack};
use super::pieces::Pieces;
use super::weights::Weights;

const LAYERS: usize = 12;
const EPSILON: f32 = 1e-12;
const MAX_TOKENS: usize = 128;
const START: u32 = 0;
const END: u32 = 2;

pub struct Embedder {
    weights: Weights,
    pieces: Pieces,
    /// With the one token type added in.
    positions: Tensor,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Embedder {
    pub fn load(folder: &Path) -> Result<Self> {
        let weights = Weights::open(folder)?;
        let layer = |at: usize| Layer::load(&weights, &format!("encoder.layer.{at}"), EPSILON);
        let (pieces, layers) = rayon::join(|| Pieces::load(folder), || (0..LAYERS).map(layer).collect::<Result<_>>());
        let token_type = weights.rows("embeddings.token_type_embeddings.weight", &[0])?;
        let positions = weights.tensor("embeddings.position_embeddings.weight")?.broadcast_add(&token_type)?;
        Ok(Self {
            pieces: pieces?,
            positions,
            norm: Norm::load(&weights, "embeddings", EPSILON)?,
            layers: layers?,
            weights,
        })
    }

    /// A vector of length 1 for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let encode = |text: &&str| Ok([&[START][..], &self.pieces.encode(text, MAX_TOKENS - 2)?, &[END]].concat());
        let packs = pack(texts.iter().map(encode).collect::<Result<_>>()?);
        Ok(packs.par_iter().map(|pack| self.embed_pack(pack)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn embed_pack(&self, pack: &Pack) -> Result<Vec<Vec<f32>>> {
        let positions = pack.sentences.iter().map(|sentence| self.positions.narrow(0, 0, sentence.len()));
        let positions = Tensor::cat(&positions.collect::<Result<Vec<_>, _>>()?, 0)?;
        let mut states =
            self.norm.forward(&(self.weights.rows("embeddings.word_embeddings.weight", &pack.ids)? + positions)?)?;
        for layer in &self.layers {
            let gathered = layer.attend(&states, pack)?;
            states = layer.finish(&states, &gathered)?;
        }
        let vectors = pack.sentences.iter().map(|sentence| {
            let sum: Vec<f32> = states.narrow(0, sentence.start, sentence.len())?.sum(0)?.to_vec1()?;
            let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-9);
            Ok(sum.into_iter().map(|value| value / length).collect())
        });
        vectors.collect()
    }
}
