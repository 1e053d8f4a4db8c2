//! One run of a job, from the ticks before it to the alerts after it.

use anyhow::Result;
use serde::Serialize;

use super::autopilot::run_autopilot;
use super::plan::{Findings, Options, Plan};
use super::questions::put_questions;
use super::recheck::recheck_old_findings;
use super::report::{self, Reported};
use super::{dream, drift, expire, reflect, tidy};
use crate::app::App;
use crate::base::{WorkspacePath, explain};
use crate::config::{Config, Engine, Job};
use crate::history::Record;
use crate::history::audit::{self, Head};
use crate::review::{SuggestionView, Suggestions, report_path};
use crate::store::{LastRun, Lock, OperationKind, Usage};
use crate::text::Language;

#[derive(Serialize)]
pub struct Outcome {
    pub job: Job,
    pub engine: Engine,
    pub report: Option<WorkspacePath>,
    pub dry_run: bool,
    pub summary: String,
    pub suggestions: Vec<SuggestionView>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub plan: Plan,
    pub usage: Usage,
    /// What the autopilot did at the end of the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autopilot: Option<Record>,
    /// On the agent engine, how many questions wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions: Option<usize>,
}

pub fn run_job(app: &App, job: Job, options: Options, lock: &Lock) -> Result<Outcome> {
    let head_before = Head::of(app.store()?)?;
    let mut run = Run { app, job, options, usage: Usage::default() };
    let result = run.for_real(lock).map_err(|error| with_what_stands(app, &head_before, error));
    if let Err(error) = run.note_for_status(&result) {
        app.warnings.add(format!("the run was not noted for `status`: {error:#}"));
    }
    result.map(|outcome| Outcome { warnings: app.warnings.take(), ..outcome })
}

/// What a run on some engine would come to. It writes nothing, though it does ask a configured model.
pub fn dry_run(app: &App, job: Job, options: Options, engine: Engine) -> Result<Outcome> {
    let copy = app.for_a_dry_run(Config { engine: Some(engine), ..app.config.clone() })?;
    let result = Run { app: &copy, job, options, usage: Usage::default() }.dry();
    app.warnings.extend(copy.warnings.take());
    result.map(|outcome| Outcome { warnings: app.warnings.take(), ..outcome })
}

/// Notes a run whose process ended before it could do so itself.
pub fn note_crash(app: &App, job: Job, status: &str) -> Result<()> {
    let summary = format!("its process ended with {status}. Memory may have run out.");
    let at = app.clock.now();
    let run = LastRun { at, ok: false, engine: None, summary, warnings: Vec::new(), usage: Usage::default() };
    app.store()?.save_run(job, &run)
}

/// Adds to an error that expire had moved its files before it.
fn with_what_stands(app: &App, head_before: &Head, error: anyhow::Error) -> anyhow::Error {
    let records = app.store().and_then(|store| audit::since(store, head_before)).unwrap_or_default();
    match records.into_iter().find(|record| record.kind == OperationKind::Expire) {
        Some(done) => error.context(format!("expire {} (operation {}), and then failed", done.summary, done.id)),
        None => error,
    }
}

struct Run<'a> {
    app: &'a App,
    job: Job,
    options: Options,
    usage: Usage,
}

impl Run<'_> {
    fn for_real(&mut self, lock: &Lock) -> Result<Outcome> {
        let app = self.app;
        recheck_old_findings(app)?;
        app.apply_ticks(&app.writer()?)?;
        app.drop_lapsed_questions()?;
        // Expire needs no model, so it plans under the write lock. The others must not hold it while they think.
        let writer;
        let mut findings;
        if self.job == Job::Expire {
            writer = app.writer()?;
            findings = expire::carry_out(app, &writer)?;
        } else {
            findings = self.find()?;
            writer = app.writer()?;
        }
        let mut suggestions = self.enter(&mut findings)?;
        let autopilot = run_autopilot(app, &writer, self.job, &mut suggestions)?;
        let run = Reported { job: self.job, engine: self.engine(), usage: self.usage };
        report::publish(app, &writer, run, &findings, &suggestions)?;
        drop(writer);
        app.deliver_alerts(lock)?;

        let waiting = (self.engine() == Engine::Agent).then(|| app.waiting_questions()).transpose()?;
        let outcome =
            self.outcome(findings, &suggestions, Some(report_path(&app.workspace, app.clock.today(), self.job)));
        Ok(Outcome { autopilot, questions: waiting.map(|waiting| waiting.len()), ..outcome })
    }

    fn dry(&mut self) -> Result<Outcome> {
        let mut findings = self.find()?;
        let suggestions = self.enter(&mut findings)?;
        Ok(self.outcome(findings, &suggestions, None))
    }

    /// The model's part comes first, as tidy builds on it. Neither part changes a memory file.
    fn find(&mut self) -> Result<Findings> {
        let Self { app, job, options, .. } = *self;
        let summary = put_questions(app, job, options, &mut self.usage)?;
        let findings = match job {
            Job::Reflect => reflect::find(app, options.since)?,
            Job::Dream => dream::find(app, options.seed)?,
            Job::Expire => expire::preview(app)?,
            Job::Drift => drift::find(app)?,
            Job::Tidy => tidy::find(app, app.config.answerer().is_some())?,
        };
        Ok(Findings { summary: summary.unwrap_or(findings.summary), ..findings })
    }

    fn enter(&self, findings: &mut Findings) -> Result<Suggestions> {
        let mut suggestions = self.app.current_suggestions()?;
        suggestions.add_all(self.job, std::mem::take(&mut findings.suggestions));
        report::choose_items(self.app, self.job, &mut suggestions)?;
        Ok(suggestions)
    }

    fn engine(&self) -> Engine {
        if self.job == Job::Expire { Engine::Rules } else { self.app.config.engine() }
    }

    fn outcome(&self, findings: Findings, suggestions: &Suggestions, report: Option<WorkspacePath>) -> Outcome {
        Outcome {
            job: self.job,
            engine: self.engine(),
            dry_run: report.is_none(),
            report,
            summary: findings.summary.as_text(Language::English),
            suggestions: suggestions.open_of(self.job).iter().map(|item| item.view(findings.language)).collect(),
            warnings: Vec::new(),
            plan: findings.plan,
            usage: self.usage,
            autopilot: None,
            questions: None,
        }
    }

    fn note_for_status(&self, result: &Result<Outcome>) -> Result<()> {
        let run = LastRun {
            at: self.app.clock.now(),
            ok: result.is_ok(),
            engine: result.as_ref().ok().map(|outcome| outcome.engine),
            summary: result.as_ref().map_or_else(explain, |outcome| outcome.summary.clone()),
            warnings: self.app.warnings.so_far().into_iter().take(20).collect(),
            usage: self.usage,
        };
        self.app.store()?.save_run(self.job, &run)
    }
}
