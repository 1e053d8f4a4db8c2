//! Finds, for each claim in the notes, the few entries that may be about the same thing.

use std::collections::{BTreeSet, HashMap};

use super::Case;
use super::claims::{Claim, Statement};
use crate::text::is_cjk;
use crate::text::terms::Terms;

/// How many entries each way of looking may add for one claim.
const BY_WORDS: usize = 3;
const BY_MEANING: usize = 2;

/// A claim of a note and a claim of an entry, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub note: usize,
    pub entry: usize,
    pub said: usize,
    pub held: usize,
}

/// A shortlisted pair, and how it compares with the claim's other candidates.
pub struct Candidate {
    pub pair: Pair,
    pub words: f32,
    /// The best that any other entry scores for this claim, by words and by meaning.
    pub rival_words: f32,
    pub rival_meaning: f32,
}

pub struct Corpus<'a, 'c> {
    pub case: &'c Case<'a>,
    pub entries: Vec<Statement<'a>>,
    pub notes: Vec<Statement<'a>>,
    pub has_vectors: bool,
    /// In how many lines each term stands.
    counts: HashMap<String, u32>,
    /// The entries that have each term, and how much it says about them.
    postings: HashMap<String, Vec<(usize, f32)>>,
    /// For each entry, whether another one has the same label, so that only the subject tells them apart.
    pub has_twin: Vec<bool>,
    /// For each entry, how many of 200 notes are closest to it. One more mention of a busy topic says little.
    pub crowd: Vec<f32>,
}

impl<'a, 'c> Corpus<'a, 'c> {
    pub fn new(case: &'c Case<'a>) -> Self {
        let [entries, notes] = [&case.entries, &case.notes]
            .map(|side| side.iter().map(|fragment| Statement::new(fragment)).collect::<Vec<_>>());
        let (mut counts, mut keys): (HashMap<String, u32>, HashMap<&Terms, u32>) = Default::default();
        for term in entries.iter().chain(&notes).flat_map(|statement| &statement.whole().terms) {
            *counts.entry(term.clone()).or_default() += 1;
        }
        entries.iter().for_each(|entry| *keys.entry(&entry.whole().key).or_default() += 1);
        let has_twin = entries.iter().map(|entry| keys[&entry.whole().key] > 1).collect();
        let mut corpus = Self {
            case,
            entries,
            notes,
            has_vectors: false,
            counts,
            postings: HashMap::new(),
            has_twin,
            crowd: Vec::new(),
        };
        let mut postings: HashMap<String, Vec<(usize, f32)>> = HashMap::new();
        for (at, entry) in corpus.entries.iter().enumerate().filter(|(_, entry)| !entry.is_snapshot()) {
            let own = &entry.whole().terms;
            let scale = (1.0 + corpus.mass(own)).powf(-0.3);
            let around = entry
                .claims
                .iter()
                .flat_map(|claim| &claim.terms)
                .chain(&entry.context)
                .filter(|term| !own.contains(*term));
            let terms = own
                .iter()
                .map(|term| (term, 1.0))
                .chain(around.collect::<BTreeSet<_>>().into_iter().map(|term| (term, 0.6)));
            terms.for_each(|(term, share)| {
                postings.entry(term.clone()).or_default().push((at, share * scale * corpus.weight(term)))
            });
            for value in &entry.whole().values {
                postings.entry(format!("={}", value.norm)).or_default().push((at, 0.4 * scale));
                postings.entry(format!(":{}", value.kind)).or_default().push((at, 0.15 * scale));
            }
        }
        corpus.postings = postings;
        corpus.crowd = vec![0.0; corpus.entries.len()];
        for note in &corpus.notes {
            for entry in best(&corpus.by_words(note, note.whole()), 1) {
                corpus.crowd[entry] += 200.0 / corpus.notes.len().max(200) as f32;
            }
        }
        corpus
    }

    /// How telling a term is, from 0 to 1. A Chinese word comes as several terms, so each counts less.
    pub fn weight(&self, term: &str) -> f32 {
        // The floor keeps a small workspace on the same scale as a large one.
        let lines = (self.entries.len() + self.notes.len()).max(200) as f32;
        let rarity = (1.0 + lines / self.counts.get(term).map_or(1.0, |count| *count as f32)).ln() / (1.0 + lines).ln();
        rarity * if term.starts_with(is_cjk) { 0.33 } else { 1.0 }
    }

