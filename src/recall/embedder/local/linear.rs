//! A linear layer in 8-bit integers, with a scale for each row of the weights and for each token.

use anyhow::Result;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedAMatrix, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::MinMax;
use safetensors::Dtype;

use super::prepared::Part;
use super::weights::Weights;

/// Adding this to a small float rounds it, and leaves the result in the lowest bits. Unlike a cast, that vectorises.
const ROUNDER: f32 = (3 << 22) as f32;

// Choosing a kernel asks the processor what it can do, which is slow in a virtual machine.
thread_local!(static KERNEL: GemmExecutor<u8, i8, i32> = GemmExecutor::new());

pub struct Linear {
    weight: PackedBMatrix<i8>,
    /// One for each output.
    scales: Vec<f32>,
    bias: Vec<f32>,
}

/// The tokens' states in bytes, ready for any layer of their width.
pub struct Inputs {
    rows: PackedAMatrix<u8>,
    /// One for each token.
    scales: Vec<f32>,
}

/// Each value over `scale`, rounded and moved up by `zero`.
fn in_bytes(row: &[f32], scale: f32, zero: u8) -> impl Iterator<Item = u8> {
    let factor = 1.0 / scale;
    let shift = ROUNDER + f32::from(zero);
    row.iter().map(move |value| (value * factor + shift).to_bits() as u8)
}

impl Inputs {
    /// Spreads each row over the bytes from 1 to 254, so that no rounding leaves their range.
    pub fn of(states: &[f32], width: usize) -> Result<Self> {
        let mut bytes = Vec::with_capacity(states.len());
        let mut zeros = Vec::new();
        let mut scales = Vec::new();
        for row in states.chunks_exact(width) {
            let (least, most) = MinMax::new(row).dispatch();
            let scale = ((most.max(0.0) - least.min(0.0)) / 253.0).max(f32::MIN_POSITIVE);
            let zero = (1.0 - least.min(0.0) / scale).round() as u8;
            bytes.extend(in_bytes(row, scale, zero));
            zeros.push(zero);
            scales.push(scale);
        }
        let matrix = NdTensorView::from_data([scales.len(), width], &bytes[..]);
        let rows = KERNEL.with(|kernel| kernel.prepack_a_quantized(matrix, QuantParams { zero_point: &zeros }))?;
        Ok(Self { rows, scales })
    }
}

/// The largest weight in bytes. Processors without VNNI add pairs of products in 16 bits, which 127 would overflow.
pub fn weight_steps() -> u8 {
    if KERNEL.with(GemmExecutor::may_saturate) { 63 } else { 127 }
}

impl Linear {
    /// What `load` needs, from the published floats.
    pub fn prepare(published: &Weights, name: &str) -> Result<[Part; 3]> {
        let table = published.table(&format!("{name}.weight"))?;
        let mut bytes: Vec<u8> = Vec::new();
        let mut scales: Vec<f32> = Vec::new();
        for row in table.whole::<f32>()?.chunks_exact(table.width) {
            let (least, most) = MinMax::new(row).dispatch();
            let scale = (most.max(-least) / f32::from(weight_steps())).max(f32::MIN_POSITIVE);
            bytes.extend(in_bytes(row, scale, 0));
            scales.push(scale);
        }
        let bias: Vec<f32> = published.table(&format!("{name}.bias"))?.whole()?;
        Ok([
            Part::new(format!("{name}.weight"), Dtype::I8, &[table.rows, table.width], &bytes),
            Part::new(format!("{name}.scales"), Dtype::F32, &[table.rows], &scales),
            Part::new(format!("{name}.bias"), Dtype::F32, &[table.rows], &bias),
        ])
    }

    pub fn load(prepared: &Weights, name: &str) -> Result<Self> {
        let table = prepared.table(&format!("{name}.weight"))?;
        let bytes: Vec<i8> = table.whole()?;
        let by_output = NdTensorView::from_data([table.rows, table.width], &bytes[..]);
        Ok(Self {
            weight: KERNEL.with(|kernel| kernel.prepack_b(by_output.transposed())),
            scales: prepared.table(&format!("{name}.scales"))?.whole()?,
            bias: prepared.table(&format!("{name}.bias"))?.whole()?,
        })
    }

    /// A row of outputs for each token.
    pub fn forward(&self, inputs: &Inputs) -> Result<Vec<f32>> {
        let width = self.scales.len();
        let mut sums = vec![0; inputs.scales.len() * width];
        let (tokens, weight) = (GemmInputA::Packed(&inputs.rows), GemmInputB::Packed(&self.weight));
        KERNEL.with(|kernel| kernel.gemm(&mut sums, tokens, weight, GemmOptions::default()))?;
        let mut outputs = Vec::with_capacity(sums.len());
        for (row, token_scale) in sums.chunks_exact(width).zip(&inputs.scales) {
            let parts = row.iter().zip(&self.scales).zip(&self.bias);
            outputs.extend(parts.map(|((sum, scale), bias)| *sum as f32 * token_scale * scale + bias));
        }
        Ok(outputs)
    }
}

#[cfg(test)]
mod tests {
    use super::super::prepared::open_or_make;
    use super::*;

    #[test]
    fn a_product_in_bytes_is_near_the_one_in_floats() {
        let mut chance = fastrand::Rng::with_seed(1);
        let mut numbers = |count: usize| (0..count).map(|_| chance.f32() * 2.0 - 1.0).collect::<Vec<f32>>();
        let (weight, bias, mut input) = (numbers(40 * 70), numbers(40), numbers(3 * 70));
        input[..70].fill(0.0);
        let floats = |name: &str, shape: &[usize], values: &[f32]| Part::new(name.into(), Dtype::F32, shape, values);
        let parts = vec![floats("l.weight", &[40, 70], &weight), floats("l.bias", &[40], &bias)];
        let published = open_or_make(None, || Ok(parts)).unwrap();
        let weights = open_or_make(None, || Ok(Linear::prepare(&published, "l")?.into())).unwrap();
        let output = Linear::load(&weights, "l").unwrap().forward(&Inputs::of(&input, 70).unwrap()).unwrap();
        assert_eq!(output.len(), 3 * 40);
        for (at, found) in output.iter().enumerate() {
            let pairs = input[at / 40 * 70..][..70].iter().zip(&weight[at % 40 * 70..]);
            let exact = pairs.map(|(a, b)| a * b).sum::<f32>() + bias[at % 40];
            assert!((found - exact).abs() < 0.1, "{at}: {found} is not {exact}");
        }
    }
}
