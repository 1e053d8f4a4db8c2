//! Finds the later line that reports a task as done, as "Sent the contract to Ada" does for "Send Ada the contract".

use std::collections::HashMap;

use anyhow::Result;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::open::OpenTask;
use crate::recall::ids_with_term;
use crate::store::index::{Index, Line, LineId};
use crate::text::terms::{Terms, content, coverage};
use crate::text::{Cue, fold, is_vague, pattern, without_cues};
use crate::workspace::reports_in;

/// The share of a task's terms that a report must have.
const WITH_ITS_HEADINGS: f32 = 0.7;
const IN_ITS_OWN_WORDS: f32 = 0.5;
/// Of so many reports that share the most terms with a task, the text is read.
const MOST_READ: usize = 20;

pub struct Closer<'a> {
    index: &'a Index,
    /// The date of each line that reports some work as over.
    reports: FxHashMap<LineId, Option<Date>>,
    /// The reports that have each term that was asked for, in the order of ids.
    holders: HashMap<String, Vec<LineId>>,
}

impl<'a> Closer<'a> {
    pub fn new(index: &'a Index) -> Result<Self> {
        Ok(Self { index, reports: index.reports_of_work()?.into_iter().collect(), holders: HashMap::new() })
    }

    pub fn report_on(&mut self, task: &OpenTask) -> Result<Option<Line>> {
        let wanted = object_of(task);
        let found = match ticket_in(&task.line.plain) {
            Some(number) => self.sharing(&[number.to_owned()].into(), 1, &task.line)?,
            // One word is too little to know a task by.
            None if wanted.iter().filter(|term| term.contains(char::is_alphabetic)).count() < 2 => Vec::new(),
            None => self.sharing(&wanted, (wanted.len() as f32 * WITH_ITS_HEADINGS).ceil() as usize, &task.line)?,
        };
        for id in found.into_iter().take(MOST_READ) {
            if let Some(report) = self.index.line(id)?.filter(|report| is_about(report, task, &wanted)) {
                return Ok(Some(report));
            }
        }
        Ok(None)
    }

    /// The reports after a task that have at least so many of some terms, those with the most first.
    fn sharing(&mut self, terms: &Terms, least: usize, task: &Line) -> Result<Vec<LineId>> {
        for term in terms {
            if !self.holders.contains_key(term) {
                let mut ids = ids_with_term(self.index, term)?;
                ids.retain(|id| self.reports.contains_key(id));
                self.holders.insert(term.clone(), ids);
            }
        }
        let mut holders: Vec<&Vec<LineId>> = terms.iter().map(|term| &self.holders[term]).collect();
        holders.sort_by_key(|ids| ids.len());
        // A report that lacks no more than the rest has one of these.
        let rarest = holders.iter().take(terms.len() + 1 - least).copied().flatten();
        let count_of = |id: &LineId| holders.iter().filter(|ids| ids.binary_search(id).is_ok()).count();
        let later = rarest.filter(|id| is_later(**id, self.reports[id], task));
        let mut found: Vec<(usize, LineId)> =
            later.map(|id| (count_of(id), *id)).filter(|(count, _)| *count >= least).collect();
        found.sort_unstable_by(|a, b| b.cmp(a));
        found.dedup();
        Ok(found.into_iter().map(|(_, id)| id).collect())
    }
}

/// The terms of its first clause, without verbs such as "fix" and "set up", which a report may word otherwise.
fn object_of(task: &OpenTask) -> Terms {
    pattern!(REMARK = r"\([^()]*\)|(?: [—–-] |——).*");
    let of = |text: &str| -> Terms {
        let rest = content(&without_cues(text, &[Cue::TaskVerb]));
        task.terms.intersection(&rest).filter(|term| !is_vague(term)).cloned().collect()
    };
    let whole = fold(&task.line.plain);
    Some(of(&REMARK.replace_all(&whole, " "))).filter(|terms| terms.len() > 1).unwrap_or_else(|| of(&whole))
}

/// The number of the one issue or pull request that a text names.
fn ticket_in(text: &str) -> Option<&str> {
    pattern!(TICKET = r"#(\d{2,6})\b");
    let mut numbers = TICKET.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()));
    numbers.next().filter(|_| numbers.next().is_none())
}

/// An undated task is closed only by a dated line, and a dated one by a later day or a later passage of its note.
fn is_later(report: LineId, date: Option<Date>, task: &Line) -> bool {
    let is_further_down = report.file() == task.id.file() && report.passage() > task.id.passage();
    date > task.date || (is_further_down && date.is_some() && date == task.date)
}

/// The report must name the task's ticket, or else have all of its numbers and say much of it in its own words.
fn is_about(report: &Line, task: &OpenTask, wanted: &Terms) -> bool {
    let text = fold(&report.plain);
    let sentences: Vec<&str> = reports_in(&text).collect();
    let said = content(&if sentences.is_empty() { text.clone() } else { sentences.join(" ") });
    if let Some(number) = ticket_in(&task.line.plain) {
        return said.contains(number) && Cue::Landed.is_in(&sentences.join(" "));
    }
    let has_numbers =
        wanted.iter().filter(|term| !term.contains(char::is_alphabetic)).all(|number| said.contains(number));
    // Of two like tasks with boxes, a tick on one says nothing of the other.
    let is_another_task = report.is_a_task() && task.line.is_a_task() && !task.terms.is_subset(&said);
    has_numbers && !is_another_task && coverage(wanted, &said) >= IN_ITS_OWN_WORDS
}
