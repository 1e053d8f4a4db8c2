//! reflect's part that needs no model: it runs the checks.

use std::cell::LazyCell;
use std::collections::HashSet;

use anyhow::Result;
use jiff::civil::Date;

use super::input::Input;
use super::progress::{Judge, Progress};
use super::snapshot::Snapshot;
use crate::app::App;
use crate::base::{EntryKey, Fingerprint, FragmentId, SuggestionId};
use crate::config::{Answerer, Job};
use crate::jobs::checks::{self, notes};
use crate::jobs::plan::{Findings, Plan};
use crate::review::edits::masked_line;
use crate::review::{Phrase, Suggestion, Suggestions};

pub fn find(app: &App, since: Option<Date>) -> Result<Findings> {
    let listing = app.workspace.list();
    let judge = Judge { fingerprint: Fingerprint::of([notes::EDITION]), is_a_model: false };
    let progress = Progress::load(app, judge, &listing, since)?;
    let mut input = Input::gather(app, listing, progress.first_day())?;
    tell_of_secrets(app, &input.snapshot)?;

    let renewals = Renewals::of(&input);
    renewals.apply(&mut input.earlier);
    app.transaction(|_| app.change_suggestions(|suggestions| renewals.apply(suggestions)))?;
    // A configured model has just read the new lines, and gives the summary.
    let summary = if app.config.answerer() == Some(Answerer::Llm) {
        Phrase::default()
    } else {
        check_new_lines(&input, &progress)?
    };

    let unread_lines = app.config.answerer().is_none().then(|| input.snapshot.unread_by_a_model(&progress));
    let suggestions = checks::standing_findings(&input);
    Ok(Findings { language: input.language, summary, suggestions, plan: Plan::Reflect { unread_lines } })
}

/// Holds the open suggestions to what is certain, and judges no new line.
pub fn recheck(app: &App, suggestions: &mut Suggestions) -> Result<()> {
    let input = Input::gather(app, app.workspace.list(), app.clock.today())?;
    Renewals::of(&input).apply(suggestions);
    suggestions.add_all(Job::Reflect, checks::standing_findings(&input));
    Ok(())
}

/// Stores what is certain of them, and says what was read.
fn check_new_lines(input: &Input, progress: &Progress) -> Result<Phrase> {
    input.with_new_lines(progress, |memory, lines| {
        let new: HashSet<FragmentId> = lines.all().map(|line| line.fragment.id).collect();
        let mut found = Vec::new();
        if !new.is_empty() {
            let mut verdicts = notes::verdicts_on(memory);
            verdicts.conflicts.retain(|conflict| new.contains(&conflict.evidence.fragment.id));
            verdicts.promotions.retain(|promotion| promotion.notes.iter().any(|note| new.contains(&note.id)));
            found = input.suggestions_of(&verdicts);
        }
        input.app.transaction(|store| {
            if !found.is_empty() {
                input.app.change_suggestions(|suggestions| suggestions.add_each(found))?;
            }
            progress.mark(&lines, store)?;
            if lines.notes.is_empty() { Ok(()) } else { progress.catch_up(store) }
        })?;
        Ok(input.summary(&lines.notes, memory))
    })
}

/// Each open finding of the checks, with what they make of its lines after all that has been written since.
struct Renewals(Vec<(SuggestionId, Vec<Suggestion>)>);

impl Renewals {
    fn of(input: &Input) -> Self {
        // A file that cannot be read tonight takes nothing back.
        let can_be_judged = |item: &&Suggestion| {
            let cited = item.evidence.iter().map(|seen| &seen.citation.path);
            let mut paths = cited.chain(item.target.iter().map(|target| &target.path));
            item.is_open() && item.is_by_the_rules() && paths.all(|path| input.snapshot.has_read(path))
        };
        let certain =
            LazyCell::new(|| input.with_memory(|_| false, |memory| input.suggestions_of(&notes::verdicts_on(memory))));
        let found_again = |item: &Suggestion| {
            let is_the_same = |found: &&Suggestion| match (&item.target, &found.target) {
                (Some(old), Some(new)) => item.key == found.key && old.heading == new.heading,
                (None, None) => item.evidence.first().is_some_and(|seen| found.cites(seen)),
                _ => false,
            };
            (item.id.clone(), certain.iter().filter(is_the_same).cloned().collect())
        };
        Self(input.earlier.all().filter(can_be_judged).map(found_again).collect())
    }

    fn apply(&self, suggestions: &mut Suggestions) {
        self.0.iter().for_each(|(id, findings)| suggestions.renew(id, findings));
    }
}

/// Once for each line. `doctor` and `check` go on naming them.
fn tell_of_secrets(app: &App, snapshot: &Snapshot) -> Result<()> {
    let all = snapshot.long_term.iter().chain(&snapshot.instructions);
    for document in all.filter(|document| app.workspace.role_of(document).is_always_loaded()) {
        let key_of = |line: usize| EntryKey::of_entry(&document.path, &masked_line(document, line - 1));
        let lines: Vec<EntryKey> = document.lines_with_secrets().map(key_of).collect();
        if app.is_preview || app.store()?.note_told_secrets(&lines)? {
            app.warnings.extend(
                document.secrets_warning(true).map(|exposure| format!("{exposure}; `memsleep purge` removes it")),
            );
        }
    }
    Ok(())
}
