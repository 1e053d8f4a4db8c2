//! Keeps the reports in step with the store, and prunes the old ones.

use std::collections::HashMap;

use anyhow::Result;

use super::folder::{ReportFile, ReportFolder};
use super::item::Renderer;
use super::life_cycle::Suggestions;
use super::marks::{Boxes, ITEM_END, ITEM_START, item_opened_by, ticks_in};
use super::suggestion::Suggestion;
use crate::base::SuggestionId;
use crate::config::Job;
use crate::history::Writer;
use crate::workspace::layout::REPORTS_INDEX;
use crate::workspace::markdown::split_lines;

/// For each job.
const REPORTS_KEPT: usize = 30;

/// Removes a job's older reports, unless an item in one is open. They are counted, not dated, so a wrong clock
/// removes no more.
pub fn prune(writer: &Writer, suggestions: &Suggestions, job: Job) -> Result<()> {
    let folder = ReportFolder::of(writer);
    for report in folder.reports().iter().rev().filter(|report| report.is_of(job)).skip(REPORTS_KEPT) {
        let mut items = report.text.lines().filter_map(item_opened_by).filter_map(|id| suggestions.get(&id));
        if !items.any(Suggestion::is_open) {
            folder.remove(writer, &report.name)?;
        }
    }
    Ok(())
}

/// Rewrites the items in every report, and the list of all that is open.
pub fn rewrite_all(writer: &Writer, suggestions: &Suggestions, renderer: &Renderer) -> Result<()> {
    let folder = ReportFolder::of(writer);
    let reports = folder.reports();
    let mut rendered = HashMap::new();
    for report in reports.iter().filter(|report| report.name != REPORTS_INDEX) {
        let new = with_current_items(&report.text, suggestions, renderer, &mut rendered);
        // Somebody may have ticked a box since it was read.
        if new != report.text && folder.read(&report.name).as_ref() == Some(&report.text) {
            folder.write(writer, &report.name, &new)?;
        }
    }
    let open = suggestions.open();
    if reports.is_empty() && open.is_empty() {
        return Ok(());
    }
    folder.write(writer, REPORTS_INDEX, &list_of_open(&open, &reports, renderer))
}

/// A report with each item as it is now. One with a tick that is still to be applied stays, as does one whose end
/// somebody removed. `rendered` keeps the items, as several reports may show one.
fn with_current_items(
    report: &str,
    suggestions: &Suggestions,
    renderer: &Renderer,
    rendered: &mut HashMap<SuggestionId, String>,
) -> String {
    let ticks = ticks_in(renderer.review.ticks.then_some(report));
    let is_unticked = |item: &&Suggestion| !ticks.contains_key(&Boxes { id: item.id.clone(), round: item.round });
    let mut text = String::new();
    let mut lines = split_lines(report);
    while let Some(line) = lines.next() {
        if let Some(item) = item_opened_by(line).and_then(|id| suggestions.get(&id)).filter(is_unticked)
            && let Some(length) = lines_to_end_of_item(lines.clone())
        {
            text += rendered.entry(item.id.clone()).or_insert_with(|| renderer.in_full(item));
            lines.nth(length);
        } else {
            text += line;
        }
    }
    text
}

fn lines_to_end_of_item<'t>(lines: impl Iterator<Item = &'t str>) -> Option<usize> {
    lines.take_while(|line| !line.starts_with(ITEM_START)).position(|line| line.trim_end() == ITEM_END)
}

fn list_of_open(open: &[&Suggestion], reports: &[ReportFile], renderer: &Renderer) -> String {
    let title = renderer.word("index");
    let intro = renderer.word(if open.is_empty() { "nothing-open" } else { "index-intro" });
    let latest = Job::ALL.into_iter().filter_map(|job| reports.iter().rfind(|report| report.is_of(job)));
    let links: Vec<String> = latest.map(|report| format!("[{0}]({0})", report.name)).collect();
    let list: String = open.iter().map(|item| renderer.in_brief(item)).collect();
    format!("# {title}\n\n{intro} {}\n\n{list}", links.join(" · ")).trim_end().to_owned() + "\n"
}
