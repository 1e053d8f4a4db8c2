//! Sorts the open tasks into tiers, each with its reason.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::lapsing::LISTED_DAYS;
use super::open::{FoundTask, TaskOrigin, find_tasks};
use super::read::add_read_tasks;
use super::serving::{Aims, Served};
use crate::base::{TaskId, WordingKey};
use crate::config::Tasks;
use crate::knowledge::entities::Page;
use crate::recall::HitMarker;
use crate::review::{Policy, TaskRank};
use crate::secrets::Masked;
use crate::store::index::{Index, Line};
use crate::store::{ReadTask, TaskMark, TaskTies, Tier};
use crate::text::terms::{content, coverage};
use crate::text::{Cue, Language, dates, fold, phrase};
use crate::workspace::{Citation, WorkMark};

/// After so many days unmentioned, a task sinks a tier: one that serves no priority, and one that does.
const SINKS_AFTER_DAYS: i64 = 30;
const SERVING_SINKS_AFTER_DAYS: i64 = 90;
/// Within its tier, a task without a date comes after those of the last week.
const DAYS_OF_AN_UNDATED_TASK: i64 = 7;

#[derive(Clone, Debug, Serialize)]
pub struct Task {
    pub id: TaskId,
    pub tier: Tier,
    /// Its latest line.
    #[serde(flatten)]
    pub citation: Citation,
    /// What is to be done, in the words of its line or of a model.
    pub words: Masked,
    pub origin: TaskOrigin,
    pub reason: String,
    pub pinned: bool,
    pub first_seen: Option<Date>,
    pub last_seen: Option<Date>,
    /// Its parent item or its heading.
    pub heading: Masked,
    /// Its last few earlier lines.
    pub copies: Vec<Citation>,
    /// The later line that closes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed_by: Option<Citation>,
    /// That line is a ticked box, which only the notes can take back.
    #[serde(skip)]
    pub is_ticked: bool,
    #[serde(skip)]
    pub line: Line,
    /// The keys of its lines, and of the one that closes it.
    #[serde(skip)]
    pub keys: Vec<WordingKey>,
    #[serde(skip)]
    pub mark: TaskMark,
    #[serde(skip)]
    ground: Ground,
    #[serde(skip)]
    days_unmentioned: i64,
}

/// Why a task is in its tier. Within a tier, tasks come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    Pinned,
    Serves { position: usize },
    Policy,
    Urgent,
    Age,
}

#[derive(Default, Serialize)]
pub struct Ledger {
    /// Most important first.
    pub tasks: Vec<Task>,
    /// Those that the user or the policy ignores.
    pub ignored: Vec<Task>,
    /// Those that a line of the last two weeks has closed, the latest first.
    pub closed: Vec<Task>,
    /// Those that are past or that a model found to be no tasks, the latest first.
    pub lapsed: Vec<Task>,
    /// Those that `tasks done` closed.
    #[serde(skip)]
    pub done: Vec<Task>,
    /// How to get a high tier, if there are no priorities.
    pub hint: Option<String>,
    #[serde(skip)]
    pub priorities: Vec<Line>,
}

/// All that decides the tiers, besides the lines themselves.
pub struct Ranking<'a> {
    pub pages: &'a [Page],
    pub policy: Policy,
    pub marks: BTreeMap<TaskId, TaskMark>,
    pub ties: TaskTies,
    pub read: Vec<ReadTask>,
    pub caps: &'a Tasks,
    pub marker: HitMarker<'a>,
    pub language: Language,
}

