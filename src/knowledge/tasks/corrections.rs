//! `tasks pin`, `ignore`, `unignore` and `done`.

use std::cmp::Reverse;

use anyhow::Result;

use super::ledger::{Ledger, Task};
use crate::base::{OperationId, TaskId, nearest_hint, refused};
use crate::history::{Operation, Record, Writer};
use crate::review::TaskRank;
use crate::store::{OperationKind, TaskMark, Tier};
use crate::text::terms::{content, words};
use crate::text::{Cue, fold, is_cjk, stem};

#[derive(Clone, Copy, Debug)]
pub enum TaskCorrection {
    Pin(Tier),
    Ignore,
    Unignore,
    Done,
}

impl Ledger {
    /// The task with an id that a person typed.
    pub fn find(&self, typed: &str) -> Result<&Task> {
        let all = self.tasks.iter().chain(&self.ignored).chain(&self.lapsed).chain(&self.done).chain(&self.closed);
        all.clone().find(|task| task.id.eq_ignore_ascii_case(typed)).ok_or_else(|| {
            let hint = nearest_hint(typed, all.map(|task| &*task.id), "`memsleep tasks` lists them.");
            refused(format!("there is no open task `{typed}`"), hint)
        })
    }
}

impl TaskCorrection {
    /// Records it. One that is in force already records nothing.
    pub fn record(self, writer: &Writer, ledger: &Ledger, task: &Task) -> Result<Option<Record>> {
        let store = writer.history.store;
        let old = task.mark;
        if let (Self::Unignore | Self::Pin(_), true, Some(tick)) = (self, task.is_ticked, &task.closed_by) {
            return Err(refused(
                format!("{} ticks that task", tick.place()),
                "Untick it there, or write it down again.",
            ));
        }
        let new = match self {
            Self::Pin(tier) => TaskMark { pin: Some(tier), ..TaskMark::default() },
            Self::Ignore => TaskMark { is_ignored: Some(true), ..old },
            Self::Unignore if ledger.tasks.iter().any(|listed| listed.id == task.id) => old,
            Self::Unignore => TaskMark { is_ignored: Some(false), done_on: None, ..old },
            Self::Done if old.closes(task.last_seen) => old,
            Self::Done => TaskMark { done_on: task.last_seen.max(Some(writer.history.clock.today())), ..old },
        };
        if new == old {
            return Ok(None);
        }
        let plan = |_: &OperationId| Ok(Operation::new(OperationKind::Task, self.summary(&task.id), Vec::new()));
        writer.commit_with(plan, |_| store.save_task_mark(&task.id, new)).map(Some)
    }

    fn summary(self, id: &TaskId) -> String {
        match self {
            Self::Pin(tier) => format!("pinned task {id} as {tier}"),
            Self::Ignore => format!("ignored task {id}"),
            Self::Unignore => format!("brought back task {id}"),
            Self::Done => format!("closed task {id}"),
        }
    }

    /// The rules for the policy that it speaks for, the most telling first.
    pub fn speaks_for(self, task: &Task) -> Vec<TaskRank> {
        let tier = match self {
            Self::Pin(tier) => Some(tier),
            Self::Ignore => None,
            Self::Unignore | Self::Done => return Vec::new(),
        };
        telling_words(&task.words).into_iter().map(|word| TaskRank { word, tier }).collect()
    }
}

/// The words that a rule about such tasks could name: longest first, and verbs such as "fix" last.
fn telling_words(task: &str) -> Vec<String> {
    let folded = fold(task);
    let terms = content(task);
    let latin =
        words(&folded).into_iter().map(|word| word.text).filter(|word| word.len() > 2 && terms.contains(&stem(word)));
    let chinese = terms.iter().map(String::as_str).filter(|term| term.starts_with(is_cjk));
    let mut found: Vec<String> =
        latin.chain(chinese).filter(|word| word.contains(char::is_alphabetic)).map(str::to_owned).collect();
    found.sort_by_key(|word| (Cue::Chore.is_in(word), Reverse(word.len()), word.clone()));
    found.dedup();
    found.truncate(20);
    found
}
