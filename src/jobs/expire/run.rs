//! Gathers what expire decides by, and commits its moves.

use anyhow::Result;

use super::planner::{ExpiryPlan, ExpiryPlanner};
use crate::app::App;
use crate::base::OperationId;
use crate::history::{Operation, Writer};
use crate::jobs::placing::Placer;
use crate::jobs::plan::{Findings, Plan, language_of};
use crate::review::Phrase;
use crate::store::{Archived, Moves, OperationKind};
use crate::text::{count, dates};
use crate::workspace::Listed;
use crate::workspace::layout::Place;

pub fn preview(app: &App) -> Result<Findings> {
    let expiry = plan(app, &OperationId::default())?;
    Ok(as_findings(app, expiry, "would-expire"))
}

pub fn carry_out(app: &App, writer: &Writer) -> Result<Findings> {
    let mut expiry = plan(app, &OperationId::default())?;
    if !expiry.edits.is_empty() {
        writer.commit(|id| {
            expiry = plan(app, id)?;
            let notes = count(expiry.notes_moved(), "note");
            let entries = count(expiry.entries_moved(), "entry");
            let edits = std::mem::take(&mut expiry.edits);
            Ok(Operation::new(OperationKind::Expire, format!("archived {notes} and {entries}"), edits))
        })?;
    }
    Ok(as_findings(app, expiry, "did-expire"))
}

/// The archive names the operation that moved each entry.
fn plan(app: &App, operation: &OperationId) -> Result<ExpiryPlan> {
    let App { workspace, config, warnings, .. } = app;
    let (today, limits) = (app.clock.today(), &config.expire);
    let listing = workspace.list();
    warnings.extend(&listing.warnings);
    // The configuration may say that a dated file is long-term memory.
    let is_old_note = |file: &Listed| {
        matches!(file.place, Place::Daily(day) if dates::days(day, today) > limits.note_days.into())
            && !workspace.role_of_path(&file.path).can_be_contradicted()
    };
    let long_term = workspace.documents(&listing, |file| file.place.is_long_term(), warnings);
    let notes = workspace.documents(&listing, is_old_note, warnings);
    let language = language_of(config, long_term.iter().chain(&notes));
    let core = long_term.iter().find(|document| document.place == Place::Core);

    let (sightings, earlier) = (app.sightings()?, app.stored_suggestions()?);
    let planner = ExpiryPlanner { workspace, limits, today, sightings, earlier, warnings };
    let mut plan = ExpiryPlan { language, ..ExpiryPlan::default() };
    planner.plan_notes(&notes, &long_term, &Placer { workspace, core, today, language }, &mut plan);
    core.iter().try_for_each(|core| planner.plan_entries(core, operation, &mut plan))?;
    Ok(plan)
}

fn as_findings(app: &App, expiry: ExpiryPlan, summary_key: &str) -> Findings {
    let summary = if expiry.is_empty() {
        Phrase::new("did-no-expiry", &[&app.config.expire.note_days])
    } else {
        Phrase::new(summary_key, &[&expiry.notes_moved(), &expiry.entries_moved(), &expiry.notes_held_back])
    };
    Findings { language: expiry.language, summary, suggestions: expiry.findings, plan: Plan::Expire(expiry.moves) }
}

/// A run's moves after those of today's earlier runs, with which it shares a report.
pub fn moves_of_today(app: &App, new: &Moves) -> Result<Moves> {
    let today = app.clock.today();
    let mut all = app.store()?.moves_of(today)?;
    let is_moved_again = |earlier: &Archived| new.archived.iter().any(|again| again.citation == earlier.citation);
    all.archived.retain(|earlier| app.workspace.exists(&earlier.to) && !is_moved_again(earlier));
    all.archived.extend_from_slice(&new.archived);
    all.open_tasks.extend_from_slice(&new.open_tasks);
    all.links.extend_from_slice(&new.links);
    app.store()?.save_moves(today, &all)?;
    Ok(all)
}
