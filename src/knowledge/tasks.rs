//! The task ledger. A model may say that a task serves a priority, but only this code assigns tiers.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::entities::Page;
use super::task_marks::Mark;
use crate::recall::{Index, Line};
use crate::review::policy::Policy;
use crate::review::{language, say};
use crate::site::Site;
use crate::text::terms::{self, Terms};
use crate::text::{Cue, Language, fold, is_cjk, key_of, shorten, without_cues};
use crate::workspace::{Citation, dates};

pub const PRIORITIES: &str = "reference/priorities.md";
/// After so many days unmentioned, a task sinks a tier: first one that serves no priority, then one that does.
const SINKS_AFTER: [i64; 2] = [30, 90];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    High,
    Medium,
    Low,
}

crate::text::display_as_serialized!(Tier);

#[derive(Clone, Debug, Serialize)]
pub struct Task {
    pub id: String,
    pub tier: Tier,
    /// Its latest line.
    #[serde(flatten)]
    pub citation: Citation,
    pub reason: String,
    pub pinned: bool,
    pub first_seen: Option<Date>,
    pub last_seen: Option<Date>,
    #[serde(skip)]
    pub words: String,
}

#[derive(Default, Serialize)]
pub struct Ledger {
    /// Most important first.
    pub tasks: Vec<Task>,
    /// Those that the user or the policy ignores.
    pub ignored: Vec<Task>,
    /// Those that `tasks done` closed.
    #[serde(skip)]
    pub done: Vec<Task>,
    /// How to get a high tier, if there are no priorities.
    pub hint: Option<String>,
    #[serde(skip)]
    pub priorities: Vec<Line>,
}

/// A task's folded words without those that only call it urgent or say that it is finished.
fn gist(words: &str) -> String {
    crate::text::pattern!(REMARK = r"\s*(?:\((?:done|carried|from|again|完成|已完成)[^)]*\)|✅.*|(?: —|——).*)\s*$");
    let text = without_cues(&REMARK.replace(&fold(words), ""), &[Cue::Urgent]);
    terms::words(&text).into_iter().map(|word| word.0).fold(String::new(), |all, word| {
        let gap = if all.is_empty() || (all.ends_with(is_cjk) && word.starts_with(is_cjk)) { "" } else { " " };
        all + gap + word
    })
}

/// The copies of one open task.
struct Open {
    id: String,
    gist: String,
    first_seen: Option<Date>,
    /// The latest.
    line: Line,
}

fn open_tasks(index: &Index) -> Result<Vec<Open>> {
    let (mut copies, mut gists): (BTreeMap<String, Vec<Line>>, HashMap<String, String>) = Default::default();
    for line in index.lines("task IS NOT NULL AND is_prose", [])? {
        let gist = gists.entry(line.plain.clone()).or_insert_with(|| gist(&line.plain)).clone();
        copies.entry(gist).or_default().push(line);
    }
    let open = copies.into_iter().filter_map(|(gist, lines)| {
        let first = lines.iter().filter_map(|line| line.date).min();
        // A tick wins its own day, and an undated tick wins always.
        let is_done = |line: &Line| line.task == Some(true);
        let latest = lines
            .into_iter()
            .max_by_key(|line| (is_done(line) && line.date.is_none(), line.date, is_done(line), line.id))?;
        (!is_done(&latest)).then(|| Open {
            id: format!("{:08x}", key_of([gist.as_str()]) & 0xFFFF_FFFF),
            gist,
            first_seen: first,
            line: latest,
        })
    });
    Ok(open.collect())
}

/// The terms of a priority, without the verbs that any task may have.
fn telling_terms(text: &str) -> Terms {
    let text = without_cues(&fold(text), &[Cue::Chore]);
    terms::content(&text)
        .into_iter()
        .filter(|term| term.contains(char::is_alphabetic) && dates::month_number(term).is_none())
        .collect()
}

/// Whether a task shares a name with a priority, or two words, or one word of a short one.
fn serves(task: (&Terms, &str), priority: (&Terms, &str)) -> bool {
    let shared: Vec<&String> = task.0.intersection(priority.0).collect();
    let is_capitalised = |term: &str, text: &str, skip: usize| {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric()).skip(skip);
        words.any(|word| word.starts_with(char::is_uppercase) && terms::stem(&fold(word)) == term)
    };
    let is_name = |term: &&String| is_capitalised(term, priority.1, 1) && is_capitalised(term, task.1, 0);
    let is_short = priority.0.len() <= if priority.1.contains(is_cjk) { 5 } else { 2 };
    shared.len() >= if is_short { 1 } else { 2 } || shared.iter().any(is_name)
}

struct Gate<'a> {
    language: Language,
    priorities: Vec<(&'a Line, Terms)>,
    projects: Vec<&'a Page>,
    /// For a task's id, the text of the priority that a model tied it to.
    by_model: BTreeMap<String, Option<String>>,
}

