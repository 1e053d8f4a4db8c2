//! Fills the block of `context`: the open tasks, the pages, the best line of the best passages, and what stands by them.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;

use super::pages::ServedPage;
use super::render::{Block, Row};
use crate::base::WordingKey;
use crate::knowledge::entities::StandingFact;
use crate::knowledge::tasks::{Ledger, Task, TaskOrigin};
use crate::recall::{Hit, HitMarker, Request, says_the_same};
use crate::secrets::Masked;
use crate::store::index::{Index, Line};
use crate::text::terms::telling;

/// The share of the best score that a line needs to be in the block.
const LEAST_SHARE: f32 = 0.4;
/// What is left of a hit's score for each memory of its file that is in already.
const OF_THE_SAME_FILE: f32 = 0.9;
/// A question often has the words of how things were, so a hit that is later than all so far counts this much more.
const LATEST: f32 = 1.5;
/// The share of a memory's score that goes to a line which it holds, and to one beside it.
const HELD: f32 = 0.9;
const BESIDE: f32 = 0.72;
/// What is left of the latter with each line of distance.
const FURTHER: f32 = 0.93;

/// A hit, and the group of the block that it opens.
struct ChosenHit<'a> {
    hit: &'a Hit,
    group: usize,
}

pub struct Selector<'a> {
    index: &'a Index,
    marker: &'a HitMarker<'a>,
    /// The best first.
    hits: &'a [Hit],
    /// Whoever asks about a day wants what was true then, so an overtaken line stays, with a remark.
    is_about_a_time: bool,
    pub block: Block,
    /// Those of the tasks and the pages.
    leading_groups: Vec<usize>,
    /// The keys of the lines that those stand for.
    retold: HashSet<WordingKey>,
    memories: Vec<ChosenHit<'a>>,
}

impl<'a> Selector<'a> {
    pub fn new(index: &'a Index, marker: &'a HitMarker, request: &Request, hits: &'a [Hit], max_chars: usize) -> Self {
        Self {
            index,
            marker,
            hits,
            is_about_a_time: !request.days.is_empty(),
            block: Block::within(max_chars),
            leading_groups: Vec::new(),
            retold: HashSet::new(),
            memories: Vec::new(),
        }
    }

    /// The ledger stands for all lines on open and closed work.
    pub fn add_tasks(&mut self, ledger: &Ledger, tasks: &[&Task]) {
        let all = [&ledger.tasks, &ledger.closed, &ledger.done, &ledger.ignored, &ledger.lapsed];
        self.retold.extend(all.into_iter().flatten().flat_map(|task| &task.keys));
        let spare = if self.hits.is_empty() { 0 } else { self.block.room() / 4 };
        let rows = tasks.iter().filter(|task| !self.marker.is_outside(&task.line)).map(|task| {
            let has_own_words =
                task.origin == TaskOrigin::Marked && task.words == task.line.plain && !task.heading.is_empty();
            let words = if has_own_words {
                Masked::join(&[task.heading.shortened(60), task.words.clone()], ": ")
            } else {
                task.words.clone()
            };
            (Hit { outdated_by: self.marker.outdated_by(&task.line), ..Hit::new(task.line.clone(), 0.0) }, words)
        });
        self.add_group("Still to do", rows.collect(), spare);
    }

    /// They leave half of the room to the memories, unless the message is about the first and little else.
    pub fn add_pages(&mut self, pages: &[ServedPage]) -> Result<()> {
        let half = self.block.room() / 2;
        for (at, ServedPage { page, facts, is_the_subject, .. }) in pages.iter().enumerate() {
            let hits = self.judged(facts.iter().map(|fact| Hit::new(fact.line.clone(), 0.0)).collect())?;
            // A line can be overtaken while one of its facts still holds.
            let unmarked = |(hit, fact): (Hit, &StandingFact)| match fact.read {
                Some(_) => (Hit { superseded_by: None, ..hit }, fact.words.clone()),
                None => (hit, fact.words.clone()),
            };
            let rows: Vec<(Hit, Masked)> =
                hits.into_iter().zip(facts).map(unmarked).filter(|(hit, _)| !hit.line.outside).collect();
            let share = self.block.room().saturating_sub(half) / (pages.len() - at);
            let printed = self.add_group(&page.name, rows, if *is_the_subject { 0 } else { self.block.room() - share });
            for fact in &page.read {
                let is_told = printed.contains(&fact.words) || (*is_the_subject && fact.ended_by.is_some());
                self.retold.extend(fact.sources.iter().map(|source| source.key).filter(|_| is_told));
                self.retold.extend(fact.ended_by.iter().map(|source| source.key).filter(|_| *is_the_subject));
            }
            self.retold.extend(page.facts().map(|line| Line::of(line).key()));
        }
        Ok(())
    }

    /// Returns the words that there was room for.
    fn add_group(&mut self, title: &str, rows: Vec<(Hit, Masked)>, spare: usize) -> Vec<Masked> {
        let mut group = None;
        let mut printed = Vec::new();
        for (hit, words) in rows {
            let fits = match group {
                Some(group) => self.block.push(group, Row::retold(&hit, &words, None), spare),
                None => {
                    group = self.block.open(vec![Row::retold(&hit, &words, Some(title))], spare);
                    group.is_some()
                }
            };
            printed.extend(fits.then_some(words));
        }
        self.leading_groups.extend(group);
        printed
    }

