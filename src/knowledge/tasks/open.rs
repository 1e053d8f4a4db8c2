//! Finds the tasks that no tick has closed. The copies of one task in several notes count once.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use jiff::civil::Date;

use super::lapsing::current_lines;
use crate::ids::TaskId;
use crate::secrets::Masked;
use crate::store::TaskMark;
use crate::store::index::{Index, Line};
use crate::text::terms::{Terms, content, likeness, words};
use crate::text::{Cue, fold, is_cjk, is_filler, key_of, pattern, short_id, without_cues};
use crate::workspace::{Citation, Work};

/// How alike the terms of two lines are that word one task.
const REWORDED: f32 = 0.6;
/// In a task of up to so many terms, each one counts.
const SHORT_TASK: usize = 5;
const RECENT_TASKS: usize = 100;

pub struct OpenTask {
    /// One for each of its wordings, the earliest first.
    pub ids: Vec<TaskId>,
    /// Its folded words, without those that only call it urgent or say that it is finished.
    pub gist: String,
    /// What is to be done, without the words that only say that it is open.
    pub terms: Terms,
    pub first_seen: Option<Date>,
    /// Its latest copy.
    pub line: Line,
    /// The lines that say it in other words.
    pub copies: Vec<Citation>,
}

/// Open work lapses by its days before `last_day`, which is that of the latest note.
pub fn open_tasks(index: &Index, last_day: Date, marks: &BTreeMap<TaskId, TaskMark>) -> Result<Vec<OpenTask>> {
    let is_held: &dyn Fn(&Line) -> bool =
        &|line| marks.get(&id_of(&gist_of(&line.plain))).is_some_and(TaskMark::holds_open);
    let mut by_words: HashMap<Masked, Vec<Line>> = HashMap::new();
    for line in current_lines(index, last_day, marks.values().any(TaskMark::holds_open).then_some(is_held))? {
        by_words.entry(line.plain.clone()).or_default().push(line);
    }
    let mut by_gist: BTreeMap<String, Vec<Line>> = BTreeMap::new();
    for (words, copies) in by_words {
        by_gist.entry(gist_of(&words)).or_default().extend(copies);
    }
    let mut tasks: Vec<OpenTask> = by_gist.into_iter().filter_map(|(gist, copies)| still_open(gist, copies)).collect();
    tasks.retain(|task| task.line.is_a_task() || !task.terms.is_empty());
    Ok(merged(tasks, marks))
}

fn still_open(gist: String, copies: Vec<Line>) -> Option<OpenTask> {
    let first_seen = copies.iter().filter_map(|line| line.date).min();
    let is_done = |line: &Line| line.work == Some(Work::Ticked);
    // A tick wins its own day, and an undated tick wins always.
    let lateness = |line: &Line| (is_done(line) && line.date.is_none(), line.date, is_done(line), line.id);
    let line = copies.into_iter().max_by_key(lateness).filter(|latest| !is_done(latest))?;
    let mut terms = content(&without_cues(&fold(&line.plain), &[Cue::OpenWork, Cue::Unfinished, Cue::Urgent]));
    terms.retain(|term| !is_filler(term));
    Some(OpenTask { ids: vec![id_of(&gist)], gist, terms, first_seen, line, copies: Vec::new() })
}

fn id_of(gist: &str) -> TaskId {
    short_id(key_of([gist]), 8).into()
}

/// Ids follow from this, so it may not change.
fn gist_of(task: &str) -> String {
    pattern!(REMARK = r"\s*(?:\((?:done|carried|from|again|完成|已完成)[^)]*\)|✅.*|(?: —|——).*)\s*$");
    let text = without_cues(&REMARK.replace(&fold(task), ""), &[Cue::Urgent]);
    let mut gist = String::new();
    for word in words(&text) {
        let needs_no_space = gist.is_empty() || (gist.ends_with(is_cjk) && word.text.starts_with(is_cjk));
        gist.extend([if needs_no_space { "" } else { " " }, word.text]);
    }
    gist
}

/// Joins each task to a recent one that it words anew. One that was put away takes in nothing that says more than it did.
fn merged(mut tasks: Vec<OpenTask>, marks: &BTreeMap<TaskId, TaskMark>) -> Vec<OpenTask> {
    tasks.sort_by_key(|task| (task.line.date.is_none(), task.first_seen, task.line.id));
    let mut kept: Vec<OpenTask> = Vec::new();
    for task in tasks {
        let is_put_away = |known: &OpenTask| known.ids.iter().filter_map(|id| marks.get(id)).any(TaskMark::puts_away);
        let is_the_same =
            |known: &&mut OpenTask| task.rewords(known) && (!is_put_away(known) || task.terms.is_subset(&known.terms));
        let earlier = kept.iter_mut().rev().take(RECENT_TASKS).find(is_the_same);
        let Some(earlier) = earlier else {
            kept.push(task);
            continue;
        };
        earlier.ids.extend(task.ids);
        let is_newer = task.line.date > earlier.line.date;
        let other = if is_newer { std::mem::replace(&mut earlier.line, task.line) } else { task.line };
        earlier.copies.push(other.citation);
    }
    kept.sort_by(|a, b| a.gist.cmp(&b.gist));
    kept
}

impl OpenTask {
    /// Two lines of one list are two tasks, and so are two short ones that each have a word of their own in place of the other's.
    fn rewords(&self, other: &Self) -> bool {
        if self.line.id.passage() == other.line.id.passage() || self.terms.is_disjoint(&other.terms) {
            return false;
        }
        let has_own_figure =
            |a: &Self, b: &Self| a.terms.difference(&b.terms).any(|term| term.contains(char::is_numeric));
        let is_within = self.terms.is_subset(&other.terms) || other.terms.is_subset(&self.terms);
        let alike = likeness(&self.terms, &other.terms);
        let adds_detail = is_within && alike >= REWORDED / 2.0 && self.terms.len().min(other.terms.len()) > 1;
        let differ_in_figures = has_own_figure(self, other) && has_own_figure(other, self);
        adds_detail || (alike >= REWORDED && self.terms.len() > SHORT_TASK && !differ_in_figures)
    }
}
