//! One run of a job, from the ticks before it to the alerts after it.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::plan::Plan;
use super::recheck::recheck_old_findings;
use super::reflect::{self, JudgedBatch};
use super::storing::{choose_for_report, store_and_report, store_portion};
use super::tidy::{self, Overview};
use super::{dream, expire};
use crate::app::App;
use crate::base::{WorkspacePath, explain};
use crate::config::{Engine, Job};
use crate::history::audit::{self, Head};
use crate::llm::{StrongModel, Usage};
use crate::review::{SuggestionView, Suggestions, report_path};
use crate::store::index::Line;
use crate::store::{Archived, LastRun, Lock, OperationKind};
use crate::text::Language;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub since: Option<Date>,
    pub seed: Option<u64>,
    /// The model calls that failed tries of this run have made.
    pub calls_spent: u32,
    /// Keeps tidy to the rules, whatever the engine is.
    pub is_offline: bool,
}

#[derive(Serialize)]
pub struct Outcome {
    pub job: Job,
    pub engine: Engine,
    pub report: Option<WorkspacePath>,
    pub dry_run: bool,
    pub summary: String,
    pub suggestions: Vec<SuggestionView>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fragments: Option<Vec<Line>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archived: Option<Vec<Archived>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<Overview>>,
    pub usage: Usage,
    /// Where reflect ran without a model, how many lines of the notes none has read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unread_lines: Option<usize>,
    /// On the agent engine, how many questions wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions: Option<usize>,
}

/// Runs a job. Without the job lock it is a dry run.
pub fn run_job(app: &App, job: Job, options: Options, lock: Option<&Lock>) -> Result<Outcome> {
    let head_before = Head::of(app.store()?)?;
    let mut run = Run { app, job, options, model: None };
    let result = match lock {
        Some(lock) => run.for_real(lock).map_err(|error| with_what_stands(app, &head_before, error)),
        None => run.dry(),
    };
    if lock.is_some()
        && let Err(error) = run.note_for_status(&result)
    {
        app.warnings.add(format!("the run was not noted for `status`: {error:#}"));
    }
    result.map(|outcome| Outcome { warnings: app.warnings.take(), ..outcome })
}

/// Notes a run whose process ended before it could do so itself.
pub fn note_crash(app: &App, job: Job, status: &str) -> Result<()> {
    let summary = format!("its process ended with {status}. If memory ran out, raise `models.spare_mib`.");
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
    model: Option<StrongModel>,
}

impl Run<'_> {
    fn for_real(&mut self, lock: &Lock) -> Result<Outcome> {
        let app = self.app;
        recheck_old_findings(app)?;
        app.apply_ticks(&app.writer()?)?;
        app.drop_lapsed_questions()?;
        // Expire needs no model, so it plans under the write lock. The others must not hold it while they think.
        let writer;
        let mut plan;
        if self.job == Job::Expire {
            writer = app.writer()?;
            plan = expire::carry_out(app, &writer)?;
        } else {
            plan = self.plan(&mut |portion| store_portion(app, &portion).map(drop))?;
            writer = app.writer()?;
        }
        let mut suggestions = app.current_suggestions()?;
        self.enter_findings(&mut plan, &mut suggestions)?;
        store_and_report(app, &writer, self.job, &plan, &suggestions, self.usage())?;
        drop(writer);
        app.deliver_alerts(lock)?;
        let questions = (plan.engine == Engine::Agent).then(|| app.waiting_questions()).transpose()?;
        let outcome = self.outcome(plan, &suggestions, Some(report_path(app.clock.today(), self.job)));
        Ok(Outcome { questions: questions.map(|waiting| waiting.len()), ..outcome })
    }

    fn dry(&mut self) -> Result<Outcome> {
        let mut suggestions = self.app.current_suggestions()?;
        let mut plan = self.plan(&mut |portion| {
            portion.enter(&mut suggestions);
            Ok(())
        })?;
        self.enter_findings(&mut plan, &mut suggestions)?;
        Ok(self.outcome(plan, &suggestions, None))
    }

    /// It changes no memory file. `keep` takes each portion that reflect has judged.
    fn plan(&mut self, keep: &mut dyn FnMut(JudgedBatch) -> Result<()>) -> Result<Plan> {
        let app = self.app;
        let engine = if self.options.is_offline { Engine::Rules } else { app.config.engine() };
        if engine == Engine::Llm && self.job != Job::Expire {
            self.model = Some(app.strong_model(self.options.calls_spent)?);
        }
        match self.job {
            Job::Reflect => reflect::plan(app, self.options.since, self.model.as_mut(), keep),
            Job::Dream => dream::plan(app, self.options.seed, self.model.as_mut()),
            Job::Expire => expire::preview(app),
            Job::Tidy => tidy::plan(app, engine, self.model.as_mut()),
        }
    }

    fn enter_findings(&self, plan: &mut Plan, suggestions: &mut Suggestions) -> Result<()> {
        suggestions.add_all(self.job, std::mem::take(&mut plan.findings));
        choose_for_report(self.app, self.job, suggestions)
    }

    fn usage(&self) -> Usage {
        self.model.as_ref().map(StrongModel::usage).unwrap_or_default()
    }

    fn outcome(&self, plan: Plan, suggestions: &Suggestions, report: Option<WorkspacePath>) -> Outcome {
        Outcome {
            job: self.job,
            engine: plan.engine,
            dry_run: report.is_none(),
            report,
            summary: plan.summary.as_text(Language::English),
            suggestions: suggestions.open_of(self.job).iter().map(|item| item.view(plan.language)).collect(),
            warnings: Vec::new(),
            fragments: plan.draw,
            archived: plan.moves.map(|moves| moves.archived),
            files: plan.overviews,
            usage: self.usage(),
            unread_lines: plan.unread_lines,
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
            usage: self.usage(),
        };
        self.app.store()?.save_run(self.job, &run)
    }
}