    pub fn add_memories(&mut self, most: usize) {
        let mut left: Vec<&Hit> = self.hits.iter().filter(|hit| hit.score >= self.least_score()).collect();
        while self.memories.len() < most {
            left.retain(|hit| self.may_show(hit) && (hit.disputed_by.is_some() || !self.has_passage_of(&hit.line)));
            let worths = left.iter().map(|hit| self.worth_of(hit)).enumerate();
            let Some((best, _)) = worths.rev().max_by(|(_, a), (_, b)| a.total_cmp(b)) else { break };
            let hit = left.remove(best);
            let group = self.block.open(self.rows_of(hit), 0);
            self.memories.extend(group.map(|group| ChosenHit { hit, group }));
        }
    }

    /// Gives the room that is left to other lines of the same passages, as a cause or a fix has few of the words that
    /// find it.
    pub fn add_surroundings(&mut self) -> Result<()> {
        let mut near: Vec<Hit> = Vec::new();
        for memory in &self.memories {
            let lines = self.index.passage_of(memory.hit.line.id)?.into_iter();
            near.extend(
                lines.map(|line| self.as_neighbour(line, memory.hit)).filter(|hit| hit.score >= self.least_score()),
            );
        }
        near.sort_by(|a, b| b.score.total_cmp(&a.score));
        for hit in self.judged(near)? {
            let is_a_repeat = || self.memories.iter().any(|memory| says_the_same(&hit.line, &memory.hit.line));
            let memory = self.memories.iter().find(|memory| memory.hit.line.id.passage() == hit.line.id.passage());
            if let Some(memory) = memory.filter(|_| self.may_show(&hit) && !is_a_repeat()) {
                self.block.add(memory.group, Row::under(&hit, &memory.hit.line));
            }
        }
        Ok(())
    }

    pub fn best_lines(&self) -> Vec<Hit> {
        self.memories.iter().map(|memory| memory.hit.clone()).collect()
    }

    /// The newest memory first, so that where two differ and nothing has marked one, the current value leads.
    pub fn text(&self) -> String {
        let mut memories: Vec<&ChosenHit> = self.memories.iter().collect();
        memories.sort_by_key(|ChosenHit { hit, .. }| {
            let other_day = hit.disputed_by.as_ref().and_then(|other| other.date);
            let place_in_its_day = hit.line.date.map(|_| hit.line.id);
            Reverse((hit.written.not_after.max(other_day), place_in_its_day))
        });
        self.block.text(self.leading_groups.iter().copied().chain(memories.iter().map(|memory| memory.group)))
    }

    fn least_score(&self) -> f32 {
        self.hits.first().map_or(0.0, |best| best.score * LEAST_SHARE)
    }

    fn may_show(&self, hit: &Hit) -> bool {
        let holds = hit.superseded_by.is_none() || hit.line.place.is_long_term() || self.is_about_a_time;
        let is_retold =
            (!hit.line.place.is_long_term() || hit.line.place.is_derived()) && self.retold.contains(&hit.line.key());
        holds && !is_retold && !self.block.has(&hit.line.citation) && !self.marker.is_outside(&hit.line)
    }

    fn has_passage_of(&self, line: &Line) -> bool {
        self.memories.iter().any(|memory| memory.hit.line.id.passage() == line.id.passage())
    }

    fn worth_of(&self, hit: &Hit) -> f32 {
        let of_its_file = self.memories.iter().filter(|memory| memory.hit.line.id.file() == hit.line.id.file()).count();
        let is_latest = !self.memories.is_empty() && self.memories.iter().all(|memory| hit.is_after(memory.hit));
        hit.score * OF_THE_SAME_FILE.powi(of_its_file as i32) * if is_latest { LATEST } else { 1.0 }
    }

    /// A disputed line comes with the other side, the note before the entry.
    fn rows_of(&self, hit: &Hit) -> Vec<Row> {
        let other =
            hit.disputed_by.as_ref().filter(|other| !self.block.has(&other.citation) && !self.marker.is_outside(other));
        let other =
            other.map(|other| Hit { disputed_by: Some(hit.line.clone()), ..Hit::new(other.clone(), hit.score) });
        let mut sides: Vec<&Hit> = [hit].into_iter().chain(&other).collect();
        sides.sort_by_key(|side| (side.line.place.day().is_none(), Reverse(side.line.date)));
        sides.into_iter().map(Row::alone).collect()
    }

    fn as_neighbour(&self, line: Line, of: &Hit) -> Hit {
        let distance = line.id.position() - of.line.id.position();
        let is_held = (1..=of.line.held.into()).contains(&distance);
        // Under a heading such as "Services", or under none, each line is on a subject of its own.
        let is_of_one_subject = line.headings().any(|heading| !telling(heading).is_empty());
        let nearness = match (is_held, is_of_one_subject) {
            (true, _) => HELD,
            (false, true) => BESIDE * FURTHER.powi(distance.abs() as i32),
            (false, false) => 0.0,
        };
        let own_score = self.hits.iter().find(|hit| hit.line.id == line.id).map_or(0.0, |hit| hit.score);
        Hit::new(line, own_score.max(nearness * of.score))
    }

    /// Lines that are no hits, marked as those are. Any of the hits may have overtaken one.
    fn judged(&self, mut lines: Vec<Hit>) -> Result<Vec<Hit>> {
        let count = lines.len();
        lines.iter_mut().for_each(|hit| hit.line.outside = self.marker.is_outside(&hit.line));
        self.marker.date(&mut lines)?;
        lines.extend(self.hits.iter().cloned());
        self.marker.mark(&mut lines, self.index)?;
        lines.truncate(count);
        Ok(lines)
    }
}
