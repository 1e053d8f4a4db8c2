//! Our NLI model beside candle's own, on the same pairs: the time for one, and the largest difference in a logit.
//!
//! `cargo bench --bench nli --features stock-candle -- MODEL_FOLDER`

#[allow(dead_code, unused_imports)]
#[path = "../src/models/local/mod.rs"]
mod local;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use candle_core::{DType, Device, Tensor};
use candle_transformers::models::debertav2::{Config, DebertaV2SeqClassificationModel};
use serde_json::{Value, json};

const BATCH: usize = 16;

fn main() -> Result<()> {
    let folder: PathBuf =
        std::env::args().skip(1).find(|word| word != "--bench").context("give the NLI model's folder")?.into();
    let rows = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("eval/base/pairs.jsonl"))?;
    let rows: Vec<Value> = rows.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let pairs: Vec<(&str, &str)> = rows.iter().filter_map(|row| row["new"].as_str().zip(row["old"].as_str())).collect();
    let model = local::Nli::load(&folder)?;
    let start = Instant::now();
    let ours = model.read(&pairs)?.concat();
    let our_ms = start.elapsed().as_secs_f64() * 1000.0 / pairs.len() as f64;
    let (stock, stock_ms) = stock(&folder, &pairs)?;
    let difference = ours.iter().zip(stock).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    println!("NLI: {our_ms:.0} ms a pair, stock candle {stock_ms:.0} ms; logits differ by at most {difference:.0e}");
    Ok(())
}

/// The logits from candle's model and the tokenizers crate, and the time for one pair without loading.
fn stock(folder: &Path, pairs: &[(&str, &str)]) -> Result<(Vec<f32>, f64)> {
    let config: Config = serde_json::from_value(json!({
        "vocab_size": 251_000, "hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12,
        "intermediate_size": 3072, "hidden_act": "gelu", "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0,
        "max_position_embeddings": 512, "type_vocab_size": 0, "initializer_range": 0.02, "layer_norm_eps": 1e-7,
        "relative_attention": true, "max_relative_positions": -1, "pad_token_id": 0, "position_biased_input": false,
        "pos_att_type": ["p2c", "c2p"], "position_buckets": 256, "share_att_key": true, "norm_rel_ebd": "layer_norm",
        "pooler_dropout": 0.0, "pooler_hidden_act": "gelu", "pooler_hidden_size": 768,
        "id2label": {"0": "entailment", "1": "neutral", "2": "contradiction"},
    }))?;
    let tensors = candle_core::safetensors::load(folder.join("model.safetensors"), &Device::Cpu);
    let weights = candle_nn::VarBuilder::from_tensors(tensors?, DType::F32, &Device::Cpu);
    let model = DebertaV2SeqClassificationModel::load(weights.pp("deberta"), &config, None)?;
    let mut tokenizer =
        tokenizers::Tokenizer::from_file(folder.join("tokenizer.json")).map_err(|error| anyhow!(error))?;
    tokenizer.with_padding(Some(tokenizers::PaddingParams::default()));
    let (start, mut logits) = (Instant::now(), Vec::new());
    for batch in pairs.chunks(BATCH) {
        let encoded = tokenizer.encode_batch(batch.to_vec(), true).map_err(|error| anyhow!(error))?;
        let stack = |part: fn(&tokenizers::Encoding) -> &[u32]| {
            Tensor::new(encoded.iter().map(|one| part(one).to_vec()).collect::<Vec<_>>(), &Device::Cpu)
        };
        let output = model.forward(
            &stack(tokenizers::Encoding::get_ids)?,
            None,
            Some(stack(tokenizers::Encoding::get_attention_mask)?),
        )?;
        logits.extend(output.flatten_all()?.to_vec1::<f32>()?);
    }
    Ok((logits, start.elapsed().as_secs_f64() * 1000.0 / pairs.len() as f64))
}