    pub fn mass<'t>(&self, terms: impl IntoIterator<Item = &'t String>) -> f32 {
        terms.into_iter().map(|term| self.weight(term)).sum()
    }

    /// The share of `part`, by weight, that one of the `wholes` has.
    pub fn coverage(&self, part: &Terms, wholes: &[&Terms]) -> f32 {
        self.mass(part.iter().filter(|term| wholes.iter().any(|whole| whole.contains(*term))))
            / self.mass(part).max(0.01)
    }

    pub fn said(&self, pair: Pair) -> (&Statement<'a>, &Claim) {
        (&self.notes[pair.note], &self.notes[pair.note].claims[pair.said])
    }

    pub fn held(&self, pair: Pair) -> (&Statement<'a>, &Claim) {
        (&self.entries[pair.entry], &self.entries[pair.entry].claims[pair.held])
    }

    /// Each entry's score for a claim by shared words and values.
    pub fn by_words(&self, note: &Statement, claim: &Claim) -> Vec<f32> {
        let mut scores = vec![0.0; self.entries.len()];
        let mut add = |term: &str, share: f32, needs_match: bool| {
            for (entry, worth) in self.postings.get(term).into_iter().flatten() {
                scores[*entry] += if needs_match && scores[*entry] == 0.0 { 0.0 } else { share * worth };
            }
        };
        claim.terms.iter().for_each(|term| add(term, 1.0, false));
        note.context.difference(&claim.terms).for_each(|term| add(term, 0.6, false));
        note.whole().terms.difference(&claim.terms).for_each(|term| add(term, 0.25, true));
        for value in &claim.values {
            add(&format!("={}", value.norm), 1.0, false);
            add(&format!(":{}", value.kind), 1.0, true);
        }
        scores
    }

    fn by_meaning(&self, claim: &Claim) -> Vec<f32> {
        if !self.has_vectors {
            return Vec::new();
        }
        let closest = |entry: &Statement| {
            let views = entry.claims.iter().flat_map(|held| &held.vectors);
            if !entry.is_snapshot() {
                views.map(|view| view.cosine(&claim.vectors[0])).fold(0.0, f32::max)
            } else {
                0.0
            }
        };
        self.entries.iter().map(closest).collect()
    }

    pub fn may_correct(&self, note: usize, entry: usize) -> bool {
        (self.case.is_newer)(self.notes[note].fragment, self.entries[entry].fragment)
    }

    pub fn shortlist(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (note, statement) in self.notes.iter().enumerate().filter(|(_, note)| note.can_assert()) {
            for (said, claim) in statement.claims.iter().enumerate() {
                let (words, meaning) = (self.by_words(statement, claim), self.by_meaning(claim));
                let (best_words, best_meaning) = (best(&words, BY_WORDS), best(&meaning, BY_MEANING));
                let chosen: BTreeSet<usize> = best_words.iter().chain(&best_meaning).copied().collect();
                for entry in chosen.into_iter().filter(|entry| self.may_correct(note, *entry)) {
                    let rival = |best: &[usize], scores: &[f32]| {
                        best.iter().find(|other| **other != entry).map_or(0.0, |other| scores[*other])
                    };
                    candidates.extend((0..self.entries[entry].claims.len()).map(|held| Candidate {
                        pair: Pair { note, entry, said, held },
                        words: words[entry],
                        rival_words: rival(&best_words, &words),
                        rival_meaning: rival(&best_meaning, &meaning),
                    }));
                }
            }
        }
        candidates
    }
}

/// The positions of the highest scores above zero, best first.
pub fn best(scores: &[f32], count: usize) -> Vec<usize> {
    let mut best: Vec<usize> = Vec::new();
    for (at, score) in scores.iter().enumerate().filter(|(_, score)| **score > 0.0) {
        let rank = best.partition_point(|better| scores[*better] >= *score);
        if rank < count {
            best.insert(rank, at);
            best.truncate(count);
        }
    }
    best
}
