//! Takes the agent's answer to a waiting question. Like a job, it can only add suggestions.

use anyhow::Result;
use serde::Serialize;

use super::plan::Plan;
use super::recheck::recheck_old_findings;
use super::reflect::{self, ties_after};
use super::storing::{choose_for_report, store_and_report, store_portion};
use super::{dream, tidy};
use crate::app::App;
use crate::base::{QuestionId, WorkspacePath, refused};
use crate::config::{Engine, Job};
use crate::llm::{Answer, Usage, estimate_tokens};
use crate::review::{Phrase, SuggestionView, report_path};
use crate::store::{Lock, LockName, Subject, WaitingQuestion};
use crate::text::Language;

#[derive(Serialize)]
pub struct Answered {
    pub id: QuestionId,
    pub job: Job,
    pub summary: String,
    pub report: WorkspacePath,
    /// All that are open for the job.
    pub suggestions: Vec<SuggestionView>,
    pub usage: Usage,
    /// How many questions still wait.
    pub waiting: usize,
}

pub fn take_answer(app: &App, id: &str, reply: &str) -> Result<Answered> {
    app.check_writable()?;
    recheck_old_findings(app)?;
    let question = find_question(app, id)?;
    let answer = Answer::read(reply, question.subject.prompt()).map_err(|flaw| {
        let lists = question.subject.prompt().list_names().join(", ");
        let hint =
            format!("Give the one JSON object that the prompt asks for, with {lists}. The question still waits.");
        refused(format!("the reply {flaw}"), hint)
    })?;
    let mut plan = plan_of(app, &question, &answer)?;
    let tokens = estimate_tokens(&question.prompt) + estimate_tokens(reply);
    let usage = Usage { calls: 1, tokens: tokens as u64, dropped: answer.dropped() };
    let job = question.job();

    let writer = app.writer()?;
    let mut suggestions = app.current_suggestions()?;
    let findings = std::mem::take(&mut plan.findings);
    if job == Job::Tidy {
        // Its plan is for the whole file, and replaces the one that the rules made.
        suggestions.add_all(job, findings);
    } else {
        findings.into_iter().for_each(|finding| drop(suggestions.add(finding)));
    }
    choose_for_report(app, job, &mut suggestions)?;
    // Should the rest fail, a lost question is asked again, while a second answer to a kept one adds nothing.
    app.store()?.remove_question(&question.id)?;
    store_and_report(app, &writer, job, &plan, &suggestions, usage)?;
    drop(writer);
    // A job that is running sends the alerts when it ends.
    if let Some(lock) = Lock::try_take(&app.store()?.dir, LockName::Job)? {
        app.deliver_alerts(&lock)?;
    }
    Ok(Answered {
        id: question.id,
        job,
        summary: plan.summary.as_text(Language::English),
        report: report_path(app.clock.today(), job),
        suggestions: suggestions.open_of(job).iter().map(|item| item.view(plan.language)).collect(),
        usage,
        waiting: app.waiting_questions()?.len(),
    })
}

fn find_question(app: &App, id: &str) -> Result<WaitingQuestion> {
    let waiting = app.waiting_questions()?;
    let found = waiting.iter().find(|question| question.id.eq_ignore_ascii_case(id.trim()));
    found.cloned().ok_or_else(|| {
        let step = "It may have been answered already. `memsleep questions` lists those that wait.";
        refused(format!("no question `{id}` waits"), step)
    })
}

fn plan_of(app: &App, question: &WaitingQuestion, answer: &Answer) -> Result<Plan> {
    let plan = |summary: Phrase| {
        Ok::<Plan, anyhow::Error>(Plan::new(Engine::Agent, app.report_language()?, summary, Vec::new()))
    };
    match &question.subject {
        Subject::Lines(asked) => {
            let open = store_portion(app, &reflect::portion_of_answer(app, asked, answer)?)?;
            plan(Phrase::new("did-answer", &[&open]))
        }
        Subject::Tasks(asked) => {
            let ties = ties_after(app.store()?.task_ties()?, asked, answer, &app.task_ledger()?);
            Ok(Plan { task_ties: Some(ties), ..plan(Phrase::new("did-tie-tasks", &[&asked.tasks.len()]))? })
        }
        Subject::Draw(asked) => dream::plan_of_answer(app, asked, answer),
        Subject::Pieces(asked) => tidy::plan_of_answer(app, asked, answer),
    }
}
