//! Finds the later line that reports a task as done, as "Sent the contract to Ada" does for "Send Ada the contract".

use std::collections::HashMap;

use anyhow::Result;
use jiff::civil::Date;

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
    reports: HashMap<LineId, Option<Date>>,
    /// The reports that have each term that was asked for.
    holders: HashMap<String, Vec<LineId>>,
}

impl<'a> Closer<'a> {
    pub fn new(index: &'a Index) -> Result<Self> {
        Ok(Self { index, reports: index.reports_of_work()?, holders: HashMap::new() })
    }

    pub fn report_on(&mut self, task: &OpenTask) -> Result<Option<Line>> {
        let wanted = object_of(task);
        let ticket = ticket_in(&task.line.plain);
        // One word is too little to know a task by.
        if wanted.iter().filter(|term| term.contains(char::is_alphabetic)).count() + usize::from(ticket.is_some()) < 2 {
            return Ok(None);
        }
        let mut shared: HashMap<LineId, usize> = HashMap::new();
        for term in wanted.iter().filter(|term| ticket.is_none_or(|number| number == *term)) {
            for id in self.holders_of(term)? {
                *shared.entry(*id).or_default() += 1;
            }
        }
        let least =
            if ticket.is_some() { 1 } else { (wanted.len() as f32 * WITH_ITS_HEADINGS).ceil().max(2.0) as usize };
        let mut found: Vec<(usize, LineId)> = (shared.into_iter())
            .filter(|(id, count)| *count >= least && is_later(*id, self.reports[id], &task.line))
            .map(|(id, count)| (count, id))
            .collect();
        found.sort_unstable_by(|a, b| b.cmp(a));
        for (_, id) in found.into_iter().take(MOST_READ) {
            if let Some(report) = self.index.line(id)?.filter(|report| is_about(report, task, &wanted)) {
                return Ok(Some(report));
            }
        }
        Ok(None)
    }

    fn holders_of(&mut self, term: &str) -> Result<&[LineId]> {
        if !self.holders.contains_key(term) {
            let mut ids = ids_with_term(self.index, term)?;
            ids.retain(|id| self.reports.contains_key(id));
            self.holders.insert(term.to_owned(), ids);
        }
        Ok(&self.holders[term])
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
