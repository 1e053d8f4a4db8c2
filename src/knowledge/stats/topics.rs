//! Groups lines by topic: the owner's names take their lines, and then the nouns that most of the rest share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::knowledge::entities::Page;
use crate::store::index::Line;
use crate::text::terms::{as_written, is_of_characters, telling};
use crate::text::{Cue, WordClass, chinese_words, fold, is_filler, is_han, is_vague};
use crate::workspace::layout::EntityType;

const NO_TOPICS: [Cue; 8] =
    [Cue::Routine, Cue::Chore, Cue::Snapshot, Cue::Habit, Cue::Person, Cue::Addition, Cue::Finished, Cue::Negation];

pub struct TopicGroup<'a> {
    /// As its first line spells it.
    pub name: String,
    pub lines: Vec<&'a Line>,
}

/// The largest first. Lines that differ only in their numbers count once.
pub fn topics_of<'a>(lines: impl IntoIterator<Item = &'a Line>, entities: &[Page]) -> Vec<TopicGroup<'a>> {
    let mut wordings = BTreeSet::new();
    let is_new = |line: &&Line| wordings.insert(line.plain.replace(|c: char| c.is_ascii_digit(), ""));
    let mut lines: Vec<&Line> = lines.into_iter().filter(is_new).collect();
    let mut topics = Vec::new();
    // People come up in every topic.
    for entity in entities.iter().filter(|entity| entity.kind != EntityType::Person) {
        let is_about_it =
            |line: &mut &Line| entity.is_named_in(&fold(&line.plain)) || entity.is_named_in(&fold(&line.heading));
        let own: Vec<&Line> = lines.extract_if(.., is_about_it).collect();
        topics.extend((!own.is_empty()).then(|| TopicGroup { name: entity.name.clone(), lines: own }));
    }
    let mut taken: HashSet<usize> = HashSet::new();
    for (term, mut holders) in holders_by_term(&lines) {
        holders.retain(|at| !taken.contains(at));
        let Some(first) = holders.first() else { continue };
        let name = as_written(&term, &lines[*first].plain);
        let folded = fold(&name);
        if !Cue::any_in(&NO_TOPICS, &folded) && !entities.iter().any(|entity| entity.is_named_in(&folded)) {
            topics.push(TopicGroup { name, lines: holders.iter().map(|at| lines[*at]).collect() });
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
        for term in subjects_of(&line.plain) {
            holders.entry(term).or_default().push(at);
        }
    }
    let mut holders: Vec<(String, Vec<usize>)> = holders.into_iter().collect();
    holders.sort_by_key(|(_, positions)| Reverse(positions.len()));
    holders
}

/// English stems and whole Chinese nouns, outside labels, paths and code.
fn subjects_of(text: &str) -> BTreeSet<String> {
    let after_label =
        text.split_once([':', '：']).filter(|(label, _)| label.len() <= 20).map_or(text, |(_, rest)| rest);
    let prose: Vec<&str> =
        after_label.split('`').step_by(2).flat_map(|part| part.split(' ')).filter(|word| !word.contains('/')).collect();
    let folded = fold(&prose.join(" "));
    let mut terms = telling(&folded);
    terms.retain(|term| {
        term.len() > 3
            && !term.contains(is_han)
            && (is_of_characters(term) || !term.contains(|c: char| c.is_ascii_digit()))
    });
    let nouns =
        chinese_words(&folded).into_iter().filter(|word| matches!(word.class, WordClass::Noun | WordClass::Name));
    let is_a_subject = |word: &&str| word.chars().count() > 1 && !is_vague(word) && !is_filler(word);
    terms.extend(nouns.map(|word| word.text).filter(is_a_subject).map(str::to_owned));
    terms
}

/// In bits, to two places. 0 means a single topic.
pub fn entropy_of(topics: &[TopicGroup]) -> f64 {
    let sizes = topics.iter().map(|topic| topic.lines.len() as f64);
    let total: f64 = sizes.clone().sum();
    let bits = sizes.fold(0.0, |sum, size| sum + size / total * (total / size).log2());
    (bits * 100.0).round() / 100.0
}
