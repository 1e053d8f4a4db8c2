//! Takes one suggestion back out of an operation that accepted several.

use anyhow::Result;

use super::edits::Draft;
use super::settle::{bulk_reason, find_suggestion};
use super::suggestion::Suggestion;
use crate::base::{SuggestionId, refused};
use crate::history::archive::Occasion;
use crate::history::{Edit, History, Record, Reversal};
use crate::store::Status;
use crate::workspace::Document;

/// What takes back `only` one suggestion of an operation, or else all that still stands of it.
pub fn reversal_of(history: History, record: Record, only: Option<&SuggestionId>) -> Result<Reversal> {
    let History { workspace, store, clock, .. } = history;
    let all: Vec<Suggestion> =
        record.detail.accepted.iter().map(|id| find_suggestion(store, id)).collect::<Result<_>>()?;
    let stands = |item: &&Suggestion| {
        item.status == Status::Accepted && item.acceptance.as_ref().is_some_and(|last| last.operation == record.id)
    };
    let standing: Vec<&Suggestion> = all.iter().filter(stands).collect();
    let (leaving, staying): (Vec<&Suggestion>, Vec<&Suggestion>) =
        standing.iter().partition(|item| only.is_none_or(|id| item.id == *id));
    let mut reversal = Reversal::of(store, record.clone())?;
    if standing.is_empty() || leaving.len() == all.len() {
        return Ok(reversal);
    }

    // The history has only the whole operation, so it is made again, with the leaving ones and without.
    let version_before = |edit: &Edit| workspace.decode(&edit.path, edit.before.as_deref());
    let before: Vec<Document> = reversal.edits.iter().map(version_before).collect::<Result<_>>()?;
    let reason = bulk_reason(record.channel).to_owned();
    let occasion = Occasion { date: clock.day_of(record.at), reason, operation: record.id.clone() };
    let replay = |items: &[&Suggestion]| {
        Draft::replay(workspace, &before, items, occasion.clone()).map_err(|_| {
            let hint = format!("Nothing was changed. `memsleep undo {}` takes back all of them.", record.id);
            refused("other suggestions of the same operation build on it", hint)
        })
    };
    let without = replay(&staying)?;
    reversal.edits = replay(&standing)?;
    for edit in &mut reversal.edits {
        if let Some(other) = without.iter().find(|other| other.path == edit.path) {
            edit.before.clone_from(&other.after);
        }
    }
    reversal.record.detail.accepted = leaving.iter().map(|item| item.id.clone()).collect();
    Ok(Reversal { is_whole: staying.is_empty(), ..reversal })
}
