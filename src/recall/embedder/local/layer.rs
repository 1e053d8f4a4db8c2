//! A transformer layer, over sentences packed end to end. States are rows of `WIDTH` floats, one for each token.

use std::ops::Range;

use anyhow::Result;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::linear::{Inputs, Linear};
use super::weights::Weights;

pub const WIDTH: usize = 384;
const WIDE: usize = 1536;
const HEAD_WIDTH: usize = 32;
const EPSILON: f32 = 1e-12;
const LINEARS: [&str; 6] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
];

/// Enough rows for a fast matrix product, and few enough to stay in the cache.
const PACK_TOKENS: usize = 256;

thread_local!(static KERNEL: GemmExecutor = GemmExecutor::new());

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

pub fn add_to(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

pub struct Norm {
    scale: Vec<f32>,
    shift: Vec<f32>,
}

impl Norm {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        let part = |part: &str| weights.table(&format!("{name}.LayerNorm.{part}"))?.whole();
        Ok(Self { scale: part("weight")?, shift: part("bias")? })
    }

    pub fn apply_to(&self, states: &mut [f32]) {
        for row in states.chunks_exact_mut(WIDTH) {
            let mean = Sum::new(row).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + EPSILON).sqrt(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.shift),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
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
    /// The names of its linear parts.
    pub fn linears(name: &str) -> [String; 6] {
        LINEARS.map(|part| format!("{name}.{part}"))
    }

    pub fn load(published: &Weights, prepared: &Weights, name: &str) -> Result<Self> {
        let [query, key, value, merge, widen, narrow] = Self::linears(name).map(|name| Linear::load(prepared, &name));
        Ok(Self {
            query: query?,
            key: key?,
            value: value?,
            merge: merge?,
            merged: Norm::load(published, &format!("{name}.attention.output"))?,
            widen: widen?,
            narrow: narrow?,
            narrowed: Norm::load(published, &format!("{name}.output"))?,
        })
    }

    pub fn apply_to(&self, states: &mut [f32], pack: &Pack) -> Result<()> {
        let gathered = self.attend(states, pack)?;
        add_to(states, &self.merge.forward(&Inputs::of(&gathered, WIDTH)?)?);
        self.merged.apply_to(states);
        let mut wide = self.widen.forward(&Inputs::of(states, WIDTH)?)?;
        Gelu {}.map_mut(&mut wide);
        add_to(states, &self.narrow.forward(&Inputs::of(&wide, WIDE)?)?);
        self.narrowed.apply_to(states);
        Ok(())
    }

    /// What each token gathers from its own sentence.
    fn attend(&self, states: &[f32], pack: &Pack) -> Result<Vec<f32>> {
        let inputs = Inputs::of(states, WIDTH)?;
        let queries = self.query.forward(&inputs)?;
        let keys = self.key.forward(&inputs)?;
        let values = self.value.forward(&inputs)?;
        KERNEL.with(|kernel| gather(kernel, [&queries, &keys, &values], pack))
    }
}

fn gather(kernel: &GemmExecutor, [queries, keys, values]: [&[f32]; 3], pack: &Pack) -> Result<Vec<f32>> {
    let mut gathered = vec![0.0; queries.len()];
    for sentence in &pack.sentences {
        let length = sentence.len();
        let mut shares = vec![0.0; length * length];
        let mut by_head = vec![0.0; length * HEAD_WIDTH];
        for head in (0..WIDTH).step_by(HEAD_WIDTH) {
            let start = sentence.start * WIDTH + head;
            let part_of = |all| NdTensorView::from_slice_with_strides([length, HEAD_WIDTH], all, [WIDTH, 1]);
            kernel.gemm(
                &mut shares,
                GemmInputA::Unpacked(part_of(&queries[start..])?),
                GemmInputB::Unpacked(part_of(&keys[start..])?.transposed()),
                GemmOptions { alpha: 1.0 / (HEAD_WIDTH as f32).sqrt(), ..GemmOptions::default() },
            )?;
            for row in shares.chunks_exact_mut(length) {
                Softmax::new_mut(row).dispatch();
            }
            kernel.gemm(
                &mut by_head,
                GemmInputA::Unpacked(NdTensorView::from_data([length, length], &shares[..])),
                GemmInputB::Unpacked(part_of(&values[start..])?),
                GemmOptions::default(),
            )?;
            for (own, all) in by_head.chunks_exact(HEAD_WIDTH).zip(gathered[start..].chunks_mut(WIDTH)) {
                all[..HEAD_WIDTH].copy_from_slice(own);
            }
        }
    }
    Ok(gathered)
}
