//! Groups lines by topic: the term that most lines share takes them, then the next among the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::store::index::Line;
use crate::text::terms::{as_written, content};
use crate::text::{Cue, fold};

const NO_TOPICS: [Cue; 6] = [Cue::Routine, Cue::Chore, Cue::Snapshot, Cue::Habit, Cue::Person, Cue::Addition];

pub struct Topic<'a> {
    /// As its first line spells it.
    pub name: String,
    pub lines: Vec<&'a Line>,
}

/// The largest first. Lines that differ only in their numbers count once.
pub fn topics_of<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Vec<Topic<'a>> {
    let mut wordings = BTreeSet::new();
    let is_new = |line: &&Line| wordings.insert(line.plain.replace(|c: char| c.is_ascii_digit(), ""));
    let lines: Vec<&Line> = lines.into_iter().filter(is_new).collect();
    let mut taken: HashSet<usize> = HashSet::new();
    let mut topics = Vec::new();
    for (term, mut holders) in holders_by_term(&lines) {
        holders.retain(|at| !taken.contains(at));
        let Some(first) = holders.first() else { continue };
        let name = as_written(&term, &lines[*first].plain);
        if !Cue::any_in(&NO_TOPICS, &fold(&name)) {
            topics.push(Topic { name, lines: holders.iter().map(|at| lines[*at]).collect() });
            taken.extend(holders);
        }
    }
    topics.sort_by_key(|topic| Reverse(topic.lines.len()));
    topics
}

/// Each term with the positions of the lines that have it, the commonest first.
fn holders_by_term(lines: &[&Line]) -> Vec<(String, Vec<usize>)> {
    let mut holders: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, line) in lines.iter().enumerate() {
        for term in content(&line.plain).into_iter().filter(|term| term.len() > 3 && term.contains(char::is_alphabetic))
        {
            holders.entry(term).or_default().push(at);
        }
    }
    let mut holders: Vec<(String, Vec<usize>)> = holders.into_iter().collect();
    holders.sort_by_key(|(_, positions)| Reverse(positions.len()));
    holders
}

/// In bits, to two places. 0 means a single topic.
pub fn entropy_of(topics: &[Topic]) -> f64 {
    let sizes = topics.iter().map(|topic| topic.lines.len() as f64);
    let total: f64 = sizes.clone().sum();
    let bits = sizes.fold(0.0, |sum, size| sum + size / total * (total / size).log2());
    (bits * 100.0).round() / 100.0
}
