//! Gathers what expire decides by, and commits its moves.

use anyhow::Result;

use super::planner::{ExpiryPlan, ExpiryPlanner};
use crate::app::App;
use crate::base::OperationId;
use crate::history::{Operation, Writer};
use crate::jobs::plan::{Findings, Plan};
use crate::review::Phrase;
use crate::store::{Archived, Moves, OperationKind};
use crate::text::count;

pub fn preview(app: &App) -> Result<Findings> {
    let expiry = planner(app)?.plan(&OperationId::default())?;
    Ok(as_findings(app, expiry, "would-expire"))
}

pub fn carry_out(app: &App, writer: &Writer) -> Result<Findings> {
    let mut expiry = planner(app)?.plan(&OperationId::default())?;
    if !expiry.edits.is_empty() {
        writer.commit(|id| {
            expiry = planner(app)?.plan(id)?;
            let notes = count(expiry.notes_moved(), "note");
            let entries = count(expiry.entries_moved(), "entry");
            let edits = std::mem::take(&mut expiry.edits);
            Ok(Operation::new(OperationKind::Expire, format!("archived {notes} and {entries}"), edits))
        })?;
    }
    Ok(as_findings(app, expiry, "did-expire"))
}

fn planner(app: &App) -> Result<ExpiryPlanner<'_>> {
    Ok(ExpiryPlanner {
        workspace: &app.workspace,
        limits: &app.config.expire,
        today: app.clock.today(),
        sightings: app.sightings()?,
        earlier: app.stored_suggestions()?,
        configured_language: app.config.language,
        warnings: &app.warnings,
    })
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
