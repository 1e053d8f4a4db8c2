//! Takes the agent's answer to a waiting question. Like a job, it only adds suggestions, and ends with the autopilot.

use anyhow::Result;
use serde::Serialize;

use super::autopilot::run_autopilot;
use super::plan::{Findings, Plan};
use super::questions::{follow_up, take_reply};
use super::recheck::recheck_old_findings;
use super::report::{self, Reported};
use super::tidy;
use crate::app::App;
use crate::base::{QuestionId, WorkspacePath, explain};
use crate::config::{Engine, Job};
use crate::history::Record;
use crate::llm::{Taken, estimate_tokens, find_question};
use crate::review::{Phrase, SuggestionView, report_path};
use crate::secrets;
use crate::store::{Lock, LockName, Trouble, Usage};
use crate::text::{Language, one_line, shorten};

#[derive(Serialize)]
pub struct Answered {
    pub id: QuestionId,
    pub job: Job,
    pub summary: String,
    pub report: WorkspacePath,
    /// All that are open for the job.
    pub suggestions: Vec<SuggestionView>,
    pub usage: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autopilot: Option<Record>,
    /// How many questions still wait.
    pub waiting: usize,
}

pub fn take_answer(app: &App, id: &str, reply: &str) -> Result<Answered> {
    app.check_writable()?;
    recheck_old_findings(app)?;
    let question = find_question(app, id)?;
    let job = question.job;
    let taken = take_reply(app, &question, reply)?;
    app.store()?.set_trouble(Trouble::Model, None)?;
    if let Err(error) = follow_up(app, &question) {
        app.warnings
            .add(format!("the answer is stored, but what follows it waits for the next run: {}", explain(&error)));
    }
    let tokens = estimate_tokens(&question.prompt) + estimate_tokens(reply);
    let usage = Usage { calls: 1, tokens: tokens as u64, dropped: taken.dropped };
    let mut findings = findings_after(app, job, taken)?;

    let writer = app.writer()?;
    let mut suggestions = app.current_suggestions()?;
    if job == Job::Tidy {
        suggestions.add_all(job, std::mem::take(&mut findings.suggestions));
    }
    report::choose_items(app, job, &mut suggestions)?;
    let autopilot = run_autopilot(app, &writer, job, &mut suggestions)?;
    report::publish(app, &writer, Reported { job, engine: Engine::Agent, usage }, &findings, &suggestions)?;
    drop(writer);
    // A job that is running sends the alerts when it ends.
    if let Some(lock) = Lock::try_take(&app.store()?.dir, LockName::Job)? {
        app.deliver_alerts(&lock)?;
    }
    Ok(Answered {
        id: question.id,
        job,
        summary: findings.summary.as_text(Language::English),
        report: report_path(&app.workspace, app.clock.today(), job),
        suggestions: suggestions.open_of(job).iter().map(|item| item.view(findings.language)).collect(),
        usage,
        autopilot,
        waiting: app.waiting_questions()?.len(),
    })
}

/// Notes, for the digest, why the agent's model has given no answer. The question still waits.
pub fn note_failure(app: &App, id: &str, why: &str) -> Result<()> {
    find_question(app, id)?;
    let why = shorten(&one_line(&secrets::mask(why)), 300);
    app.transaction(|store| store.set_trouble(Trouble::Model, Some(&why)))
}

/// Tidy plans anew, for the whole file. The other jobs' answers have stored their suggestions.
fn findings_after(app: &App, job: Job, taken: Taken) -> Result<Findings> {
    let plan = match job {
        Job::Tidy => return tidy::find(app, true),
        Job::Dream => Plan::Dream { fragments: taken.lines },
        Job::Drift => Plan::Drift {},
        _ => Plan::Reflect { unread_lines: None },
    };
    let summary = taken.summary.unwrap_or_else(|| Phrase::new("did-answer", &[&taken.found]));
    Ok(Findings { language: app.report_language()?, summary, suggestions: Vec::new(), plan })
}
