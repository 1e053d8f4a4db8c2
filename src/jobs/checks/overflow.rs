//! A MEMORY.md that has outgrown what the agent loads.

use crate::config::Job;
use crate::jobs::reflect::Input;
use crate::jobs::tidy::{MAX_TIDIED_BYTES, Tidier};
use crate::review::{EntryRef, Phrase, Step, Suggestion, SuggestionKind};
use crate::workspace::Document;

const KEY: &str = "too long";

pub fn find(Input { app, snapshot, earlier, language }: &Input) -> Vec<Suggestion> {
    let Some(core) = snapshot.core() else { return Vec::new() };
    let tidier =
        Tidier { earlier: earlier.all().collect(), ..Tidier::new(app, &core.path, &snapshot.listing, *language) };
    Vec::from_iter(overflow_of(core, &tidier))
}

/// Points to tidy, and offers all that it would do as one suggestion. There is none while tidy's own are open.
fn overflow_of(core: &Document, tidier: &Tidier) -> Option<Suggestion> {
    let unseen = core.unseen_lines(tidier.limit);
    if unseen == 0
        || core.text.len() > MAX_TIDIED_BYTES
        || tidier.earlier.iter().any(|item| item.job == Job::Tidy && item.is_open())
    {
        return None;
    }
    let tidied = tidier.tidy(core);
    let steps: Vec<Step> = tidied.findings.into_iter().flat_map(|finding| finding.steps).collect();
    let reason = Phrase::new("why-not-loaded", &[&unseen, &core.line_count()]);
    let target = Some(EntryRef::of(core.fragments.first().filter(|_| !steps.is_empty())?));
    let suggestion = Suggestion::new(Job::Reflect, SuggestionKind::Upkeep, KEY, reason, steps);
    Some(Suggestion { target, is_standing: true, score: 0.9, ..suggestion })
}

pub fn is_overflow(item: &Suggestion) -> bool {
    item.job == Job::Reflect && item.kind == SuggestionKind::Upkeep && item.key == KEY
}
