//! What a part of the lines gave. Each is stored at once, so that a run which is cut short loses none of them.

use std::collections::HashSet;

use super::progress::Advance;
use super::verdict::{NotedRelation, Unchallenged, Verdicts};
use crate::base::{FragmentId, SuggestionId, WordingKey};
use crate::config::Job;
use crate::review::{Evidence, Risk, Suggestion, SuggestionKind, Suggestions};
use crate::secrets::Masked;
use crate::store::{Relations, WaitingQuestion};

pub struct JudgedBatch {
    pub findings: Vec<Suggestion>,
    /// Open findings of the rules, each with what the rules make of its lines now. One with nothing is withdrawn.
    rechecked: Vec<(SuggestionId, Vec<Suggestion>)>,
    /// The open findings that a strong model takes back.
    withdrawn: Vec<SuggestionId>,
    /// The findings of the rules whose lines a strong model has read.
    reread: Vec<SuggestionId>,
    pub advance: Advance,
    pub relations: Relations,
    pub question: Option<WaitingQuestion>,
}

impl JudgedBatch {
    /// Judges some open findings of the rules again. `certain` is all that the rules find now.
    pub fn of_recheck(open: &[&Suggestion], certain: &[Suggestion], advance: Advance) -> Self {
        let found_again = |item: &Suggestion| {
            let is_the_same = |found: &&Suggestion| match (&item.target, &found.target) {
                (Some(old), Some(new)) => item.key == found.key && old.heading == new.heading,
                (None, None) => item.evidence.first().is_some_and(|seen| found.cites(seen)),
                _ => false,
            };
            (item.id.clone(), certain.iter().filter(is_the_same).cloned().collect())
        };
        Self {
            findings: Vec::new(),
            rechecked: open.iter().copied().map(found_again).collect(),
            withdrawn: Vec::new(),
            reread: Vec::new(),
            advance,
            relations: Relations::new(),
            question: None,
        }
    }

    pub fn of_verdicts(findings: Vec<Suggestion>, verdicts: Verdicts, earlier: &Suggestions, advance: Advance) -> Self {
        Self {
            findings,
            rechecked: Vec::new(),
            withdrawn: verdicts.withdrawn,
            reread: verdicts.reading.map(|reading| reread_in(&reading, earlier)).unwrap_or_default(),
            advance,
            relations: by_line(verdicts.relations),
            question: verdicts.question,
        }
    }

    /// Returns how many of its findings are open afterwards.
    pub fn enter(&self, suggestions: &mut Suggestions) -> usize {
        for (id, findings) in &self.rechecked {
            suggestions.renew(id, findings);
        }
        for id in &self.withdrawn {
            suggestions.take_back(id);
        }
        let open: HashSet<SuggestionId> =
            self.findings.iter().filter_map(|finding| suggestions.add(finding.clone())).collect();
        // After the findings, as those that the model has confirmed are its own by now.
        for id in &self.reread {
            suggestions.overrule(id);
        }
        open.len()
    }
}

/// A high risk is left out. Only a person answers it, and a note may have talked the model round.
fn reread_in(reading: &Unchallenged, suggestions: &Suggestions) -> Vec<SuggestionId> {
    let entries: HashSet<FragmentId> = reading.entries.iter().map(|entry| entry.id).collect();
    let evidence: HashSet<(&str, Masked)> =
        reading.evidence.iter().map(|line| (&*line.path, line.citation().text)).collect();
    let was_read = |seen: &Evidence| evidence.contains(&(&*seen.citation.path, seen.citation.text.clone()));
    let is_reread = |item: &&Suggestion| {
        matches!(item.kind, SuggestionKind::Contradiction | SuggestionKind::Promotion)
            && item.is_open()
            && item.job == Job::Reflect
            && item.risk != Risk::High
            && item.target.as_ref().is_none_or(|target| entries.contains(&target.id))
            && item.evidence.iter().all(was_read)
    };
    suggestions.all().filter(is_reread).map(|item| item.id.clone()).collect()
}

fn by_line(noted: Vec<NotedRelation>) -> Relations {
    let mut relations = Relations::new();
    for NotedRelation { note, relation } in noted {
        relations.entry(WordingKey::of([&*note.citation().text])).or_default().push(relation);
    }
    relations
}
