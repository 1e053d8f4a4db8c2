//! Counts how a candidate is used: how often, where, in what case, and beside which words.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use anyhow::Result;

use super::mention::Mention;
use super::spotting::candidates_in;
use super::texts::{Text, key_of_name};
use crate::layout::{EntityType, WorkspacePath};
use crate::text::Cue;

pub const NOUNS: [(EntityType, Cue); 4] = [
    (EntityType::Person, Cue::OwnPerson),
    (EntityType::Client, Cue::OwnClient),
    (EntityType::Project, Cue::OwnProject),
    (EntityType::Machine, Cue::OwnMachine),
];
/// As how many words beside a name a label counts, and a title over it.
const DECLARED: f32 = 3.0;
const LISTED: f32 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub key: String,
    /// Each way in which it is written, and how often.
    pub spellings: BTreeMap<String, usize>,
    /// The positions of the texts that have it.
    pub texts: BTreeSet<usize>,
    pub headings: usize,
    /// How often it has a capital within a sentence, and how often none.
    pub capitalised: usize,
    pub lower_case: usize,
    /// For each of `NOUNS`, how often a word beside it or over it says that it is one.
    signs: [f32; 4],
    /// A label says outright what it is, as "Name:" and "Client:" do.
    pub is_declared: bool,
    /// The file about the owner or the agent that does so.
    pub profile: Option<WorkspacePath>,
}

pub fn tally(texts: &[Text]) -> Result<Vec<Tally>> {
    let keys: BTreeSet<String> = texts.iter().flat_map(candidates_in).map(key_of_name).collect();
    let finder = AhoCorasick::new(&keys)?;
    let mut tallies: Vec<Tally> = keys.into_iter().map(|key| Tally { key, ..Tally::default() }).collect();
    for (at, text) in texts.iter().enumerate() {
        for found in finder.find_overlapping_iter(&text.folded.text) {
            let mention = Mention { text, place: found.range() };
            if mention.is_whole() {
                tallies[found.pattern()].count(at, &mention);
            }
        }
    }
    Ok(tallies)
}

impl Tally {
    fn count(&mut self, at: usize, mention: &Mention) {
        let written = mention.written();
        *self.spellings.entry(written.to_owned()).or_default() += 1;
        if !self.texts.insert(at) {
            return;
        }
        self.headings += usize::from(mention.text.is_heading);
        self.lower_case += usize::from(mention.is_in_lower_case());
        self.capitalised += usize::from(mention.has_a_telling_capital());
        for (signs, (_, noun)) in self.signs.iter_mut().zip(NOUNS) {
            let is_declared = mention.is_declared_as(noun);
            self.is_declared |= is_declared;
            if is_declared && noun == Cue::OwnPerson && mention.text.is_of_a_profile() {
                self.profile = Some(mention.text.line.citation.path.clone());
            }
            let as_listed = if mention.is_listed_as(noun) { LISTED } else { 0.0 };
            *signs += if is_declared { DECLARED } else { as_listed + mention.sign_of(noun) };
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.texts.extend(&other.texts);
        self.headings = self.headings.max(other.headings);
        self.is_declared |= other.is_declared;
        self.profile = self.profile.take().or(other.profile.clone());
        self.signs.iter_mut().zip(other.signs).for_each(|(own, other)| *own = own.max(other));
    }

    /// The commonest spelling, with a capital if it ever has one.
    pub fn spelling(&self) -> &str {
        let usual =
            self.spellings.iter().max_by_key(|(spelling, count)| (spelling.contains(char::is_uppercase), **count));
        usual.map_or(&self.key, |(spelling, _)| spelling)
    }

    /// What it most seems to be, and how many signs say so.
    pub fn kind(&self) -> (EntityType, f32) {
        let by_noun = NOUNS.iter().zip(self.signs).map(|((kind, _), signs)| (*kind, signs));
        by_noun
            .rev()
            .max_by(|(_, a), (_, b)| a.total_cmp(b))
            .filter(|(_, signs)| *signs > 0.0)
            .unwrap_or((EntityType::Concept, 0.0))
    }
}
