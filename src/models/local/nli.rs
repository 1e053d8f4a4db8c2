//! mDeBERTa-v3-base-mnli-xnli: whether one sentence entails or contradicts another.

use std::path::Path;

use anyhow::Result;
use candle_core::{Device, Tensor};
use rayon::prelude::*;

use super::layer::{HEADS, Layer, Linear, Norm, Pack, by_head, gelu, pack};
use super::pieces::Pieces;
use super::weights::Weights;

const WIDTH: usize = 768;
const LAYERS: usize = 12;
const EPSILON: f32 = 1e-7;
const START: u32 = 1;
const SEPARATOR: u32 = 2;
/// The row of the relative-position table that stands for distance 0.
const CENTRE: u32 = 256;
/// For each side. Up to a distance of 128 the model has a row for every distance, so no buckets are needed.
const MAX_TOKENS: usize = 63;

pub struct Nli {
    weights: Weights,
    pieces: Pieces,
}

impl Nli {
    pub fn load(folder: &Path) -> Result<Self> {
        Ok(Self { weights: Weights::open(folder)?, pieces: Pieces::load(folder)? })
    }

    /// The logits of entailment, neutrality and contradiction for each premise and hypothesis.
    ///
    /// Every call reads the layers from disk once, so pass some dozens of pairs at a time.
    pub fn read(&self, pairs: &[(&str, &str)]) -> Result<Vec<[f32; 3]>> {
        let side = |text: &str| self.pieces.encode(text, MAX_TOKENS);
        let encode = |pair: &(&str, &str)| {
            Ok([&[START][..], &side(pair.0)?, &[SEPARATOR], &side(pair.1)?, &[SEPARATOR]].concat())
        };
        let packs = pack(pairs.iter().map(encode).collect::<Result<_>>()?);
        let Some(longest) = packs.iter().flat_map(|pack| &pack.sentences).map(|sentence| sentence.len() as u32).max()
        else {
            return Ok(Vec::new());
        };
        let norm = |name: &str| Norm::load(&self.weights, name, EPSILON);
        let distances: Vec<u32> = (CENTRE + 1 - longest..CENTRE + longest).collect();
        let distances = norm("deberta.encoder")?
            .forward(&self.weights.rows("deberta.encoder.rel_embeddings.weight", &distances)?)?;
        let first = norm("deberta.embeddings")?;
        let words =
            |pack: &Pack| first.forward(&self.weights.rows("deberta.embeddings.word_embeddings.weight", &pack.ids)?);
        let mut states = packs.iter().map(words).collect::<Result<Vec<Tensor>>>()?;
        for at in 0..LAYERS {
            let layer = Layer::load(&self.weights, &format!("deberta.encoder.layer.{at}"), "_proj", EPSILON)?;
            let relative = [by_head(&layer.key.forward(&distances)?)?, by_head(&layer.query.forward(&distances)?)?];
            states.par_iter_mut().zip(&packs).try_for_each(|(states, pack)| {
                let mut gathered = layer.attend(states, pack, |queries, keys| score(queries, keys, &relative))?;
                // Only each pair's first token reaches the classifier.
                if at + 1 == LAYERS {
                    let firsts =
                        Tensor::from_iter(pack.sentences.iter().map(|sentence| sentence.start as u32), &Device::Cpu)?;
                    (*states, gathered) = (states.index_select(&firsts, 0)?, gathered.index_select(&firsts, 0)?);
                }
                *states = layer.finish(states, &gathered)?;
                anyhow::Ok(())
            })?;
        }
        let pooled = Linear::load(&self.weights, "pooler.dense")?.forward_then(&Tensor::cat(&states, 0)?, gelu)?;
        let logits: Vec<f32> = Linear::load(&self.weights, "classifier")?.forward(&pooled)?.flatten_all()?.to_vec1()?;
        Ok(logits.as_chunks::<3>().0.to_vec())
    }
}

/// DeBERTa's attention: content against content, and each against the distance between the two tokens.
fn score(queries: &Tensor, keys: &Tensor, [distance_keys, distance_queries]: &[Tensor; 2]) -> Result<Tensor> {
    let length = queries.dim(1)?;
    let span = 2 * length - 1;
    let against = |tokens: &Tensor, table: &Tensor| -> Result<Vec<f32>> {
        let near = table.narrow(1, (table.dim(1)? - span) / 2, span)?;
        Ok(tokens.matmul(&near.t()?)?.flatten_all()?.to_vec1()?)
    };
    let (from_query, from_key) = (against(queries, distance_keys)?, against(keys, distance_queries)?);
    let mut scores: Vec<f32> = queries.matmul(&keys.t()?)?.flatten_all()?.to_vec1()?;
    let scale = ((3 * WIDTH / HEADS) as f32).sqrt();
    for (row, scores) in scores.chunks_exact_mut(length).enumerate() {
        let (head_start, query) = (row - row % length, row % length);
        for (key, score) in scores.iter_mut().enumerate() {
            let distance = query + length - 1 - key;
            *score =
                (*score + from_query[row * span + distance] + from_key[(head_start + key) * span + distance]) / scale;
        }
    }
    Ok(Tensor::from_vec(scores, (HEADS, length, length), &Device::Cpu)?)
}
