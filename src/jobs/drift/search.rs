//! Finds the lines of code that have most of an entry's rarer words.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Files, is_document, is_in_identifier};
use crate::base::WorkspacePath;
use crate::text::fold;
use crate::text::terms::{TermKind, Terms, for_each_term};

/// A larger file, or a longer line, is data.
const MAX_FILE_BYTES: usize = 400 << 10;
const MAX_LINE_BYTES: usize = 400;
/// A word on more lines than this leads nowhere.
const MOST_LINES: usize = 20_000;
/// What a word in a file's path counts for each of its lines.
const IN_THE_PATH: f32 = 0.6;

/// The words of prose or code. A name of several counts whole too.
pub fn terms_in(text: &str) -> Terms {
    let mut terms = Terms::new();
    for_each_word(text, |term| _ = terms.insert(term.to_owned()));
    terms
}

fn for_each_word(text: &str, mut emit: impl FnMut(&str)) {
    let mut spaced = String::with_capacity(text.len() + 8);
    let mut previous = ' ';
    for character in text.chars() {
        spaced.extend((previous.is_ascii_lowercase() && character.is_ascii_uppercase()).then_some(' '));
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        previous = character;
    }
    for_each_term(&fold(&spaced), |term, kind| {
        if kind == TermKind::Word && term.len() > 1 {
            emit(term)
        }
    });
    let is_compound = |name: &&str| {
        name.contains('_')
            || name.as_bytes().array_windows().any(|[a, b]| a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    text.split(|c| !is_in_identifier(c)).filter(is_compound).for_each(emit);
}

pub struct Match<'c> {
    pub path: &'c WorkspacePath,
    /// Counted from 0.
    pub line: usize,
    pub text: &'c str,
    pub score: f32,
}

struct Source {
    path: WorkspacePath,
    path_terms: Terms,
    lines: Vec<String>,
}

/// The lines with a term, as a position among the files and one in that file.
#[derive(Default)]
struct Postings {
    lines: Vec<(u32, u32)>,
    files: usize,
}

pub struct CodeIndex {
    sources: Vec<Source>,
    postings: FxHashMap<String, Postings>,
}

impl CodeIndex {
    /// It knows only the `wanted` terms, and keeps only the lines that have one.
    pub fn of(files: &Files, wanted: &Terms) -> Self {
        let wanted: FxHashSet<&str> = wanted.iter().map(String::as_str).collect();
        let read = |path: &&WorkspacePath| {
            let text = files.quotable(path).filter(|text| text.len() <= MAX_FILE_BYTES)?;
            let mut found: Vec<(&str, u32)> = Vec::new();
            let mut lines = Vec::new();
            for (line, at) in text.lines().zip(0..) {
                let before = found.len();
                if line.len() <= MAX_LINE_BYTES {
                    for_each_word(line, |term| found.extend(wanted.get(term).map(|term| (*term, at))));
                }
                lines.push(if found.len() > before { line.trim().to_owned() } else { String::new() });
            }
            found.sort_unstable();
            found.dedup();
            Some((Source { path: (*path).clone(), path_terms: terms_in(path), lines }, found))
        };
        let paths: Vec<&WorkspacePath> = files.tracked().filter(|path| !is_document(path)).collect();
        let mut index = Self { sources: Vec::new(), postings: FxHashMap::default() };
        for (source, found) in paths.par_iter().filter_map(read).collect::<Vec<_>>() {
            for of_one_term in found.chunk_by(|a, b| a.0 == b.0) {
                let postings = index.postings.entry(of_one_term[0].0.to_owned()).or_default();
                postings.files += 1;
                postings.lines.extend(of_one_term.iter().map(|(_, line)| (index.sources.len() as u32, *line)));
            }
            index.sources.push(source);
        }
        index
    }

    /// Its inverse document frequency.
    pub fn weight_of(&self, term: &str) -> f32 {
        let files = self.postings.get(term).map_or(0, |postings| postings.files);
        (1.0 + (self.sources.len() as f32 + 1.0) / (files as f32 + 1.0)).ln()
    }

    /// The best first, and at most two of one file. `bias` weighs a line by more than its words.
    pub fn best_lines(&self, terms: &Terms, most: usize, bias: impl Fn(&Match) -> f32) -> Vec<Match<'_>> {
        let mut scores: FxHashMap<(u32, u32), f32> = FxHashMap::default();
        for (term, postings) in terms.iter().filter_map(|term| self.postings.get_key_value(term)) {
            let weight = self.weight_of(term);
            for place in postings.lines.iter().filter(|_| postings.lines.len() <= MOST_LINES) {
                let is_in_the_path = self.sources[place.0 as usize].path_terms.contains(term);
                *scores.entry(*place).or_default() +=
                    if is_in_the_path { weight * (1.0 - IN_THE_PATH) } else { weight };
            }
        }
        let mut of_paths: FxHashMap<u32, f32> = FxHashMap::default();
        let as_match = |((file, line), score): ((u32, u32), f32)| {
            let Source { path, path_terms, lines } = &self.sources[file as usize];
            let of_path = of_paths
                .entry(file)
                .or_insert_with(|| path_terms.intersection(terms).map(|term| self.weight_of(term)).sum());
            let text = &lines[line as usize];
            let shortness = 1.0 / (1.0 + text.len() as f32 / 300.0);
            let found = Match { path, line: line as usize, text, score: score * shortness + IN_THE_PATH * *of_path };
            Match { score: found.score * bias(&found), ..found }
        };
        let mut matches: Vec<Match> = scores.into_iter().map(as_match).collect();
        matches.sort_by(|a, b| b.score.total_cmp(&a.score).then((a.path, a.line).cmp(&(b.path, b.line))));
        let mut best: Vec<Match> = Vec::new();
        for found in matches {
            if best.len() == most {
                break;
            }
            let is_a_repeat = best.iter().any(|known| known.text == found.text);
            if !is_a_repeat && best.iter().filter(|known| known.path == found.path).count() < 2 {
                best.push(found);
            }
        }
        best
    }
}