impl Gate<'_> {
    /// The rank of what a task serves, and that as a reason.
    fn tie(&self, id: &str, gist: &str, line: &Line) -> Option<(usize, String)> {
        let terms = if self.priorities.is_empty() { Terms::new() } else { terms::content(gist) };
        let by_model = self.by_model.get(id).and_then(Option::as_deref);
        let at = self.priorities.iter().position(|(priority, own)| {
            by_model == Some(&priority.plain) || serves((&terms, &line.plain), (own, &priority.plain))
        });
        let priority =
            at.map(|at| (at, say(self.language, "task-serves", &[&shorten(&self.priorities[at].0.plain, 80)])));
        let is_about = |page: &&&Page| {
            page.document.path == line.citation.path
                || page.is_named_in(gist)
                || page.names().any(|name| line.names(&name))
        };
        priority.or_else(|| {
            self.projects
                .iter()
                .find(is_about)
                .map(|page| (self.priorities.len(), say(self.language, "task-project", &[&page.name])))
        })
    }
}

/// The ledger of the workspace as it is now.
pub fn current(site: &Site) -> Result<Ledger> {
    Index::with(site, |index| ledger(site, index, &super::entities::pages(site)))
}

pub fn ledger(site: &Site, index: &Index, pages: &[Page]) -> Result<Ledger> {
    let (store, today, policy, language) = (site.store()?, site.today(), Policy::read(site), language(site)?);
    let mut priorities = index.lines("path = ? AND is_prose AND task IS NOT 1", [PRIORITIES])?;
    priorities.retain(|line| !Cue::NotNow.is_in(&fold(&line.heading)));
    let gate = Gate {
        language,
        priorities: priorities.iter().map(|line| (line, telling_terms(&line.plain))).collect(),
        projects: pages.iter().filter(|page| page.is_active_project()).collect(),
        by_model: store.all("serves")?,
    };
    let marks: BTreeMap<String, Mark> = store.all("task")?;
    let (mut ledger, mut ranked) = (Ledger::default(), Vec::new());
    for Open { id, gist, first_seen, line } in open_tasks(index)? {
        let (mark, age) =
            (marks.get(&id).cloned().unwrap_or_default(), line.date.map_or(0, |date| dates::days(date, today).max(0)));
        let tie = gate.tie(&id, &gist, &line);
        let rule = policy
            .task_ranks
            .iter()
            .rfind(|(word, _)| terms::coverage(&terms::content(word), &terms::content(&gist)) >= 1.0);
        let ruled: Option<Tier> = rule.and_then(|(_, tier)| serde_json::from_value(tier.as_str().into()).ok());
        let word = |key: &str| say(language, key, &[]);
        let (tier, rank, reason) = match (mark.pin, rule.zip(ruled), tie) {
            (Some(tier), ..) => (tier, 0, word("task-pinned")),
            // The agent can write to the policy, so it cannot open the gate.
            (_, Some(((about, _), tier)), tie) => {
                (if tie.is_some() { tier } else { tier.max(Tier::Medium) }, 100, say(language, "task-policy", &[about]))
            }
            (_, _, Some((rank, reason))) => {
                (if age > SINKS_AFTER[1] { Tier::Medium } else { Tier::High }, 1 + rank.min(98), reason)
            }
            _ if age > SINKS_AFTER[0] => (Tier::Low, 102, say(language, "task-old", &[&age])),
            _ if Cue::Urgent.is_in(&fold(&line.plain)) => (Tier::Medium, 101, word("task-urgent")),
            _ => (Tier::Medium, 102, word("task-recent")),
        };
        let task = Task {
            id,
            tier,
            citation: line.citation,
            reason,
            pinned: mark.pin.is_some(),
            first_seen,
            last_seen: line.date,
            words: line.plain,
        };
        match () {
            _ if mark.is_done => ledger.done.push(task),
            _ if mark.is_ignored.unwrap_or(rule.is_some() && ruled.is_none() && mark.pin.is_none()) => {
                ledger.ignored.push(task)
            }
            _ => ranked.push(((tier, rank, age), task)),
        }
    }
    ranked.sort_by_key(|task| task.0);
    ledger.tasks = ranked.into_iter().map(|task| task.1).collect();
    for (tier, below, cap) in
        [(Tier::High, Tier::Medium, site.config.tasks.high), (Tier::Medium, Tier::Low, site.config.tasks.medium)]
    {
        let mut own: Vec<&mut Task> = ledger.tasks.iter_mut().filter(|task| task.tier == tier).collect();
        own.sort_by_key(|task| !task.pinned);
        for task in own.into_iter().skip(cap.into()) {
            let reason = task.reason.trim_end_matches(&say(language, "task-overflow", &[]));
            (task.tier, task.reason) = (below, say(language, "task-overflow", &[&reason]));
        }
    }
    ledger.tasks.sort_by_key(|task| task.tier);
    ledger.hint = priorities.is_empty().then(|| format!("Only a task that serves a stated priority is high. List yours in {PRIORITIES}, one to a bullet, or run `memsleep tasks pin ID high`."));
    Ok(Ledger { priorities, ..ledger })
}
