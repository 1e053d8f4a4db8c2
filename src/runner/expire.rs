//! Gathers what expire decides by, and commits its moves.

use anyhow::Result;

use crate::config::Engine;
use crate::history::{Operation, Writer};
use crate::ids::OperationId;
use crate::jobs::Plan;
use crate::jobs::expire::{ExpiryPlan, ExpiryPlanner};
use crate::site::Site;
use crate::store::{Archived, Moves, OperationKind};
use crate::suggestions::Phrase;
use crate::text::count;

pub fn preview(site: &Site) -> Result<Plan> {
    let expiry = planner(site)?.plan(&OperationId::default())?;
    Ok(as_plan(site, expiry, "would-expire"))
}

pub fn carry_out(site: &Site, writer: &Writer) -> Result<Plan> {
    let mut expiry = planner(site)?.plan(&OperationId::default())?;
    if !expiry.edits.is_empty() {
        writer.commit(|id| {
            expiry = planner(site)?.plan(id)?;
            let notes = count(expiry.notes_moved(), "note");
            let entries = count(expiry.entries_moved(), "entry");
            let edits = std::mem::take(&mut expiry.edits);
            Ok(Operation::new(OperationKind::Expire, format!("archived {notes} and {entries}"), edits))
        })?;
    }
    Ok(as_plan(site, expiry, "did-expire"))
}

fn planner(site: &Site) -> Result<ExpiryPlanner<'_>> {
    Ok(ExpiryPlanner {
        workspace: &site.workspace,
        limits: &site.config.expire,
        today: site.clock.today(),
        sightings: site.sightings()?,
        earlier: site.stored_suggestions()?,
        configured_language: site.config.language,
        warnings: &site.warnings,
    })
}

fn as_plan(site: &Site, expiry: ExpiryPlan, summary_key: &str) -> Plan {
    let summary = if expiry.is_empty() {
        Phrase::new("did-no-expiry", &[&site.config.expire.note_days])
    } else {
        Phrase::new(summary_key, &[&expiry.notes_moved(), &expiry.entries_moved(), &expiry.notes_held_back])
    };
    Plan { moves: Some(expiry.moves), ..Plan::new(Engine::Rules, expiry.language, summary, expiry.findings) }
}

/// A run's moves after those of today's earlier runs, with which it shares a report.
pub fn moves_of_today(site: &Site, new: &Moves) -> Result<Moves> {
    let today = site.clock.today();
    let mut all = site.store()?.moves_of(today)?;
    let is_moved_again = |earlier: &Archived| new.archived.iter().any(|again| again.citation == earlier.citation);
    all.archived.retain(|earlier| site.workspace.exists(&earlier.to) && !is_moved_again(earlier));
    all.archived.extend_from_slice(&new.archived);
    all.open_tasks.extend_from_slice(&new.open_tasks);
    all.links.extend_from_slice(&new.links);
    site.store()?.save_moves(today, &all)?;
    Ok(all)
}
