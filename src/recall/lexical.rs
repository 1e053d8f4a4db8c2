//! BM25 over lines. A line is short, so its headings and the lines beside it count too.

use anyhow::Result;

use super::request::{Force, Request, Wanted};
use super::tokens;
use crate::store::index::{Index, LineId};

/// What a term is worth in the lines one and two places before and after, against 1 in the line itself.
const NEIGHBOURS: [(i64, f32); 4] = [(-2, 0.4), (-1, 0.6), (1, 0.4), (2, 0.4)];
const IN_HEADING: f32 = 0.8;
/// BM25's k1.
const SATURATION: f32 = 1.2;
/// A line is one thought, which a few more words do not dilute. Only one with more terms than this is marked down.
const LONG_LINE: f32 = 40.0;
/// A match has one bit for each.
const MAX_TERMS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct WordFit {
    pub id: LineId,
    pub score: f32,
    /// The weight of the words of the subject that it has, with what surrounds it.
    pub shared: f32,
}

pub struct WordFits {
    /// In the order of ids.
    pub lines: Vec<WordFit>,
    /// The weight of the words of the subject that no line has.
    pub unknown: f32,
}

impl WordFits {
    pub fn shared_with(&self, line: LineId) -> f32 {
        self.lines.binary_search_by_key(&line, |fit| fit.id).map_or(0.0, |at| self.lines[at].shared)
    }
}

/// The lines that have one term of the query: in their own words, or in their headings.
struct Postings<'r> {
    wanted: &'r Wanted,
    own: Vec<LineId>,
    around: Vec<LineId>,
    /// The rarer a term is among all lines, the more it counts.
    worth: f32,
}

fn rarity(holders: usize, all_lines: f32) -> f32 {
    let holders = (holders.max(1) as f32).min(all_lines);
    (1.0 + (all_lines - holders + 0.5) / (holders + 0.5)).ln()
}

impl<'r> Postings<'r> {
    fn of(index: &Index, wanted: &'r Wanted, all_lines: f32) -> Result<Self> {
        let term = &wanted.term;
        let mut own = index.ids_with_token(term)?;
        // A long word that no line has may be the start of one, as "postgres" is of "postgresql".
        if own.is_empty() && term.len() >= 6 && term.is_ascii() {
            own = index.ids_with_token_from(term)?;
        }
        let around = index.ids_with_token(&tokens::around(term))?;
        // One heading stands over many lines.
        let holders = own.len() + around.len() / 2;
        Ok(Self { wanted, worth: wanted.weight() * rarity(holders, all_lines), own, around })
    }

    fn is_empty(&self) -> bool {
        self.own.is_empty() && self.around.is_empty()
    }
}

/// Which of the query's terms a line has, one bit for each.
#[derive(Clone, Copy)]
struct Match {
    id: LineId,
    own: u64,
    around: u64,
}

/// The fit of every line that matches.
pub fn bm25(index: &Index, request: &Request) -> Result<WordFits> {
    let all_lines = index.line_count()? as f32;
    let mut terms: Vec<Postings> =
        request.terms.iter().map(|wanted| Postings::of(index, wanted, all_lines)).collect::<Result<_>>()?;
    let missing = terms.extract_if(.., |term| term.is_empty());
    let unknown = missing.filter(|term| term.wanted.is_subject()).map(|term| term.wanted.weight()).sum();
    terms.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    terms.truncate(MAX_TERMS);

    let is_enough = test_of_a_match(request, &terms);
    let matches = matches_of(&terms);
    let mut lines = Vec::new();
    for passage in matches.chunk_by(|a, b| a.id.passage() == b.id.passage()) {
        lines.extend(passage.iter().filter(|found| is_enough(found)).map(|found| fit_of(found, passage, &terms)));
    }
    Ok(WordFits { lines, unknown })
}

/// A line needs a word of the subject, if there is one. Where memory has none of those, most of their characters do.
fn test_of_a_match(request: &Request, terms: &[Postings]) -> impl Fn(&Match) -> bool + use<> {
    let bits_of = |is_wanted: &dyn Fn(&Wanted) -> bool| -> u64 {
        terms.iter().enumerate().map(|(at, term)| u64::from(is_wanted(term.wanted)) << at).sum()
    };
    let is_a_character = |term: &Wanted| term.force == Force::Piece && term.is_single;
    let words = bits_of(&|term| if request.has_a_subject() { term.is_subject() } else { !is_a_character(term) });
    let characters = bits_of(&is_a_character);
    let asked = request.terms.iter().filter(|term| is_a_character(term)).count() as u32;
    move |found| match words {
        0 => (found.own & characters).count_ones() * 2 >= asked.max(1) + u32::from(asked == 2),
        _ => (found.own | found.around) & words != 0,
    }
}

/// One for each line that has a term, in the order of ids.
fn matches_of(terms: &[Postings]) -> Vec<Match> {
    let mut matches = Vec::new();
    for (at, term) in terms.iter().enumerate() {
        matches.extend(term.own.iter().map(|id| Match { id: *id, own: 1 << at, around: 0 }));
        matches.extend(term.around.iter().map(|id| Match { id: *id, own: 0, around: 1 << at }));
    }
    matches.sort_by_key(|found| found.id);
    matches.dedup_by(|next, kept| {
        let is_same = next.id == kept.id;
        if is_same {
            kept.own |= next.own;
            kept.around |= next.around;
        }
        is_same
    });
    matches
}

fn fit_of(found: &Match, passage: &[Match], terms: &[Postings]) -> WordFit {
    let terms_at = |offset: i64| {
        passage.iter().find(|other| other.id.position() == found.id.position() + offset).map_or(0, |other| other.own)
    };
    let beside = NEIGHBOURS.map(|(offset, share)| (terms_at(offset), share));
    let dilution = (found.id.length() / LONG_LINE).max(1.0).sqrt();
    let mut fit = WordFit { id: found.id, score: 0.0, shared: 0.0 };
    for (at, term) in terms.iter().enumerate() {
        let places = beside.into_iter().chain([(found.own, 1.0), (found.around, IN_HEADING)]);
        let shares = places.filter(|(terms, _)| terms >> at & 1 == 1).map(|(_, share)| share);
        // What surrounds it can stand in for a word, but never beat a line that has it.
        let frequency = shares.fold(0.0, f32::max);
        fit.score += term.worth * frequency * (SATURATION + 1.0) / (frequency + SATURATION * dilution);
        fit.shared += if term.wanted.is_subject() { term.wanted.weight() * frequency } else { 0.0 };
    }
    fit
}
