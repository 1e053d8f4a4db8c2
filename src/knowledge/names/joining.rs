//! Joins the longer and the shorter forms of one name.

use std::cmp::Reverse;

use super::tally::Tally;
use crate::text::is_han;
use crate::text::terms::find_word;

/// A name with its other forms.
pub struct Forms {
    pub tally: Tally,
    pub aliases: Vec<String>,
}

impl Forms {
    fn of(tally: Tally) -> Self {
        Self { tally, aliases: Vec::new() }
    }

    fn take_in(&mut self, other: Self, is_an_alias: bool) {
        self.aliases.extend(is_an_alias.then(|| other.tally.spelling().to_owned()));
        self.aliases.extend(other.aliases);
        self.tally.absorb(&other.tally);
    }
}

pub fn joined(tallies: Vec<Tally>) -> Vec<Forms> {
    without_extensions(without_parts(tallies))
}

fn is_part_of(short: &Tally, long: &Tally) -> bool {
    short.key.len() < long.key.len() && find_word(&long.key, &short.key).is_some()
}

/// A part that stands within a longer name at least half of the time belongs to it. Its start is short for it.
fn without_parts(mut tallies: Vec<Tally>) -> Vec<Forms> {
    tallies.sort_by_key(|tally| Reverse(tally.key.len()));
    let mut names: Vec<Forms> = Vec::new();
    for part in tallies {
        let holds_it =
            |long: &&mut Forms| is_part_of(&part, &long.tally) && 2 * long.tally.texts.len() >= part.texts.len();
        match names.iter_mut().filter(holds_it).max_by_key(|long| long.tally.texts.len()) {
            Some(long) => {
                let is_used_alone = part.texts.len() > long.tally.texts.len();
                long.take_in(Forms::of(part.clone()), is_used_alone && long.tally.key.starts_with(&part.key));
            }
            None => names.push(Forms::of(part)),
        }
    }
    names
}

/// Any other longer form is a name with a word beside it, unless in Chinese that word comes first and tells which one is
/// meant. All that a profile calls its person is one name.
fn without_extensions(mut all: Vec<Forms>) -> Vec<Forms> {
    all.sort_by_key(|forms| Reverse(forms.tally.texts.len()));
    let mut names: Vec<Forms> = Vec::new();
    for next in all {
        let key = &next.tally.key;
        let is_one_person =
            |known: &&mut Forms| known.tally.profile.is_some() && known.tally.profile == next.tally.profile;
        let extends = |known: &Forms| {
            is_part_of(&known.tally, &next.tally) && (!key.contains(is_han) || key.starts_with(&known.tally.key))
        };
        if let Some(person) = names.iter_mut().find(is_one_person) {
            person.take_in(next, true);
        } else if !names.iter().any(extends) {
            names.push(next);
        }
    }
    names
}
