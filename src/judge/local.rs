//! The local engine: embeddings widen the shortlist, and the NLI model reads its most promising pairs.

use anyhow::Result;

use super::claims::Statement;
use super::features;
use super::fitted::{self, Scored, WEIGHTS};
use super::shortlist::{Corpus, Pair};
use crate::models::{self, Fetch};
use crate::recall::Index;
use crate::site::Site;

/// The NLI model reads this many pairs, and one more for every four notes.
const BASE_PAIRS: usize = 40;

pub fn conflicts(site: &Site, corpus: &mut Corpus) -> Result<Vec<(Pair, f32)>> {
    if corpus.notes.is_empty() || corpus.entries.is_empty() {
        return Ok(Vec::new());
    }
    Index::with(site, |index| {
        embed(site, index, corpus)?;
        let features_of = |candidate: &_| {
            [&features::of_words(corpus, candidate)[..], &features::of_meaning(corpus, candidate)].concat()
        };
        let mut scored = fitted::score_shortlist(corpus, "gate", &WEIGHTS.gate, features_of);
        scored.retain(|scored| scored.probability >= WEIGHTS.gate.threshold);
        scored.truncate(BASE_PAIRS + corpus.notes.len() / 4);
        infer(site, index, corpus, &mut scored)?;
        Ok(fitted::decide(corpus, scored, WEIGHTS.local.threshold))
    })
}

fn embed(site: &Site, index: &Index, corpus: &mut Corpus) -> Result<()> {
    let views = |statement: &Statement, is_note: bool| -> Vec<String> {
        let claims = statement.claims.iter().enumerate();
        claims
            .flat_map(|(at, claim)| {
                [claim.text.clone(), if is_note && at > 0 { claim.text.clone() } else { statement.in_context(claim) }]
            })
            .collect()
    };
    let entries = corpus.entries.iter().flat_map(|entry| views(entry, false));
    let texts: Vec<String> = entries.chain(corpus.notes.iter().flat_map(|note| views(note, true))).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let vectors = index.vectors(site, &texts, || models::embedder(site, Fetch::IfMissing))?;
    let slots = corpus
        .entries
        .iter_mut()
        .chain(&mut corpus.notes)
        .flat_map(|statement| &mut statement.claims)
        .flat_map(|claim| &mut claim.vectors);
    slots.zip(vectors).for_each(|(slot, vector)| *slot = vector);
    corpus.has_vectors = true;
    Ok(())
}

/// Reads each pair both ways, and scores it again with that.
fn infer(site: &Site, index: &Index, corpus: &Corpus, scored: &mut [Scored]) -> Result<()> {
    let sides = |scored: &Scored| {
        let ((note, said), (entry, held)) = (corpus.said(scored.pair), corpus.held(scored.pair));
        let line = note.whole();
        [
            if crate::text::weight(&line.text) <= 130 { line } else { said }.text.clone(),
            said.text.clone(),
            held.text.clone(),
            if entry.has_own_subject { entry.in_context(held) } else { held.text.clone() },
        ]
    };
    let sides: Vec<[String; 4]> = scored.iter().map(sides).collect();
    let pairs: Vec<(&str, &str)> = sides
        .iter()
        .flat_map(|[line, said, held, in_context]| [(&**line, &**held), (&**in_context, &**said)])
        .collect();
    let logits = index.inferences(site, &pairs, || models::nli(site, Fetch::IfMissing))?;
    for (scored, both_ways) in scored.iter_mut().zip(logits.chunks(2)) {
        scored.features.extend(both_ways.iter().copied().flat_map(features::of_inference));
        fitted::trace(corpus, "local", scored.pair, &scored.features);
        scored.probability = WEIGHTS.local.probability(&scored.features);
    }
    Ok(())
}
