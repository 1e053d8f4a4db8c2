//! What the user, or a model, has said about a task. It is kept in the store and never touches the notes.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::tasks::{self, Ledger, Task, Tier};
use crate::history::{Kind, Operation, Record, Writer};
use crate::judge::grounding::{items, position};
use crate::models::{Chat, prompts};
use crate::problem::{nearest_hint, refused};
use crate::review::policy;
use crate::site::Site;
use crate::text::{Cue, fold, is_cjk, key_of, shorten, terms};

/// How many tasks a model is asked about in one run.
const TASKS_PER_CALL: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    pub pin: Option<Tier>,
    /// `None` leaves it to the policy.
    pub is_ignored: Option<bool>,
    pub is_done: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Correction {
    Pin(Tier),
    Ignore,
    Unignore,
    Done,
}

/// Records a correction. One that is in force already records nothing.
pub fn correct(site: &Site, id: &str, correction: Correction) -> Result<Option<Record>> {
    let ledger = tasks::current(site)?;
    let all = || ledger.tasks.iter().chain(&ledger.ignored).chain(&ledger.done);
    let task = all().find(|task| task.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        refused(
            format!("there is no open task `{id}`"),
            nearest_hint(id, all().map(|task| task.id.as_str()), "`memsleep tasks` lists them."),
        )
    })?;
    let (writer, store) = (Writer::take(site)?, site.store()?);
    let old: Mark = store.get("task", &task.id)?.unwrap_or_default();
    let is_listed = ledger.tasks.iter().any(|listed| listed.id == task.id);
    let (new, summary, rank) = match correction {
        Correction::Pin(tier) => (
            Mark { pin: Some(tier), ..Mark::default() },
            format!("pinned task {} as {tier}", task.id),
            Some(tier.to_string()),
        ),
        Correction::Ignore => {
            (Mark { is_ignored: Some(true), ..old }, format!("ignored task {}", task.id), Some("ignored".to_owned()))
        }
        Correction::Unignore if is_listed => return Ok(None),
        Correction::Unignore => {
            (Mark { is_ignored: Some(false), is_done: false, ..old }, format!("brought back task {}", task.id), None)
        }
        Correction::Done => (Mark { is_done: true, ..old }, format!("closed task {}", task.id), None),
    };
    if new == old {
        return Ok(None);
    }
    let record = writer
        .commit(|_| Ok(Operation::new(Kind::Task, &summary, Vec::new())), |_| store.set("task", &task.id, &new))?;
    rank.map_or(Ok(()), |rank| policy::learn_from_task(&writer, &task.id, &topics(task), &rank))?;
    Ok(Some(record))
}

/// The words that a rule about tasks like this one could name: longest first, and verbs such as "fix" last.
fn topics(task: &Task) -> Vec<String> {
    let (folded, content) = (fold(&task.words), terms::content(&task.words));
    let latin = terms::words(&folded)
        .into_iter()
        .map(|word| word.0)
        .filter(|word| word.len() > 2 && content.contains(&terms::stem(word)));
    let chinese = content.iter().map(String::as_str).filter(|term| term.starts_with(is_cjk));
    let mut words: Vec<String> =
        latin.chain(chinese).filter(|word| word.contains(char::is_alphabetic)).map(str::to_owned).collect();
    words.sort_by_key(|word| (Cue::Chore.is_in(word), std::cmp::Reverse(word.len()), word.clone()));
    words.dedup();
    words.truncate(20);
    words
}

/// A model's answers on which priority each task serves, and a key of the priorities that it saw.
pub struct Ties {
    priorities: i64,
    serves: BTreeMap<String, Option<String>>,
}

/// Asks about the tasks that it has not been asked about under these priorities.
pub fn ask_model(site: &Site, ledger: &Ledger, chat: &mut Chat) -> Result<Ties> {
    let store = site.store()?;
    let priorities = key_of(ledger.priorities.iter().map(|line| line.plain.as_str()));
    let is_current = store.get("tasks", "priorities")? == Some(priorities);
    let mut serves: BTreeMap<String, Option<String>> = if is_current { store.all("serves")? } else { BTreeMap::new() };
    let recent = ledger.tasks.iter().take(TASKS_PER_CALL);
    let new: Vec<&Task> = recent.filter(|task| !serves.contains_key(&task.id)).collect();
    if new.is_empty() || ledger.priorities.is_empty() || !chat.has_budget() {
        return Ok(Ties { priorities, serves });
    }
    let numbered = |prefix: char, lines: Vec<&String>| -> BTreeMap<String, String> {
        lines.into_iter().zip(1..).map(|(text, number)| (format!("{prefix}{number}"), shorten(text, 200))).collect()
    };
    let asked = numbered('p', ledger.priorities.iter().map(|line| &line.plain).take(TASKS_PER_CALL).collect());
    let answer = chat.ask(
        &prompts::TASKS,
        &json!({"priorities": asked, "tasks": numbered('t', new.iter().map(|task| &task.words).collect())}),
        new.len(),
    )?;
    serves.extend(new.iter().map(|task| (task.id.clone(), None)));
    for item in items(&answer, "serves") {
        let task = position(&item["task"], 't').and_then(|at| new.get(at));
        match task.zip(position(&item["priority"], 'p').and_then(|at| ledger.priorities.get(at))) {
            Some((task, priority)) => drop(serves.insert(task.id.clone(), Some(priority.plain.clone()))),
            None => chat.usage.dropped += 1,
        }
    }
    Ok(Ties { priorities, serves })
}

impl Ties {
    pub fn save(&self, site: &Site) -> Result<()> {
        let store = site.store()?;
        store.run("DELETE FROM kept WHERE topic = 'serves'", [])?;
        self.serves.iter().try_for_each(|(id, priority)| store.set("serves", id, priority))?;
        store.set("tasks", "priorities", &self.priorities)
    }
}
