//! The lines of one question, by the ids that the model knows them under.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde_json::Value;

use super::sheet::set_out;
use crate::base::{FragmentId, SuggestionId};
use crate::config::{Llm, Role};
use crate::jobs::reflect::contract::{Briefing, Unjudged};
use crate::jobs::reflect::statement::Statement;
use crate::llm::{Material, Question, id_at, position, prompts};
use crate::secrets;
use crate::store::AskedLines;

pub struct Batch<'l, 's> {
    /// By their positions in memory.
    pub entries: BTreeMap<usize, &'s Statement<'s>>,
    /// Without their headings.
    pub notes: BTreeMap<usize, &'s Statement<'s>>,
    /// The open findings that it shows.
    pub open: Vec<SuggestionId>,
    /// What counts as judged once it is answered.
    pub judged: Unjudged<'l, 's>,
}

impl<'l, 's> Batch<'l, 's> {
    /// The batch of an earlier question, with those of its lines that still stand as they did.
    pub fn recalled(asked: &AskedLines, entries: &[&'s Statement<'s>], judged: Unjudged<'l, 's>) -> Self {
        let lines = entries.iter().chain(judged.notes);
        let by_id: HashMap<FragmentId, &Statement> = lines.map(|line| (line.fragment.id, *line)).collect();
        let found = |ids: &BTreeMap<usize, FragmentId>| {
            ids.iter().filter_map(|(at, id)| Some((*at, *by_id.get(id)?))).collect()
        };
        Self { entries: found(&asked.entries), notes: found(&asked.notes), open: asked.open.clone(), judged }
    }

    pub fn to_recall(&self) -> AskedLines {
        let ids =
            |lines: &BTreeMap<usize, &Statement>| lines.iter().map(|(at, line)| (*at, line.fragment.id)).collect();
        AskedLines {
            entries: ids(&self.entries),
            notes: ids(&self.notes),
            open: self.open.clone(),
            judged: self.judged.entries.iter().chain(self.judged.notes).map(|line| line.fragment.id).collect(),
            first_day: self.judged.notes.first().and_then(|note| note.fragment.date),
        }
    }

    /// Headings alone, or one entry alone, leave nothing to judge.
    pub fn is_worth_asking(&self) -> bool {
        !self.notes.is_empty() || (self.entries.len() > 1 && !self.judged.entries.is_empty())
    }

    /// Memory comes first, and its core files before all else, so that a provider can cache them between questions.
    pub fn question(&self, all_entries: &[&Statement], briefing: &Briefing, config: &Llm) -> Result<Question> {
        let entries = self.entries.iter().map(|(at, entry)| (*at, *entry));
        let mut prose_above = 0;
        let notes = self.judged.notes.iter().map(|note| {
            let at = prose_above;
            prose_above += usize::from(note.fragment.is_prose());
            (at, *note)
        });
        let is_sent = |(at, entry): (usize, &&Statement)| entry.role != Role::Core || self.entries.contains_key(&at);
        let material = Material::named([
            ("memory", set_out('m', entries, &briefing.written)),
            ("memory_is_whole", Material::Flag(all_entries.iter().enumerate().all(is_sent))),
            ("notes", set_out('n', notes, &HashMap::new())),
            ("compare", self.to_compare()),
            ("offered", Material::List(briefing.offered.clone())),
            ("open", Material::numbered('o', briefing.open.iter().map(|(_, shown)| shown.clone()).enumerate())),
            ("today", Material::Text(secrets::mask(&briefing.today.to_string()))),
        ]);
        Question::new(&prompts::REFLECT, &material, self.notes.len() + self.entries.len(), config)
    }

    fn to_compare(&self) -> Material {
        let is_new = |entry: &Statement| self.judged.entries.iter().any(|new| new.fragment.id == entry.fragment.id);
        let mut core = self.entries.values().filter(|entry| entry.role == Role::Core);
        if !self.judged.entries.is_empty() && core.all(|entry| is_new(entry)) {
            return Material::Text(secrets::mask("all"));
        }
        Material::List(self.entries.iter().filter(|(_, entry)| is_new(entry)).map(|(at, _)| id_at('m', *at)).collect())
    }

    /// The entry that an id in the answer stands for, if it was sent.
    pub fn entry(&self, id: &Value) -> Option<&'s Statement<'s>> {
        self.entries.get(&position(id, 'm')?).copied()
    }

    pub fn note(&self, id: &Value) -> Option<&'s Statement<'s>> {
        self.notes.get(&position(id, 'n')?).copied()
    }

    pub fn line(&self, id: &Value) -> Option<&'s Statement<'s>> {
        self.note(id).or_else(|| self.entry(id))
    }
}