impl Ranking<'_> {
    /// It reads no task where none can be high.
    pub fn high_tasks(&self, index: &Index) -> Result<Vec<Task>> {
        let has_aims = self.marks.values().any(|mark| mark.pin.is_some())
            || self.pages.iter().any(Page::is_active_project)
            || !index.unfinished_in(&index.layout.priorities())?.is_empty();
        let tasks = if has_aims { self.ledger(index)?.tasks } else { Vec::new() };
        Ok(tasks.into_iter().filter(|task| task.tier == Tier::High).collect())
    }

    pub fn ledger(&self, index: &Index) -> Result<Ledger> {
        let priorities_page = index.layout.priorities();
        let mut priorities = index.unfinished_in(&priorities_page)?;
        priorities.retain(|line| !Cue::NotNow.is_in(&fold(&line.heading)));
        let aims = Aims::new(&priorities, self.pages, &self.ties);
        let mut ledger = Ledger::default();
        let last_day = index.last_note_up_to(self.marker.today)?;
        let mut found = find_tasks(index, last_day, &self.marks)?;
        add_read_tasks(&mut found, &self.read, &self.marks, index)?;
        ledger.tasks.reserve(found.len());
        for open in found {
            let mark = open.mark;
            let rule =
                self.policy.task_ranks.iter().rfind(|rank| coverage(&content(&rank.word), &content(&open.gist)) >= 1.0);
            let policy_ignores = mark.pin.is_none() && rule.is_some_and(|rule| rule.tier.is_none());
            let task = self.ranked(&open, mark.pin, rule, aims.served_by(&open, self.language));
            if let Some(tick) = &open.closed_by {
                let is_recent = tick.date.is_some_and(|day| dates::days(day, last_day) <= LISTED_DAYS);
                ledger.closed.extend(is_recent.then(|| Task { closed_by: Some(tick.citation.clone()), ..task }));
            } else if mark.closes(open.line.date) {
                ledger.done.push(task);
            } else if mark.is_ignored.unwrap_or(policy_ignores) {
                ledger.ignored.push(task);
            } else if !mark.holds_open() && open.has_lapsed(last_day) {
                ledger.lapsed.push(task);
            } else {
                ledger.tasks.push(task);
            }
        }
        ledger.closed.sort_by_key(|task| task.days_unmentioned);
        ledger.lapsed.sort_by_key(|task| task.days_unmentioned);
        ledger.tasks.sort_by_cached_key(|task| (task.tier, task.ground, task.days_unmentioned, task.line.id));
        self.cap(&mut ledger.tasks, Tier::High, self.caps.high, Tier::Medium);
        self.cap(&mut ledger.tasks, Tier::Medium, self.caps.medium, Tier::Low);
        ledger.tasks.sort_by_cached_key(|task| task.tier);
        if priorities.is_empty() {
            ledger.hint = Some(format!(
                "Only a task that serves a stated priority is high. List yours in {priorities_page}, one to a bullet, \
                 or run `memsleep tasks pin ID high`."
            ));
        }
        Ok(Ledger { priorities, ..ledger })
    }

    fn ranked(&self, open: &FoundTask, pin: Option<Tier>, rule: Option<&TaskRank>, served: Option<Served>) -> Task {
        let line = &open.line;
        let age = line.date.map_or(0, |date| dates::days(date, self.marker.today).max(0));
        let task = |tier: Tier, ground: Ground, reason: String| Task {
            id: open.id.clone(),
            tier,
            citation: line.citation.clone(),
            words: open.words.clone(),
            origin: open.origin,
            reason,
            keys: open.keys.iter().copied().chain(open.closed_by.iter().map(Line::key)).collect(),
            pinned: pin.is_some(),
            first_seen: open.first_seen,
            last_seen: line.date,
            heading: line.heading.reduced(|_| line.nearest_heading().to_owned()),
            copies: open.copies.clone(),
            closed_by: None,
            is_ticked: open.closed_by.as_ref().is_some_and(|line| line.work == Some(WorkMark::Ticked)),
            line: line.clone(),
            mark: open.mark,
            ground,
            days_unmentioned: if line.date.is_some() { age } else { DAYS_OF_AN_UNDATED_TASK },
        };
        if let Some(tier) = pin {
            task(tier, Ground::Pinned, phrase(self.language, "task-pinned", &[]))
        } else if open.origin == TaskOrigin::Dream {
            task(Tier::Low, Ground::Age, phrase(self.language, "task-dreamt", &[]))
        } else if let Some(TaskRank { word, tier: Some(tier) }) = rule {
            // The agent can write to the policy, so that alone makes no task high.
            let best = if served.is_some() { Tier::High } else { Tier::Medium };
            task(best.max(*tier), Ground::Policy, phrase(self.language, "task-policy", &[word]))
        } else if let Some(Served { position, reason }) = served {
            let tier = if age > SERVING_SINKS_AFTER_DAYS { Tier::Medium } else { Tier::High };
            task(tier, Ground::Serves { position }, reason)
        } else if age > SINKS_AFTER_DAYS {
            task(Tier::Low, Ground::Age, phrase(self.language, "task-old", &[&age]))
        } else if Cue::any_in(
            &[Cue::Urgent, Cue::TopPriority],
            &fold(&format!("{}: {}", line.nearest_heading(), line.plain)),
        ) {
            task(Tier::Medium, Ground::Urgent, phrase(self.language, "task-urgent", &[]))
        } else {
            task(Tier::Medium, Ground::Age, phrase(self.language, "task-recent", &[]))
        }
    }

    /// Moves what a tier has too many of to the one below, pinned tasks last.
    fn cap(&self, tasks: &mut [Task], tier: Tier, most: u16, below: Tier) {
        let mut own: Vec<&mut Task> = tasks.iter_mut().filter(|task| task.tier == tier).collect();
        own.sort_by_key(|task| !task.pinned);
        let remark = phrase(self.language, "task-overflow", &[]);
        for task in own.into_iter().skip(most.into()) {
            task.tier = below;
            task.reason = phrase(self.language, "task-overflow", &[&task.reason.trim_end_matches(&remark)]);
        }
    }
}
