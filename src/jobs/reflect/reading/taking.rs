//! Checks the reading's part of a reply against its lines, and stores it.

use anyhow::Result;

use super::cited::{Checked, CitedLine, CitedLines, UNKNOWN_LINE, latest_of};
use super::form::{OvertakenItem, ReadingReply};
use super::pages::take_pages;
use super::shown::Shown;
use super::tasks::take_tasks;
use crate::app::App;
use crate::jobs::reflect::prompt::Batch;
use crate::store::{Fact, SourceLines};

/// Returns how many items were dropped. It runs inside a transaction.
pub fn take_reading(reply: &ReadingReply, shown: &Shown, batch: &Batch, app: &App) -> Result<u32> {
    app.with_index(|index| {
        let (facts, in_index) = (app.store()?.facts()?, SourceLines::in_index(index));
        let lines = CitedLines { app, batch, shown, facts, in_index, outside: app.outside_text()? };
        let mut dropped = 0;
        let overtaken = reply.overtaken.checked(&mut dropped, |item| {
            lines.passed("mark on an overtaken line", &item.by, overtaken_in(item, &lines))
        });
        for Overtaken { facts, earlier, by } in &overtaken {
            facts.iter().try_for_each(|fact| end_fact(fact, by, &lines))?;
            earlier.iter().try_for_each(|line| lines.mark_overtaken(&line.source, by))?;
        }
        take_pages(&reply.pages, &lines, &mut dropped)?;
        take_tasks(reply, &lines, &mut dropped)?;
        Ok(dropped)
    })
}

struct Overtaken {
    facts: Vec<Fact>,
    earlier: Vec<CitedLine>,
    by: CitedLine,
}

fn overtaken_in(item: &OvertakenItem, lines: &CitedLines) -> Checked<Overtaken> {
    let by = latest_of(lines.evidence(&item.by)?).ok_or(UNKNOWN_LINE)?;
    let facts: Vec<Fact> = item.lines.iter().filter_map(|id| lines.fact(id).cloned()).collect();
    let earlier: Vec<CitedLine> = item.lines.iter().filter_map(|id| lines.line(id)).collect();
    if facts.is_empty() && earlier.is_empty() { Err(UNKNOWN_LINE) } else { Ok(Overtaken { facts, earlier, by }) }
}

fn end_fact(fact: &Fact, by: &CitedLine, lines: &CitedLines) -> Result<()> {
    let first = &fact.sources[0];
    let is_of_an_entry = lines.in_index.find(first)?.is_some_and(|line| line.place.is_long_term());
    if is_of_an_entry || by.source.day >= first.day {
        lines.app.store()?.end_fact(fact.id, &by.source)?;
    }
    Ok(())
}
