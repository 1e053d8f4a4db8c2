//! Stores what a run or an answer has found, and writes the report.

use anyhow::Result;

use super::checks::is_overflow;
use super::plan::Plan;
use super::reflect::JudgedBatch;
use super::{report, tidy};
use crate::app::App;
use crate::base::SuggestionId;
use crate::config::Job;
use crate::history::Writer;
use crate::llm::Usage;
use crate::review::{Phrase, ReportFolder, Suggestions, report_path, reports, shortlist};
use crate::workspace::layout::PREVIEW_FILE;

/// Returns how many of its findings are open.
pub fn store_portion(app: &App, portion: &JudgedBatch) -> Result<usize> {
    let _writer = app.writer()?;
    let store = app.store()?;
    let mut suggestions = app.current_suggestions()?;
    let open = portion.enter(&mut suggestions);
    store.atomically(|| {
        suggestions.save(store)?;
        portion.advance.save(store)?;
        portion.question.iter().try_for_each(|question| store.add_question(question))?;
        store.save_relations(&portion.relations)
    })?;
    Ok(open)
}

/// Brings the suggestions up to date with the files, and picks those for today's report.
pub fn choose_for_report(app: &App, job: Job, suggestions: &mut Suggestions) -> Result<()> {
    suggestions.advance(app.history()?);
    if job != Job::Tidy {
        shortlist::take_turns(suggestions, job, app.config.review.max_items.into());
        return Ok(());
    }
    // Tidy's are few, and only together do they make the file fit.
    shortlist::take_turns(suggestions, job, usize::MAX);
    if !suggestions.open_of(job).is_empty() {
        let overtaken = suggestions.all().filter(|item| item.is_open() && is_overflow(item));
        for id in overtaken.map(|item| item.id.clone()).collect::<Vec<SuggestionId>>() {
            suggestions.make_obsolete(&id, Phrase::new("tidy-took-over", &[]));
        }
    }
    Ok(())
}

pub fn store_and_report(
    app: &App,
    writer: &Writer,
    job: Job,
    plan: &Plan,
    suggestions: &Suggestions,
    usage: Usage,
) -> Result<()> {
    let store = app.store()?;
    store.atomically(|| {
        store.set_report_language(plan.language)?;
        suggestions.save(store)?;
        plan.questions.iter().try_for_each(|question| store.add_question(question))?;
        plan.opinions.iter().try_for_each(|opinions| store.save_opinions(opinions))?;
        plan.task_ties.iter().try_for_each(|ties| store.save_task_ties(ties))
    })?;
    let text = report::text_of(app, job, plan, suggestions, usage)?;
    // Somebody may have ticked a box in today's report while the job ran.
    app.apply_ticks(writer)?;
    ReportFolder::of(writer).write(writer, report_path(app.clock.today(), job).name(), &text)?;
    if let Some(overviews) = &plan.overviews {
        let folder = ReportFolder::of(writer);
        if !suggestions.open_of(job).is_empty() {
            folder.write(writer, PREVIEW_FILE, &tidy::preview_text(overviews, plan.language))?;
        } else if folder.read(PREVIEW_FILE).is_some() {
            folder.remove(writer, PREVIEW_FILE)?;
        }
    }
    reports::prune(writer, suggestions, job)?;
    reports::rewrite_all(writer, &app.stored_suggestions()?, &app.renderer()?)
}
