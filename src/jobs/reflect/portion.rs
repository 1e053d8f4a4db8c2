//! What a part of the lines gave. Each is stored at once, so that a run which is cut short loses none of them.

use std::collections::HashSet;

use super::findings::Findings;
use super::progress::{Advance, Progress};
use crate::claims::Statement;
use crate::config::Job;
use crate::ids::{FragmentId, SuggestionId, WordingKey};
use crate::judge::{NotedRelation, Reading, Unjudged, Verdicts};
use crate::review::Suggestions;
use crate::secrets::Masked;
use crate::store::{Relations, WaitingQuestion};
use crate::suggestions::{BY_MODEL, Evidence, Phrase, Risk, Suggestion, SuggestionKind};

pub struct Portion {
    pub findings: Vec<Suggestion>,
    /// Open suggestions that these notes have answered, each with the remark to close it with.
    answered: Vec<(SuggestionId, Phrase)>,
    /// The findings of the rules whose lines a strong model has read.
    reread: Vec<SuggestionId>,
    pub advance: Advance,
    pub relations: Relations,
    pub question: Option<WaitingQuestion>,
}

impl Portion {
    /// What the new notes make of the open suggestions, which no judge is shown.
    pub fn of_open_suggestions<'s>(findings: &Findings<'s>, progress: &Progress, notes: &[&'s Statement<'s>]) -> Self {
        Self {
            findings: findings.contradictions(findings.changed_again(notes)),
            answered: findings.answered_by(notes),
            reread: Vec::new(),
            advance: progress.past(Unjudged::NOTHING, false),
            relations: Relations::new(),
            question: None,
        }
    }

    pub fn of_verdicts<'s>(
        findings: &Findings<'s>,
        verdicts: Verdicts<'s>,
        judged: Unjudged,
        advance: Advance,
    ) -> Self {
        let findings = match judged.notes.first() {
            _ if verdicts.reading.is_some() => findings.after(judged.notes.last().copied()),
            Some(first) => findings.since_the_day_of(first),
            None => findings.after(None),
        };
        let mut found = findings.contradictions(verdicts.conflicts);
        let mut promotions = findings.promotions(verdicts.promotions);
        for promotion in &mut promotions {
            promotion.rule = verdicts.reading.is_some().then(|| BY_MODEL.to_owned());
        }
        found.extend(promotions);
        Self {
            findings: found,
            answered: Vec::new(),
            reread: verdicts.reading.map(|reading| reread_in(&reading, findings.earlier)).unwrap_or_default(),
            advance,
            relations: by_line(verdicts.relations),
            question: verdicts.question,
        }
    }

    /// Returns how many of its findings are open afterwards.
    pub fn enter(&self, suggestions: &mut Suggestions) -> usize {
        for (id, remark) in &self.answered {
            suggestions.make_obsolete(id, remark.clone());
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
fn reread_in(reading: &Reading, suggestions: &Suggestions) -> Vec<SuggestionId> {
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
