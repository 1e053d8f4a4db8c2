//! Stores what a run or an answer has found, and writes the report.

use anyhow::Result;

use super::report;
use crate::ask::Usage;
use crate::config::Job;
use crate::history::Writer;
use crate::jobs::Plan;
use crate::jobs::reflect::Portion;
use crate::review::{ReportFolder, Suggestions, morning, report_path, reports};
use crate::site::Site;

/// Returns how many of its findings are open.
pub fn store_portion(site: &Site, portion: &Portion) -> Result<usize> {
    let _writer = site.writer()?;
    let store = site.store()?;
    let mut suggestions = site.current_suggestions()?;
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
pub fn choose_for_report(site: &Site, job: Job, suggestions: &mut Suggestions) {
    suggestions.advance(&site.workspace);
    morning::take_turns(suggestions, job, site.config.review.max_items.into());
}

pub fn store_and_report(
    site: &Site,
    writer: &Writer,
    job: Job,
    plan: &Plan,
    suggestions: &Suggestions,
    usage: Usage,
) -> Result<()> {
    let store = site.store()?;
    store.atomically(|| {
        store.set_report_language(plan.language)?;
        suggestions.save(store)?;
        plan.question.iter().try_for_each(|question| store.add_question(question))?;
        plan.task_ties.iter().try_for_each(|ties| store.save_task_ties(ties))
    })?;
    let text = report::text_of(site, job, plan, suggestions, usage)?;
    // Somebody may have ticked a box in today's report while the job ran.
    site.apply_ticks(writer)?;
    ReportFolder::of(writer).write(writer, report_path(site.clock.today(), job).name(), &text)?;
    reports::prune(writer, suggestions, job)?;
    reports::rewrite_all(writer, &site.stored_suggestions()?, &site.renderer()?)
}
