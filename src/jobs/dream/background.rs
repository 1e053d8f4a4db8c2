//! How things stand today, so that a model does not propose what is done, planned or given up.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::pool::{Candidate, Pool, day_of};
use crate::config::Role;
use crate::llm::estimate_tokens;
use crate::store::index::Line;
use crate::text::terms::{Terms, content};

/// The shares of the tokens, in percent. What one kind leaves goes to the next.
const ON_THE_SAME_SUBJECTS: usize = 30;
const CORE: usize = 30;
const LATEST_NOTES: usize = 40;
/// Each drawn line brings this many others on its subject, at most.
const RELATED: usize = 20;
/// A line that shares fewer terms is on another subject.
const FEWEST_SHARED_TERMS: usize = 2;
/// What an id, its quotes and a part of a heading take.
const TOKENS_AROUND_A_LINE: usize = 10;
pub const MAX_CHARS: usize = 400;

/// Lines on the subjects of the drawn ones, the core files and the latest notes, in the order of their files.
pub fn background_of<'p>(drawn: &[&'p Line], pool: &'p Pool, tokens: usize) -> Vec<&'p Line> {
    let shown_already: HashSet<_> =
        drawn.iter().flat_map(|line| pool.around(line).into_iter().chain([*line])).map(|line| line.id).collect();
    let others: Vec<Candidate> = pool.candidates().filter(|other| !shown_already.contains(&other.line.id)).collect();
    let with_role = |role: Role| others.iter().filter(move |other| other.role == role).map(|other| other.line);
    let mut latest_notes: Vec<&Line> = with_role(Role::Note).collect();
    latest_notes.sort_by_key(|line| std::cmp::Reverse(day_of(line)));

    let mut chosen = BTreeMap::new();
    let mut room = 0;
    for (share, lines) in [
        (ON_THE_SAME_SUBJECTS, related_to(drawn, &others)),
        (CORE, with_role(Role::Core).collect()),
        (LATEST_NOTES, latest_notes),
    ] {
        room += tokens * share / 100;
        for line in lines {
            let cost = estimate_tokens(&line.plain.shortened(MAX_CHARS)) + TOKENS_AROUND_A_LINE;
            if cost > room {
                break;
            }
            if chosen.insert((&line.citation.path, line.id), line).is_none() {
                room -= cost;
            }
        }
    }
    chosen.into_values().collect()
}

/// The nearest line to each drawn one, then the second nearest to each, and so on.
fn related_to<'p>(drawn: &[&Line], others: &[Candidate<'p>]) -> Vec<&'p Line> {
    let terms: Vec<Terms> = others.iter().map(|other| subject_of(other.line)).collect();
    let mut lines_with: HashMap<&str, usize> = HashMap::new();
    terms.iter().flatten().for_each(|term| *lines_with.entry(term).or_default() += 1);
    let rarity = |term: &String| (others.len() as f32 / lines_with[term.as_str()] as f32).ln();

    let nearest_to = |line: &&Line| -> Vec<&'p Line> {
        let subject = subject_of(line);
        let mut scored: Vec<(f32, &Line)> = Vec::new();
        for (other, terms) in others.iter().zip(&terms) {
            let shared: Vec<&String> = subject.intersection(terms).collect();
            if shared.len() >= FEWEST_SHARED_TERMS {
                // What came after a line tells what became of it.
                let weight = if day_of(other.line) < day_of(line) { 0.7 } else { 1.0 };
                scored.push((weight * shared.into_iter().map(rarity).sum::<f32>(), other.line));
            }
        }
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        scored.into_iter().take(RELATED).map(|(_, line)| line).collect()
    };
    let nearest: Vec<Vec<&Line>> = drawn.iter().map(nearest_to).collect();
    (0..RELATED).flat_map(|rank| nearest.iter().filter_map(move |lines| lines.get(rank).copied())).collect()
}

fn subject_of(line: &Line) -> Terms {
    content(&format!("{} {}", line.nearest_heading(), line.plain.shortened(MAX_CHARS)))
}
