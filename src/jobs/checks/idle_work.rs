//! Work that a core file calls open, and that nothing has mentioned for a month. The owner is asked once, about all of it.

use std::collections::HashSet;

use crate::base::{EntryKey, explain};
use crate::config::{Job, Role};
use crate::jobs::reflect::Input;
use crate::knowledge::tasks::{Task, TaskOrigin};
use crate::review::{Destination, EntryRef, Evidence, Phrase, Step, Suggestion, SuggestionKind};
use crate::store::{Status, Store};
use crate::text::{dates, names_a_coming_time};
use crate::workspace::{Document, Fragment};

const IDLE_DAYS: i64 = 30;
const KEY: &str = "idle work";

pub fn find(input: &Input) -> Vec<Suggestion> {
    let Input { app, snapshot, earlier, .. } = input;
    let core = || snapshot.long_term.iter().filter(|file| app.workspace.role_of(file) == Role::Core);
    let has_marked_work = core().any(|file| file.prose().any(|entry| file.work_in(entry).is_some()));
    if !has_marked_work && app.store().and_then(Store::read_tasks).is_ok_and(|tasks| tasks.is_empty()) {
        return Vec::new();
    }
    let Ok(ledger) = app.task_ledger().inspect_err(|error| app.warnings.add(explain(error))) else { return Vec::new() };
    let is_over =
        |item: &&Suggestion| item.status == Status::Rejected || item.lapsed.is_some() || item.acceptance.is_some();
    let answered = earlier.all().filter(|item| item.key.starts_with(KEY)).filter(is_over);
    let asked: HashSet<EntryKey> =
        answered.flat_map(|item| &item.steps).filter_map(Step::removed).map(EntryRef::key).collect();
    let mut idle: Vec<(&Document, &Fragment)> = Vec::new();
    for file in core() {
        for task in ledger.tasks.iter().filter(|task| !task.pinned && task.origin != TaskOrigin::Dream) {
            let own_lines = [&task.citation].into_iter().chain(&task.copies).filter(|cited| cited.path == file.path);
            let entries = own_lines.filter_map(|cited| file.fragment_at(cited.line - 1));
            let may_go = |entry: &&Fragment| {
                !asked.contains(&entry.key()) && entry.is_prose() && file.can_do_without(&entry.extent)
            };
            idle.extend(entries.filter(may_go).filter(|entry| is_idle(entry, task, input)).map(|entry| (file, entry)));
        }
    }
    idle.sort_by_key(|(file, entry)| (&file.path, entry.lines.start));
    idle.dedup_by(|(file, inner), (other, outer)| file.path == other.path && inner.lines.start < outer.extent.end);
    Vec::from_iter(suggestion_for(&idle))
}

fn is_idle(entry: &Fragment, task: &Task, Input { snapshot, .. }: &Input) -> bool {
    let today = snapshot.clock.today();
    let last_mention = snapshot.sightings.first_seen(entry).max(task.last_seen);
    last_mention.is_some_and(|day| dates::days(day, today) > IDLE_DAYS)
        && !names_a_coming_time(&entry.plain, entry.date, today)
}

fn suggestion_for(idle: &[(&Document, &Fragment)]) -> Option<Suggestion> {
    let ((_, first), others) = idle.split_first()?;
    let steps = idle.iter().map(|(file, entry)| Step::remove(file, entry, Destination::Expired)).collect();
    let reason = Phrase::new("why-idle", &[&IDLE_DAYS, &idle.len()]);
    Some(Suggestion {
        key: format!("{KEY} {}", first.key()),
        evidence: others.iter().map(|(_, entry)| Evidence::of(entry)).collect(),
        ..Suggestion::standing(Job::Reflect, SuggestionKind::Stale, first, reason, steps)
    })
}
