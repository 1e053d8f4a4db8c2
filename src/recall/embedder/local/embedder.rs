//! paraphrase-multilingual-MiniLM-L12-v2: a BERT whose mean token is the sentence's vector.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::layer::{Layer, Norm, Pack, WIDTH, add_to, pack};
use super::linear::{Linear, weight_steps};
use super::pieces::Pieces;
use super::prepared::{self, Part};
use super::weights::Weights;

/// Raise this when the prepared file changes.
const FORM: u32 = 1;
const LAYERS: usize = 12;
const MAX_TOKENS: usize = 128;
const START: u32 = 0;
const END: u32 = 2;

pub struct Embedder {
    weights: Weights,
    pieces: Pieces,
    /// With the one token type added in.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

fn name_of_layer(at: usize) -> String {
    format!("encoder.layer.{at}")
}

fn prepare(folder: &Path, published: &Weights) -> Result<Vec<Part>> {
    let mut parts = Vec::from(Pieces::prepare(folder)?);
    for name in (0..LAYERS).flat_map(|at| Layer::linears(&name_of_layer(at))) {
        parts.extend(Linear::prepare(published, &name)?);
    }
    Ok(parts)
}

impl Embedder {
    /// `kept_as` is a path in the cache folder, to which an ending is added.
    pub fn load(folder: &Path, kept_as: Option<&Path>) -> Result<Self> {
        let weights = Weights::open(&folder.join("model.safetensors"))?;
        let place = kept_as.map(|stem| stem.with_added_extension(format!("{FORM}.{}.safetensors", weight_steps())));
        let prepared = prepared::open_or_make(place.as_deref(), || prepare(folder, &weights))?;
        let layer = |at: usize| Layer::load(&weights, &prepared, &name_of_layer(at));
        let load_layers = || (0..LAYERS).into_par_iter().map(layer).collect::<Result<_>>();
        let (pieces, layers) = rayon::join(|| Pieces::load(&prepared), load_layers);
        let token_type: Vec<f32> = weights.table("embeddings.token_type_embeddings.weight")?.first_rows(1)?;
        let mut positions = weights.table("embeddings.position_embeddings.weight")?.first_rows(MAX_TOKENS)?;
        positions.chunks_exact_mut(WIDTH).for_each(|position| add_to(position, &token_type));
        Ok(Self { pieces: pieces?, positions, norm: Norm::load(&weights, "embeddings")?, layers: layers?, weights })
    }

    /// A vector of length 1 for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let framed = |ids: Vec<u32>| [&[START][..], &ids, &[END]].concat();
        let packs = pack(self.pieces.encode(texts, MAX_TOKENS - 2)?.into_iter().map(framed).collect());
        Ok(packs.par_iter().map(|pack| self.embed_pack(pack)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn embed_pack(&self, pack: &Pack) -> Result<Vec<Vec<f32>>> {
        let mut states = self.first_states(pack)?;
        for layer in &self.layers {
            layer.apply_to(&mut states, pack)?;
        }
        let vectors = pack.sentences.iter().map(|sentence| {
            let mut sum = vec![0.0; WIDTH];
            states[sentence.start * WIDTH..sentence.end * WIDTH].chunks(WIDTH).for_each(|row| add_to(&mut sum, row));
            let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-9);
            sum.into_iter().map(|value| value / length).collect()
        });
        Ok(vectors.collect())
    }

    /// Each token's row of the word table, with its position.
    fn first_states(&self, pack: &Pack) -> Result<Vec<f32>> {
        let words = self.weights.table("embeddings.word_embeddings.weight")?;
        let mut states = vec![0.0; pack.ids.len() * WIDTH];
        for (id, row) in pack.ids.iter().zip(states.chunks_exact_mut(WIDTH)) {
            words.read_from(*id as usize, row)?;
        }
        for sentence in &pack.sentences {
            add_to(&mut states[sentence.start * WIDTH..sentence.end * WIDTH], &self.positions);
        }
        self.norm.apply_to(&mut states);
        Ok(states)
    }
}
