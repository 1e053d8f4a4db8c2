//! Gathers what reflect reads, and puts its parts together.

use anyhow::Result;
use jiff::civil::Date;

use crate::ask::StrongModel;
use crate::jobs::reflect::{
    Judging, Portion, Progress, Snapshot, find_broken_links, find_duplicates, find_overflow, find_stale_entries,
    first_day_of_first_run,
};
use crate::jobs::{Plan, language_of};
use crate::judge::{Judge, ModelJudge, RuleJudge};
use crate::knowledge::entities::Proposer;
use crate::knowledge::tasks::ask_for_ties;
use crate::review::Suggestions;
use crate::site::Site;
use crate::store::TaskTies;
use crate::suggestions::Suggestion;
use crate::text::{Language, dates};
use crate::workspace::Listing;

/// Entity pages are proposed from so many days of notes.
const DAYS_FOR_ENTITIES: i64 = 30;

pub fn plan(
    site: &Site,
    since: Option<Date>,
    mut model: Option<&mut StrongModel>,
    keep: &mut dyn FnMut(Portion) -> Result<()>,
) -> Result<Plan> {
    let mut judge: Box<dyn Judge> = match model.as_deref_mut() {
        Some(model) => Box::new(ModelJudge::new(model, &site.config.llm)?),
        None => Box::new(RuleJudge { engine: site.config.engine() }),
    };
    let engine = judge.engine();
    let today = site.clock.today();
    let listing = site.workspace.list();
    let first_run = first_day_of_first_run(&site.workspace, &listing, today, site.config.reflect.first_days);
    let progress = Progress::load(site.store()?, judge.as_ref(), today, first_run, since)?;
    let snapshot = take_snapshot(site, listing, &progress)?;
    let language =
        site.config.language.unwrap_or_else(|| language_of(snapshot.long_term.iter().chain(&snapshot.notes)));
    let earlier = site.current_suggestions()?;

    let judging = Judging {
        snapshot: &snapshot,
        progress: &progress,
        earlier: &earlier,
        language,
        show_progress: &site.environment.show_progress,
        warnings: &site.warnings,
    };
    let summary = judging.run(judge.as_mut(), keep)?;
    // The judge borrows the model, which the tasks need next.
    drop(judge);
    let findings = standing_findings(site, &snapshot, &earlier, language);
    let task_ties = model.and_then(|model| tie_tasks(site, model));
    Ok(Plan { task_ties, ..Plan::new(engine, language, summary, findings) })
}

/// With the notes that are to be judged, and those that can still confirm an entry.
fn take_snapshot<'a>(site: &'a Site, listing: Listing, progress: &Progress) -> Result<Snapshot<'a>> {
    let mut snapshot =
        Snapshot::without_notes(&site.workspace, &site.clock, listing, site.sightings()?, &site.warnings);
    let confirming_from = dates::plus(site.clock.today(), -i64::from(site.config.reflect.stale_days));
    snapshot.read_notes(progress.first_day().min(confirming_from), site.config.expire.note_days, &site.warnings);
    Ok(snapshot)
}

/// What follows from the files as they are, and needs no judge.
fn standing_findings(site: &Site, snapshot: &Snapshot, earlier: &Suggestions, language: Language) -> Vec<Suggestion> {
    let mut found = find_stale_entries(snapshot, site.config.reflect.stale_days);
    found.extend(find_duplicates(snapshot));
    found.extend(find_broken_links(snapshot));
    found.extend(find_overflow(snapshot, site.config.load_limit(), language));
    let proposer = Proposer {
        workspace: &site.workspace,
        earlier,
        pages: &snapshot.entity_pages(),
        notes: &snapshot.last_days(DAYS_FOR_ENTITIES),
        limits: &site.config.entities,
        language,
    };
    found.extend(proposer.proposals());
    found
}

fn tie_tasks(site: &Site, model: &mut StrongModel) -> Option<TaskTies> {
    let ties = site.task_ledger().and_then(|ledger| ask_for_ties(model, &ledger, site.store()?.task_ties()?));
    ties.inspect_err(|error| site.warnings.add(format!("tasks were tied to priorities by their words only: {error:#}")))
        .ok()
}
