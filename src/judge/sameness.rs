//! Whether two lines are wordings of one statement, and an index that finds such lines among many.

use std::collections::{BTreeSet, HashMap};

use crate::claims::{Measure, measures};
use crate::text::terms::{self, Terms};
use crate::text::{Cue, Folded, fold, pattern, without_cues};

/// The share of the shorter line's terms that the longer one must have.
const OVERLAP: f32 = 0.7;
/// The share of the longer line's terms that the shorter one must have.
const LIKENESS: f32 = 0.4;

/// What is left of a line without the words that only stress it.
pub struct Gist {
    terms: Terms,
    measures: Vec<Measure>,
    /// Its capitalised words, folded. The first word counts only in a short line, where it is the subject.
    names: Vec<String>,
    folded: String,
}

impl Gist {
    pub fn of(text: &str) -> Self {
        pattern!(NAME = r"\p{Lu}[\w.+-]*\w");
        let folded = Folded::new(text).text;
        let stress = [Cue::Standing, Cue::Rule, Cue::Preference, Cue::Decision, Cue::Onward, Cue::Unchanged];
        let terms = terms::content(&without_cues(&folded, &stress));
        let names = NAME.find_iter(text).filter(|name| name.start() > 0 || terms.len() < 5);
        Self {
            names: names.map(|name| fold(name.as_str())).collect(),
            measures: measures::find(&folded).into_iter().map(|(measure, _)| measure).collect(),
            terms,
            folded,
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let overlap = terms::coverage(&self.terms, &other.terms).max(terms::coverage(&other.terms, &self.terms));
        overlap >= OVERLAP
            && terms::likeness(&self.terms, &other.terms) >= LIKENESS
            && !(self.has_own_value(other) && other.has_own_value(self))
            && !(self.has_own_name(other) && other.has_own_name(self))
    }

    fn has_own_value(&self, other: &Self) -> bool {
        self.measures.iter().any(|own| !other.measures.iter().any(|value| value.agrees_with(own)))
    }

    fn has_own_name(&self, other: &Self) -> bool {
        self.names.iter().any(|name| terms::find_word(&other.folded, name).is_none())
    }
}

pub fn says_the_same(a: &str, b: &str) -> bool {
    Gist::of(a).is_same_as(&Gist::of(b))
}

/// Lines by their gist, each with a key of the caller's.
pub struct Wordings<Key> {
    lines: Vec<(Gist, Key)>,
    postings: HashMap<String, Vec<usize>>,
}

impl<Key> Default for Wordings<Key> {
    fn default() -> Self {
        Self { lines: Vec::new(), postings: HashMap::new() }
    }
}

impl<Key> Wordings<Key> {
    pub fn add(&mut self, gist: Gist, key: Key) {
        for term in &gist.terms {
            self.postings.entry(term.clone()).or_default().push(self.lines.len());
        }
        self.lines.push((gist, key));
    }

    /// The keys of the lines that say the same, in the order in which they were added.
    pub fn same_as(&self, gist: &Gist) -> Vec<&Key> {
        let postings = gist.terms.iter().map(|term| self.postings.get(term).map_or(&[][..], Vec::as_slice));
        let mut postings: Vec<&[usize]> = postings.collect();
        postings.sort_by_key(|lines| lines.len());
        // A match has `LIKENESS` of the terms, so it has one that is not among the commonest that many.
        let needed = (postings.len() as f32 * LIKENESS).floor() as usize;
        postings.truncate(postings.len() + 1 - needed.max(1));
        let candidates: BTreeSet<usize> = postings.into_iter().flatten().copied().collect();
        let lines = candidates.into_iter().map(|at| &self.lines[at]);
        lines.filter(|(other, _)| other.is_same_as(gist)).map(|(_, key)| key).collect()
    }
}
