//! A transformer layer, over sentences packed end to end.

use std::ops::Range;

use anyhow::Result;
use candle_core::{CpuStorage, InplaceOp1, Layout, Tensor};

use super::weights::Weights;

const HEADS: usize = 12;

/// Enough rows for a fast matrix product, and few enough to stay in the cache.
const PACK_TOKENS: usize = 512;

/// Sentences end to end, with no padding.
#[derive(Default)]
pub struct Pack {
    pub ids: Vec<u32>,
    pub sentences: Vec<Range<usize>>,
}

pub fn pack(sentences: Vec<Vec<u32>>) -> Vec<Pack> {
    let mut packs: Vec<Pack> = Vec::new();
    for ids in sentences {
        let mut pack = packs.pop_if(|pack| pack.ids.len() < PACK_TOKENS).unwrap_or_default();
        pack.sentences.push(pack.ids.len()..pack.ids.len() + ids.len());
        pack.ids.extend(ids);
        packs.push(pack);
    }
    packs
}

/// Changes each row of a fresh matrix in place.
struct EachRow<F>(F);

impl<F: Fn(&mut [f32])> InplaceOp1 for EachRow<F> {
    fn name(&self) -> &'static str {
        "each-row"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> candle_core::Result<()> {
        let (CpuStorage::F32(values), Some(width)) = (storage, layout.dims().last()) else {
            candle_core::bail!("not a matrix of f32")
        };
        values.chunks_exact_mut(*width).for_each(&self.0);
        Ok(())
    }
}

/// GELU, with formula 7.1.28 of Abramowitz and Stegun for erf. It has no branch or call, so it vectorises.
fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let sum = TERMS.iter().fold(0.0, |sum, term| sum * z + term);
    let power = (0..4).fold(sum, |power: f32, _| power * power);
    0.5 * (x + x.abs() * (1.0 - 1.0 / power))
}

struct Linear {
    weight: Tensor,
    bias: Vec<f32>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        Ok(Self {
            weight: weights.tensor(&format!("{name}.weight"))?.t()?,
            bias: weights.tensor(&format!("{name}.bias"))?.to_vec1()?,
        })
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.forward_then(input, |value| value)
    }

    pub fn forward_then(&self, input: &Tensor, activate: impl Fn(f32) -> f32) -> Result<Tensor> {
        let output = input.matmul(&self.weight)?;
        output.inplace_op1(&EachRow(|row: &mut [f32]| {
            row.iter_mut().zip(&self.bias).for_each(|(value, bias)| *value = activate(*value + bias));
        }))?;
        Ok(output)
    }
}

pub struct Norm {
    scale: Tensor,
    shift: Tensor,
    epsilon: f32,
}

impl Norm {
    pub fn load(weights: &Weights, name: &str, epsilon: f32) -> Result<Self> {
        let part = |part: &str| weights.tensor(&format!("{name}.LayerNorm.{part}"));
        Ok(Self { scale: part("weight")?, shift: part("bias")?, epsilon })
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        Ok(candle_nn::ops::layer_norm(input, &self.scale, &self.shift, self.epsilon)?)
    }
}

/// Rows by width, as heads by rows by a head's width.
fn by_head(rows: &Tensor) -> Result<Tensor> {
    Ok(rows.reshape((rows.dim(0)?, HEADS, ()))?.transpose(0, 1)?.contiguous()?)
}

pub struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    merged: Norm,
    widen: Linear,
    narrow: Linear,
    narrowed: Norm,
}

impl Layer {
    pub fn load(weights: &Weights, name: &str, epsilon: f32) -> Result<Self> {
        let linear = |part: &str| Linear::load(weights, &format!("{name}.{part}"));
        let projection = |part: &str| linear(&format!("attention.self.{part}"));
        Ok(Self {
            query: projection("query")?,
            key: projection("key")?,
            value: projection("value")?,
            merge: linear("attention.output.dense")?,
            merged: Norm::load(weights, &format!("{name}.attention.output"), epsilon)?,
            widen: linear("intermediate.dense")?,
            narrow: linear("output.dense")?,
            narrowed: Norm::load(weights, &format!("{name}.output"), epsilon)?,
        })
    }

    /// What each token gathers from its own sentence.
    pub fn attend(&self, states: &Tensor, pack: &Pack) -> Result<Tensor> {
        let queries = self.query.forward(states)?;
        let keys = self.key.forward(states)?;
        let values = self.value.forward(states)?;
        let scale = ((states.dim(1)? / HEADS) as f64).sqrt();
        let mut gathered = Vec::new();
        for sentence in &pack.sentences {
            let own = |all: &Tensor| by_head(&all.narrow(0, sentence.start, sentence.len())?);
            let scores = (own(&queries)?.matmul(&own(&keys)?.t()?)? / scale)?;
            let shares = candle_nn::ops::softmax_last_dim(&scores)?;
            gathered.push(shares.matmul(&own(&values)?)?.transpose(0, 1)?.reshape((sentence.len(), ()))?);
        }
        Ok(Tensor::cat(&gathered, 0)?)
    }

    /// The rest of the layer, which treats each token alone.
    pub fn finish(&self, states: &Tensor, gathered: &Tensor) -> Result<Tensor> {
        let states = self.merged.forward(&(self.merge.forward(gathered)? + states)?)?;
        self.narrowed.forward(&(self.narrow.forward(&self.widen.forward_then(&states, gelu)?)? + states)?)
    }
}
