//! A MEMORY.md that has outgrown what the agent loads.

use crate::config::Job;
use crate::jobs::tidy::Tidier;
use crate::suggestions::{EntryRef, Phrase, Step, Suggestion, SuggestionKind};
use crate::workspace::Document;

const KEY: &str = "too long";

/// Points to tidy, and offers all that it would do as one suggestion. There is none while tidy's own are open.
pub fn find_overflow(core: &Document, tidier: &Tidier) -> Option<Suggestion> {
    let limit = tidier.limit;
    let size = core.size();
    if !size.is_over(limit) || tidier.earlier.iter().any(|item| item.job == Job::Tidy && item.is_open()) {
        return None;
    }
    let tidied = tidier.tidy(core);
    let steps: Vec<Step> = tidied.findings.into_iter().flat_map(|finding| finding.steps).collect();
    let lines_after = tidied.overview.after.lines;
    let reason = match core.unseen_lines(limit) {
        0 => Phrase::new("why-over-budget", &[&size.lines, &limit.max_lines, &lines_after]),
        _ => {
            Phrase::new("why-needs-tidy", &[&size.lines, &size.chars, &limit.max_lines, &limit.max_chars, &lines_after])
        }
    };
    let target = Some(EntryRef::of(core.fragments.first().filter(|_| !steps.is_empty())?));
    let suggestion = Suggestion::new(Job::Reflect, SuggestionKind::Upkeep, KEY, reason, steps);
    Some(Suggestion { target, is_standing: true, score: 0.9, ..suggestion })
}

pub fn is_overflow(item: &Suggestion) -> bool {
    item.job == Job::Reflect && item.kind == SuggestionKind::Upkeep && item.key == KEY
}
