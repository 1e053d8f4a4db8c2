//! The lines of one question, by the ids that the model knows them under.

use std::collections::{BTreeMap, HashSet};

use super::earlier_findings::{open_findings, rejected_promotions};
use super::sheet::Sheet;
use crate::base::{FragmentId, SuggestionId};
use crate::config::Role;
use crate::jobs::reflect::memory::Memory;
use crate::jobs::reflect::snapshot::Snapshot;
use crate::jobs::reflect::statement::{Lines, Statement};
use crate::llm::{Id, Material, id_at, position_in};
use crate::review::Suggestions;
use crate::secrets;
use crate::workspace::{Document, ROOMY};

/// From this share of its limit on, MEMORY.md takes only what cannot go on a page.
const FULL: f32 = ROOMY - 0.05;

/// Lines by the positions that their ids stand for.
pub type Numbered<'s> = BTreeMap<usize, &'s Statement<'s>>;

#[derive(Clone, Default)]
pub struct Batch<'s> {
    /// By their positions in memory.
    pub entries: Numbered<'s>,
    pub notes: Numbered<'s>,
    /// Those over the entries and the notes, and the open findings that it shows. It has both once it is set out.
    pub headings: Numbered<'s>,
    pub open: Vec<SuggestionId>,
    /// What counts as judged once it is answered.
    pub judged: Lines<'s>,
}

impl<'s> Batch<'s> {
    pub fn new(entries: Numbered<'s>, judged: Lines<'s>) -> Self {
        let notes = judged.notes.iter().copied().filter(|note| note.fragment.is_prose()).enumerate().collect();
        Self { entries, notes, judged, ..Self::default() }
    }
    /// Headings alone, or one entry alone, leave nothing to judge.
    pub fn is_worth_asking(&self) -> bool {
        !self.notes.is_empty() || (self.entries.len() > 1 && !self.judged.entries.is_empty())
    }

    /// Memory comes first, and its core files before all else, so that a provider can cache them between questions.
    pub fn set_out(
        &mut self,
        memory: &Memory<'s>,
        snapshot: &Snapshot,
        earlier: &Suggestions,
        reading: impl IntoIterator<Item = (&'static str, Material)>,
    ) -> Material {
        let (entries, notes) = self.set_out_lines(memory, snapshot);
        let open = open_findings(earlier)
            .into_iter()
            .map(|(id, text)| (position_in(&mut self.open, id), text))
            .collect::<Vec<_>>();
        let is_sent = |(at, entry): (usize, &&Statement)| entry.role != Role::Core || self.entries.contains_key(&at);
        let is_full = |core: &Document| {
            let limit = snapshot.workspace.load_limit(&core.path);
            core.counted_size(limit).share_of(limit) >= FULL
        };
        let long_term = [
            ("memory", entries),
            ("memory_is_whole", Material::Flag(memory.entries.iter().enumerate().all(is_sent))),
            ("memory_is_full", Material::Flag(snapshot.core().is_some_and(is_full))),
        ];
        let tonight = [
            ("notes", notes),
            ("compare", self.to_compare()),
            ("offered", Material::List(rejected_promotions(earlier))),
            ("open", Material::numbered('o', open)),
            ("today", Material::day(snapshot.clock.today())),
        ];
        Material::named(long_term.into_iter().chain(reading).chain(tonight))
    }

    /// The entries, and the notes.
    pub fn set_out_lines(&mut self, memory: &Memory<'s>, snapshot: &Snapshot) -> (Material, Material) {
        let mut sheet = Sheet::new(memory, snapshot);
        let entries = sheet.set_out('m', self.entries.iter().map(|(at, entry)| (*at, *entry)));
        let mut prose_above = 0;
        let notes = self.judged.notes.iter().map(|note| {
            let at = prose_above;
            prose_above += usize::from(note.fragment.is_prose());
            (at, *note)
        });
        let notes = sheet.set_out('n', notes);
        self.headings = sheet.headings.into_iter().enumerate().collect();
        (entries, notes)
    }

    /// The ids of those of its lines that are wanted, in the order in which they are shown.
    pub fn ids_of(&self, wanted: &HashSet<FragmentId>) -> Material {
        let ids = self.lists().into_iter().flat_map(|(prefix, lines)| {
            lines.iter().filter(|(_, line)| wanted.contains(&line.fragment.id)).map(move |(at, _)| id_at(prefix, *at))
        });
        Material::List(ids.collect())
    }

    fn lists(&self) -> [(char, &Numbered<'s>); 3] {
        [('m', &self.entries), ('n', &self.notes), ('h', &self.headings)]
    }

    fn to_compare(&self) -> Material {
        let is_new = |entry: &Statement| self.judged.entries.iter().any(|new| new.fragment.id == entry.fragment.id);
        let mut core = self.entries.values().filter(|entry| entry.role == Role::Core);
        if !self.judged.entries.is_empty() && core.all(|entry| is_new(entry)) {
            return Material::Text(secrets::mask("all"));
        }
        Material::List(self.entries.iter().filter(|(_, entry)| is_new(entry)).map(|(at, _)| id_at('m', *at)).collect())
    }

    /// What it is about, for an error to name.
    pub fn sources(&self) -> String {
        let mut files: Vec<&str> = self.notes.values().map(|note| &*note.fragment.path).collect();
        files.dedup();
        match files.as_slice() {
            [] => "long-term memory".to_owned(),
            [only] => (*only).to_owned(),
            [first, .., last] => format!("{first} to {last}"),
        }
    }

    /// The line that an id in the reply stands for, if it was sent.
    pub fn line(&self, id: &Id) -> Option<&'s Statement<'s>> {
        self.lists().into_iter().find_map(|(prefix, lines)| lines.get(&id.position(prefix)?).copied())
    }

    pub fn entry(&self, id: &Id) -> Option<&'s Statement<'s>> {
        self.line(id).filter(|line| line.role != Role::Note)
    }

    pub fn note(&self, id: &Id) -> Option<&'s Statement<'s>> {
        self.line(id).filter(|line| line.role == Role::Note)
    }
}
