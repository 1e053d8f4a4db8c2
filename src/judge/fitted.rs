//! Small networks that turn a pair's features into one probability. eval/fit.py fits weights.json.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::features;
use super::shortlist::{Candidate, Corpus, Pair};

/// The target under which each pair's features are logged for eval/fit.py.
const TRACE: &str = "memsleep::features";

/// About how many lines of notes the workspaces have that the networks were fitted to.
const USUAL_NOTES: f32 = 250.0;

/// A linear score plus one hidden layer. Every row of weights ends with its bias.
#[derive(Default, Deserialize)]
pub struct Network {
    linear: Vec<f32>,
    hidden: Vec<Vec<f32>>,
    output: Vec<f32>,
    pub threshold: f32,
}

#[derive(Deserialize)]
pub struct Weights {
    /// Words alone.
    pub rules: Network,
    /// With embeddings. It picks the pairs that are worth the NLI model's time.
    pub gate: Network,
    pub local: Network,
}

pub static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).expect("the built-in weights are valid"));

impl Network {
    pub fn probability(&self, features: &[f32]) -> f32 {
        let apply =
            |row: &Vec<f32>| features.iter().chain([&1.0]).zip(row).map(|(value, weight)| value * weight).sum::<f32>();
        let hidden: f32 = self.hidden.iter().zip(&self.output).map(|(row, weight)| apply(row).max(0.0) * weight).sum();
        1.0 / (1.0 + (-apply(&self.linear) - hidden).exp())
    }
}

pub fn trace(corpus: &Corpus, stage: &str, pair: Pair, features: &[f32]) {
    if !tracing::enabled!(target: TRACE, tracing::Level::TRACE) {
        return;
    }
    let place = |fragment: &crate::workspace::Fragment| format!("{}:{}", fragment.path, fragment.line());
    let (note, entry) = (corpus.notes[pair.note].fragment, corpus.entries[pair.entry].fragment);
    tracing::trace!(target: TRACE, "{}", serde_json::json!({"stage": stage, "note": place(note), "entry": place(entry), "features": features}));
}

pub struct Scored {
    pub pair: Pair,
    pub features: Vec<f32>,
    pub probability: f32,
}

/// For each note and entry on the shortlist, the two claims that score highest. The best come first.
pub fn score_shortlist(
    corpus: &Corpus,
    stage: &str,
    network: &Network,
    features_of: impl Fn(&Candidate) -> Vec<f32>,
) -> Vec<Scored> {
    let mut best: BTreeMap<(usize, usize), Scored> = BTreeMap::new();
    for candidate in corpus.shortlist() {
        let (pair, features) = (candidate.pair, features_of(&candidate));
        trace(corpus, stage, pair, &features);
        let probability = network.probability(&features);
        if best.get(&(pair.note, pair.entry)).is_none_or(|known| known.probability < probability) {
            best.insert((pair.note, pair.entry), Scored { pair, features, probability });
        }
    }
    let mut scored: Vec<Scored> = best.into_values().collect();
    scored.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    scored
}

/// The pairs over the threshold. A note contradicts a second entry only through another clause, or as surely.
pub fn decide(corpus: &Corpus, mut scored: Vec<Scored>, threshold: f32) -> Vec<(Pair, f32)> {
    // Ten times the lines bring ten times the false alarms, but hardly more changes. So the odds must rise with them.
    let odds = threshold / (1.0 - threshold) * (corpus.notes.len() as f32 / USUAL_NOTES).max(1.0);
    scored.retain(|scored| scored.probability >= odds / (1.0 + odds));
    scored.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let mut kept: Vec<(Pair, f32)> = Vec::new();
    for Scored { pair, probability, .. } in scored {
        let is_taken = kept.iter().any(|(other, _)| {
            other.note == pair.note && (other.said == pair.said || other.said == 0 || pair.said == 0)
        });
        if !is_taken || probability >= 0.9 {
            kept.push((pair, probability));
        }
    }
    kept
}

pub fn by_words(corpus: &Corpus) -> Vec<(Pair, f32)> {
    let network = &WEIGHTS.rules;
    decide(
        corpus,
        score_shortlist(corpus, "rules", network, |candidate| features::of_words(corpus, candidate)),
        network.threshold,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Case;
    use crate::workspace::Document;

    #[test]
    fn the_weights_fit_the_features() {
        let [entry, note] =
            ["MEMORY.md", "memory/2026-03-09.md"].map(|path| Document::parse(&path.into(), "- Port is 80".into()));
        let case = Case { entries: entry.prose().collect(), notes: note.prose().collect(), is_newer: &|_, _| true };
        let corpus = Corpus::new(&case);
        let candidate = &corpus.shortlist()[0];
        let words = features::of_words(&corpus, candidate).len() + 1;
        let meaning = words + features::of_meaning(&corpus, candidate).len();
        let lengths = [&WEIGHTS.rules, &WEIGHTS.gate, &WEIGHTS.local].map(|network| network.linear.len());
        assert_eq!(lengths, [words, meaning, meaning + 2 * features::of_inference([0.0; 3]).len()]);
    }
}
