//! `read`: has a model read the older notes and the archive.

use anyhow::Result;
use serde::Serialize;

use crate::app::App;
use crate::base::refused;
use crate::config::Answerer;
use crate::jobs::reflect::{AskedOlder, Backlog, ReadingBudget, ReadingPlan, read_older_notes};
use crate::llm::{QuestionKind, Queue};
use crate::store::{LockName, Usage};

#[derive(Serialize)]
pub struct Read {
    /// What there was to read, and what the budget allowed.
    #[serde(flatten)]
    pub plan: ReadingPlan,
    /// What there is to read after it.
    pub left: Backlog,
    pub usage: Usage,
    /// The agent has a question now, and gets the next with each answer.
    pub waits_for_the_agent: bool,
}

pub fn read(app: &App, budget: ReadingBudget, is_dry_run: bool, announce: impl FnOnce(&ReadingPlan)) -> Result<Read> {
    let mut usage = Usage::default();
    let mut waits_for_the_agent = false;
    let plan = if is_dry_run {
        read_older_notes(app, None, budget, announce)?
    } else {
        let hint =
            "`memsleep connect AGENT` lends that of your agent. With --dry-run, this says what there is to read.";
        let answerer =
            app.config.answerer().ok_or_else(|| refused("reading older notes takes a model, and none is set", hint))?;
        app.check_writable()?;
        let _lock = app.lock(LockName::Job)?;
        let mut queue = Queue::new(app, answerer, 0)?;
        let plan = read_older_notes(app, Some(&mut queue), budget, announce)?;
        (usage, waits_for_the_agent) = (queue.usage(), answerer == Answerer::Agent && plan.planned.questions > 0);
        plan
    };
    let left = if usage.calls > 0 { read_older_notes(app, None, budget, |_| ())?.unread } else { plan.unread.clone() };
    Ok(Read { plan, left, usage, waits_for_the_agent })
}

#[derive(Serialize)]
pub struct ReadingStopped {
    /// Whether a question waited.
    pub stopped: bool,
}

/// Takes back the question that waits for the agent, so that none follows it.
pub fn stop_reading(app: &App) -> Result<ReadingStopped> {
    app.transaction(|store| {
        let mut waiting = store.questions()?;
        waiting.retain(|question| question.kind == AskedOlder::NAME);
        waiting.iter().try_for_each(|question| store.remove_question(&question.id).map(drop))?;
        Ok(ReadingStopped { stopped: !waiting.is_empty() })
    })
}
