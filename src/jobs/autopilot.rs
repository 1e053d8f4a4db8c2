//! The end of a job's run, where the autopilot accepts what it may. The agent's answers are a late part of the run.

use anyhow::Result;

use super::reflect;
use crate::app::App;
use crate::base::explain;
use crate::config::Job;
use crate::history::{Channel, Record, Writer};
use crate::knowledge::entities::write_pages;
use crate::llm::QuestionKind;
use crate::review::edits::Draft;
use crate::review::{Awaiting, Selection, Settler, Step, Suggestions, select};
use crate::secrets;
use crate::store::{StoredQuestion, Trouble};

/// What goes wrong is a warning, and news for the digest. The suggestions then wait for the next run.
pub fn run_autopilot(app: &App, writer: &Writer, job: Job, suggestions: &mut Suggestions) -> Result<Option<Record>> {
    let store = app.store()?;
    if !app.config.review.autopilot {
        return Ok(None);
    }
    store.atomically(|| suggestions.save(store))?;
    if job == Job::Reflect
        && let Err(error) = app.with_index(|index| write_pages(writer, index, app.report_language()?))
    {
        app.warnings.add(format!("the pages' files were not brought up to date: {}", explain(&error)));
    }
    let (record, trouble) = accept_what_is_due(app, writer, job)
        .unwrap_or_else(|error| (None, Some(secrets::mask(&explain(&error)).to_string())));
    app.warnings.extend(trouble.iter().map(|trouble| format!("the autopilot held back: {trouble}")));
    *suggestions = app.current_suggestions()?;
    // A run that has tried nothing does not show that a trouble is over.
    if trouble.is_some()
        || record.is_some()
        || !suggestions.all().any(|item| item.is_open() && item.awaits == Awaiting::Autopilot)
    {
        store.set_trouble(Trouble::Autopilot, trouble.as_deref())?;
    }
    Ok(record)
}

/// With what keeps it from accepting the rest, if waiting does not mend that.
fn accept_what_is_due(app: &App, writer: &Writer, job: Job) -> Result<(Option<Record>, Option<String>)> {
    // The owner may have answered one while the job ran.
    app.apply_ticks(writer)?;
    let is_on_notes = |question: &StoredQuestion| question.kind == reflect::AskedLines::NAME;
    let has_read_the_notes = job == Job::Reflect && !app.waiting_questions()?.iter().any(is_on_notes);
    let Selection { taken, at_the_cap, full } =
        select(writer.history, &app.current_suggestions()?, has_read_the_notes)?;
    for path in at_the_cap {
        app.warnings.add(format!("the autopilot changes no more of {path} in one day, so the rest waits for tomorrow"));
    }
    let no_room = full
        .iter()
        .min()
        .map(|path| format!("{path} has no room for new entries. `memsleep --run-once tidy` makes some."));
    if taken.is_empty() {
        return Ok((None, no_room));
    }
    let steps: Vec<Step> = taken.iter().flat_map(|item| item.steps.clone()).collect();
    let revisions = Draft::preview(&app.workspace, &steps);
    let record = Settler { channel: Channel::Autopilot, ..app.settler(writer) }.accept_all(&taken)?;
    let store = app.store()?;
    store.atomically(|| revisions.iter().try_for_each(|revision| reflect::mark_as_settled(revision, store)))?;
    Ok((Some(record), no_room))
}
