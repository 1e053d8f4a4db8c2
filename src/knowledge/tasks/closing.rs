//! Finds the later line that reports a task as done, as "Sent the contract to Ada" does for "Send Ada the contract".

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::open::OpenTask;
use crate::recall::{Hindsight, Hit, ids_with_term};
use crate::store::index::{Index, Line, LineId};
use crate::text::terms::{TermKind, Terms, content, coverage, for_each_term, words};
use crate::text::{Cue, dates, fold, is_vague, pattern, without_cues};
use crate::workspace::reports_in;

/// The share of a task's terms that a report must have.
const WITH_ITS_HEADINGS: f32 = 0.7;
const IN_ITS_OWN_WORDS: f32 = 0.5;
/// Of so many reports that share the most terms with a task, the text is read.
const MOST_READ: usize = 20;

pub struct Closer<'a> {
    index: &'a Index,
    hindsight: &'a Hindsight<'a>,
    /// The date of each line that reports some work as over.
    reports: FxHashMap<LineId, Option<Date>>,
    /// The reports that have each term that was asked for, in the order of ids.
    holders: HashMap<String, Vec<LineId>>,
}

impl<'a> Closer<'a> {
    pub fn new(index: &'a Index, hindsight: &'a Hindsight) -> Result<Self> {
        Ok(Self { index, hindsight, reports: index.reports_of_work()?.into_iter().collect(), holders: HashMap::new() })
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

    /// For an undated task, when the history saw it written. One that it only found may be a month older than that.
    fn day_of(&self, task: &Line) -> Result<Option<Date>> {
        let mut dated = [Hit::new(task.clone(), 0.0)];
        self.hindsight.date(&mut dated)?;
        let [Hit { written, .. }] = dated;
        Ok(written.not_before.or(written.not_after.map(|day| dates::plus(day.min(self.hindsight.today), -30))))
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
        let day = self.day_of(task)?;
        let is_further_down =
            |id: LineId| task.date.is_some() && id.file() == task.id.file() && id.passage() > task.id.passage();
        let later = rarest.filter(|id| self.reports[id] > day || (self.reports[id] == day && is_further_down(**id)));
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

/// The number of the one issue or pull request that a task is about. One that it names late is only its occasion.
fn ticket_in(text: &str) -> Option<&str> {
    pattern!(TICKET = r"#(\d{2,6})\b");
    let mut numbers = TICKET.captures_iter(text).filter_map(|found| found.get(1));
    let first = numbers.next().filter(|first| text[..first.start()].split(' ').count() <= 3)?;
    numbers.next().is_none().then(|| first.as_str())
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
    let (asked_months, told_months) = (months_in(&fold(&task.line.plain)), months_in(&text));
    let is_of_another_month =
        !asked_months.is_empty() && !told_months.is_empty() && asked_months.is_disjoint(&told_months);
    // Of two like tasks with boxes, a tick on one says nothing of the other.
    let is_another_task = report.is_a_task() && task.line.is_a_task() && !task.terms.is_subset(&said);
    has_numbers
        && !is_of_another_month
        && !is_another_task
        && tells_of_the_deed(task, &text, &said)
        && coverage(wanted, &said) >= IN_ITS_OWN_WORDS
}

fn months_in(folded: &str) -> HashSet<i8> {
    words(folded).iter().filter_map(|word| dates::month_number(word.text)).collect()
}

/// "Received the bill" does not close "Pay the bill". The report needs the task's first word, or says plainly "done".
fn tells_of_the_deed(task: &OpenTask, report: &str, said: &Terms) -> bool {
    let gist = without_cues(&task.gist, &[Cue::OpenWork, Cue::Unfinished]);
    let mut first: Option<String> = None;
    for_each_term(&gist, |term, kind| {
        first = first.take().or((kind == TermKind::Word).then(|| term.to_owned()));
    });
    let asks_for_any_work = Cue::TaskVerb.opens(gist.trim_start());
    first.is_some_and(|verb| said.contains(&verb))
        || Cue::Landed.is_in(report)
        || report.contains('✅')
        || (asks_for_any_work && Cue::any_in(&[Cue::Done, Cue::Carried], report))
}
