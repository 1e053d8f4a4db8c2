//! Chooses what the autopilot accepts in one run.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::cap::is_within_the_cap;
use super::edits::{Draft, Revision};
use super::life_cycle::Suggestions;
use super::suggestion::{AnswerBy, Suggestion, SuggestionKind};
use crate::base::WorkspacePath;
use crate::config::Job;
use crate::history::{Channel, History, Record, standing_changes, texts};
use crate::workspace::Document;

#[derive(Default)]
pub struct Selection {
    pub taken: Vec<Suggestion>,
    /// The files that have had as many changes today as they may.
    pub at_the_cap: HashSet<WorkspacePath>,
    /// The files in which one more entry would push another past what the agent loads.
    pub full: HashSet<WorkspacePath>,
}

/// A model's finding is taken only when that `has_read_the_notes`, since a newer line may take it back.
pub fn select(history: History, suggestions: &Suggestions, has_read_the_notes: bool) -> Result<Selection> {
    let was_reported_earlier = |item: &Suggestion| {
        item.probation.and_then(|probation| probation.reported).is_some_and(|day| day < suggestions.today())
    };
    let due = suggestions
        .open()
        .into_iter()
        .filter(|item| item.answer_by() == AnswerBy::Autopilot && was_reported_earlier(item));
    let mut taken: Vec<Suggestion> = due.filter(|item| has_read_the_notes || !item.is_by_model()).cloned().collect();
    let mut selection = Selection::default();
    if taken.is_empty() {
        return Ok(selection);
    }
    // A line is corrected before tidy moves it, and tidy makes room before anything is added.
    taken.sort_by_key(|item| (item.kind == SuggestionKind::Promotion, item.job == Job::Tidy));
    let mut at_dawn = files_before_todays_runs(history)?;
    Draft::keep_compatible(history.workspace, &mut taken, |item, Revision { old, new }| {
        let limit = history.workspace.load_limit(&old.path);
        if item.job == Job::Tidy {
            true
        } else if item.kind == SuggestionKind::Promotion {
            let fits = new.unseen_lines(limit) == 0 || new.text == old.text;
            selection.full.extend((!fits).then(|| old.path.clone()));
            fits
        } else {
            let fits = is_within_the_cap(at_dawn.entry(old.path.clone()).or_insert_with(|| old.clone()), new);
            selection.at_the_cap.extend((!fits).then(|| old.path.clone()));
            fits
        }
    });
    Ok(Selection { taken, ..selection })
}

/// Each file that it has changed today, as it was before that.
fn files_before_todays_runs(
    History { workspace, store, clock, .. }: History,
) -> Result<HashMap<WorkspacePath, Document>> {
    let is_todays = |record: &&Record| record.channel == Channel::Autopilot && clock.day_of(record.at) == clock.today();
    let mut files = HashMap::new();
    for change in standing_changes(store)?.iter().filter(is_todays).flat_map(|record| &record.changes) {
        let bytes = texts::get_file(store, change.before.as_ref())?;
        files.insert(change.path.clone(), workspace.decode(&change.path, bytes.as_deref())?);
    }
    Ok(files)
}
