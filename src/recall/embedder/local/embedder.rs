//! paraphrase-multilingual-MiniLM-L12-v2: a BERT whose mean token is the sentence's vector.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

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
    prepared: Weights,
    /// A hook embeds one message and ends. It takes the layers one after another through the same memory, which is quicker
    /// than holding all. They are kept from the second use on.
    layers: OnceLock<Vec<Layer>>,
    was_used: AtomicBool,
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
        let pieces = Pieces::load(&prepared)?;
        let token_type: Vec<f32> = weights.table("embeddings.token_type_embeddings.weight")?.first_rows(1)?;
        let mut positions = weights.table("embeddings.position_embeddings.weight")?.first_rows(MAX_TOKENS)?;
        positions.chunks_exact_mut(WIDTH).for_each(|position| add_to(position, &token_type));
        let norm = Norm::load(&weights, "embeddings")?;
        Ok(Self {
            weights,
            pieces,
            positions,
            norm,
            prepared,
            layers: OnceLock::new(),
            was_used: AtomicBool::new(false),
        })
    }

    fn layer(&self, at: usize) -> Result<Layer> {
        Layer::load(&self.weights, &self.prepared, &name_of_layer(at))
    }

    /// A vector of length 1 for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let framed = |ids: Vec<u32>| [&[START][..], &ids, &[END]].concat();
        let packs = pack(self.pieces.encode(texts, MAX_TOKENS - 2)?.into_iter().map(framed).collect());
        let is_worth_keeping = self.was_used.swap(true, Ordering::Relaxed) || packs.len() > 1;
        if is_worth_keeping && self.layers.get().is_none() {
            let layers = (0..LAYERS).into_par_iter().map(|at| self.layer(at)).collect::<Result<_>>()?;
            self.layers.get_or_init(|| layers);
        }
        Ok(packs.par_iter().map(|pack| self.embed_pack(pack)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn embed_pack(&self, pack: &Pack) -> Result<Vec<Vec<f32>>> {
        let mut states = self.first_states(pack)?;
        match self.layers.get() {
            Some(layers) => layers.iter().try_for_each(|layer| layer.apply_to(&mut states, pack))?,
            None => {
                for at in (0..LAYERS).step_by(2) {
                    let (first, second) = rayon::join(|| self.layer(at), || self.layer(at + 1));
                    [first?, second?].iter().try_for_each(|layer| layer.apply_to(&mut states, pack))?;
                }
            }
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
