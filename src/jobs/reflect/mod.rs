//! reflect: compares new notes with long-term memory, and long-term memory with itself.

mod findings;
pub mod placing;
mod snapshot;
mod staleness;
mod tidiness;

use anyhow::Result;

use super::{Options, Plan, language_of, with_fallback};
use crate::config::Engine;
use crate::judge::{self, Case};
use crate::knowledge::entities::{self, Page};
use crate::knowledge::{graph, proposals, task_marks, tasks};
use crate::models::{Chat, EMBEDDER, NLI};
use crate::recall::Index;
use crate::review::{Book, Phrase};
use crate::site::Site;
use crate::workspace::Fragment;
use snapshot::Snapshot;

const MAX_LINES: usize = 5000;

pub(super) fn plan<'a>(site: &'a Site, options: Options, mut chat: Option<&mut Chat>) -> Result<Plan<'a>> {
    let snapshot = Snapshot::take(site, options.since)?;
    let language = language_of(site, snapshot.long_term.iter().chain(&snapshot.notes));
    let entries: Vec<&Fragment> = snapshot.entries().collect();
    let note_is_newer = |note: &Fragment, entry: &Fragment| snapshot.note_is_newer(note, entry);
    let case = |engine: Engine| Case {
        entries: entries.clone(),
        notes: snapshot.unjudged(engine).into_iter().take(MAX_LINES).collect(),
        is_newer: &note_is_newer,
    };
    let (engine, mut verdicts) = match chat.as_deref_mut() {
        Some(chat) => (Engine::Llm, judge::online(site, &case(Engine::Llm), chat)?),
        None => with_fallback(site, &[&EMBEDDER, &NLI], |engine| judge::offline(site, &case(engine), engine))?,
    };
    let mut judged = snapshot.unjudged(engine);
    let is_complete = verdicts.judged == judged.len();
    if !is_complete {
        let limit = if verdicts.judged == MAX_LINES { "the limit of 5,000 lines for a run" } else { "`llm.max_calls`" };
        site.warn(format!("{limit} was reached, so {} lines wait for the next run", judged.len() - verdicts.judged));
    }
    judged.truncate(verdicts.judged);

    let stated: Vec<&Fragment> = entries.iter().copied().filter(|entry| !entities::is_derived(&entry.path)).collect();
    let changed = stated.iter().copied().filter(|entry| snapshot.is_changed(entry)).collect();
    let is_newer = |a: &Fragment, b: &Fragment| snapshot.entry_is_newer(a, b);
    verdicts.conflicts.extend(judge::between_entries(&Case {
        entries: stated.clone(),
        notes: changed,
        is_newer: &is_newer,
    }));

    let (book, recent) = (Book::load(site)?, snapshot.recent());
    let pages: Vec<Page> = snapshot
        .long_term
        .iter()
        .filter(|page| entities::is_derived(&page.path))
        .filter_map(|page| Page::read(page.clone()))
        .collect();
    let (mut found, reaffirmed) = findings::contradictions(&snapshot, &book, verdicts.conflicts, &recent);
    found.extend(
        verdicts.promotions.iter().map(|promotion| placing::suggest(site, &snapshot.long_term, promotion, language)),
    );
    found.extend(staleness::find(site, &snapshot));
    found.extend(tidiness::find(site, &snapshot, &stated, language));
    found.extend(proposals::find(site, &book, &pages, &snapshot.last_days(30), language));
    let ties = chat
        .map(|chat| task_marks::ask_model(site, &Index::with(site, |index| tasks::ledger(site, index, &pages))?, chat));
    let ties = ties.and_then(|ties| {
        ties.inspect_err(|error| site.warn(format!("tasks were tied to priorities by their words only: {error:#}")))
            .ok()
    });

    let days = judged.iter().map(|note| &note.path).collect::<std::collections::BTreeSet<_>>().len();
    let summary = match () {
        _ if snapshot.has_no_notes => Phrase::new("did-no-notes", &[&entries.len()]),
        _ if judged.is_empty() => Phrase::new("did-nothing-new", &[&entries.len()]),
        _ => Phrase::new("did-reflect", &[&judged.len(), &days, &entries.len()]),
    };
    let progress = snapshot.progress(&judged, engine, is_complete && engine == site.config.engine());
    let relations = graph::by_line(&verdicts.relations);
    let keep = Box::new(move || {
        progress.save(site)?;
        relations.iter().try_for_each(|(key, parts)| site.store()?.set("relations", key, parts))?;
        ties.as_ref().map_or(Ok(()), |ties| ties.save(site))
    });
    Ok(Plan { reaffirmed, keep, ..Plan::new(engine, language, summary, found) })
}
