//! One question to a strong model: some notes, and the entries that are nearest to them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::memory::Memory;
use crate::ask::{Material, estimate_tokens, position, positions};
use crate::claims::Statement;
use crate::layout::Role;
use crate::markdown;
use crate::secrets::{self, Masked};
use crate::workspace::tags::Priority;

const ENTRIES_PER_NOTE: usize = 4;
const MAX_LINE_CHARS: usize = 500;

pub struct Batch<'m, 's> {
    pub memory: &'m Memory<'s>,
    pub notes: Vec<&'s Statement<'s>>,
    /// Positions in `memory.entries`.
    entries: BTreeSet<usize>,
    /// How many statements it deals with, headings included.
    pub covered: usize,
    tokens: usize,
}

impl<'m, 's> Batch<'m, 's> {
    /// As many of the notes as fit a budget of tokens, and at least one.
    pub fn first_of(memory: &'m Memory<'s>, notes: &[&'s Statement<'s>], budget: usize) -> Self {
        let mut batch = Self { memory, notes: Vec::new(), entries: BTreeSet::new(), covered: 0, tokens: 0 };
        for note in notes {
            if note.fragment.is_prose() {
                let mut near = memory.nearest(note, ENTRIES_PER_NOTE);
                near.retain(|entry| !batch.entries.contains(entry));
                let added = tokens_of(note) + near.iter().map(|entry| tokens_of(memory.entries[*entry])).sum::<usize>();
                if batch.tokens + added > budget && !batch.notes.is_empty() {
                    break;
                }
                batch.tokens += added;
                batch.notes.push(note);
                batch.entries.extend(near);
            }
            batch.covered += 1;
        }
        batch.fill_up(budget);
        batch
    }

    /// Words miss a paraphrase or another language, so the room that is left goes to further entries, rules first.
    fn fill_up(&mut self, budget: usize) {
        let mut rest: Vec<_> = self.memory.entries.iter().enumerate().filter(|(_, entry)| !entry.is_record).collect();
        rest.sort_by_key(|(_, entry)| (entry.role != Role::Core, entry.fragment.priority != Some(Priority::P0)));
        for (at, entry) in rest {
            if self.tokens < budget && self.entries.insert(at) {
                self.tokens += tokens_of(entry);
            }
        }
    }

    pub fn material(&self) -> Material {
        let memory = grouped('m', self.entries.iter().map(|at| (*at, self.memory.entries[*at])));
        Material::named([("memory", memory), ("notes", grouped('n', self.notes.iter().copied().enumerate()))])
    }

    /// The entry that an id in the answer stands for, if it was sent.
    pub fn cited_entry(&self, id: &Value) -> Option<&'s Statement<'s>> {
        position(id, 'm').filter(|at| self.entries.contains(at)).map(|at| self.memory.entries[at])
    }

    pub fn cited_notes(&self, ids: &Value) -> Option<Vec<&'s Statement<'s>>> {
        Some(positions(ids, 'n', self.notes.len())?.into_iter().map(|at| self.notes[at]).collect())
    }
}

/// All that the model was told about some lines, to check its words against.
pub fn sources_of<'s>(cited: impl IntoIterator<Item = &'s Statement<'s>>) -> Vec<String> {
    cited.into_iter().map(|line| format!("{} {}", place_of(line), as_sent(line))).collect()
}

/// A row goes with the names of its columns.
fn as_sent(line: &Statement) -> Masked {
    let mut text = line.fragment.citation().text.reduced(markdown::plain);
    if let Some(columns) = &line.fragment.columns {
        text = Masked::join(&[secrets::mask(&format!("({})", columns.join(" | "))), text], " ");
    }
    text.shortened(MAX_LINE_CHARS)
}

fn place_of(line: &Statement) -> Masked {
    let parts = [secrets::mask(line.fragment.path.stem()), line.fragment.context()];
    Masked::join(&parts, " ").reduced(|place| place.trim().to_owned())
}

fn tokens_of(line: &Statement) -> usize {
    estimate_tokens(&as_sent(line)) + 4
}

/// Lines by id, grouped under where they stand.
fn grouped<'s>(prefix: char, lines: impl Iterator<Item = (usize, &'s Statement<'s>)>) -> Material {
    let mut groups: BTreeMap<Masked, Vec<(usize, Masked)>> = BTreeMap::new();
    for (at, line) in lines {
        groups.entry(place_of(line)).or_default().push((at, as_sent(line)));
    }
    Material::Group(groups.into_iter().map(|(place, lines)| (place, Material::numbered(prefix, lines))).collect())
}
