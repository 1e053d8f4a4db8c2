//! Cuts a run of Chinese characters, kana or Korean syllables into words, by the pairs that memory has.
//!
//! A dictionary takes longer to load than a whole search, and lacks the owner's own names.

use anyhow::Result;

use super::tokens;
use crate::store::index::Index;
use crate::text::{is_filler, is_stop};

/// A pair that more lines have is likelier to be a word, up to this many.
const COMMON: usize = 20;

/// The likeliest cut, each part one character or two.
pub fn cut(run: &[&str], index: &Index) -> Result<Vec<String>> {
    // For each length, the best cut of the run's start: its worth, and how many characters its last part has.
    let mut best: Vec<(f32, usize)> = vec![(0.0, 0), (0.0, 1)];
    for (at, pair) in run.windows(2).enumerate() {
        let joined = best[at].0 + worth_of_pair(pair[0], pair[1], index)?;
        let apart = best[at + 1].0;
        best.push(if joined > apart { (joined, 2) } else { (apart, 1) });
    }
    let mut parts = Vec::new();
    let mut end = run.len();
    while end > 0 {
        let start = end - best[end].1;
        parts.insert(0, run[start..end].concat());
        end = start;
    }
    Ok(parts)
}

fn worth_of_pair(first: &str, second: &str, index: &Index) -> Result<f32> {
    let pair = [first, second].concat();
    if is_stop(&pair) || is_filler(&pair) {
        return Ok(2.0);
    }
    if is_stop(first) || is_stop(second) {
        return Ok(0.0);
    }
    let holders = index.count_with_one_of(&[tokens::around(&pair), pair], COMMON)?;
    Ok(match (holders, is_filler(first), is_filler(second)) {
        (0, false, false) => 0.3,
        (0, ..) | (_, true, true) => 0.0,
        _ => 1.0 + 0.5 * holders as f32 / COMMON as f32,
    })
}
