//! Gathers what reflect reads, and puts its parts together.

use anyhow::Result;
use jiff::civil::Date;

use super::contract::Judge;
use super::judged_batch::JudgedBatch;
use super::judging::Judging;
use super::progress::{Progress, first_day_of_first_run};
use super::question::{AgentJudge, ModelJudge};
use super::snapshot::Snapshot;
use super::task_question::{question_on_tasks, ties_after};
use crate::app::App;
use crate::base::EntryKey;
use crate::config::{Engine, Job};
use crate::jobs::checks::{
    RuleJudge, find_broken_links, find_duplicates, find_index_upkeep, find_overflow, find_stale_entries,
};
use crate::jobs::plan::{Plan, language_of};
use crate::jobs::tidy::Tidier;
use crate::knowledge::entities::Proposer;
use crate::llm::{Answer, StrongModel};
use crate::review::edits::masked_line;
use crate::review::{Suggestion, Suggestions};
use crate::store::{AskedLines, Opinions, Subject, TaskTies, WaitingQuestion};
use crate::text::{Language, dates};
use crate::workspace::{Document, Listing};

pub fn plan(
    app: &App,
    since: Option<Date>,
    mut model: Option<&mut StrongModel>,
    keep: &mut dyn FnMut(JudgedBatch) -> Result<()>,
) -> Result<Plan> {
    let engine = app.config.engine();
    let listing = app.workspace.list();
    let mut judge: Box<dyn Judge> = match model.as_deref_mut() {
        Some(model) => Box::new(ModelJudge::new(model, &app.config.llm, &app.warnings)?),
        None if engine == Engine::Agent => Box::new(RuleJudge { engine: Engine::Local }),
        None => Box::new(RuleJudge { engine }),
    };
    let progress = progress_of(app, judge.as_ref(), &listing, since)?;
    let mut agent = (engine == Engine::Agent).then(|| Agent::of(app, &listing, since)).transpose()?;
    let first_day = agent.iter().map(|agent| agent.progress.first_day()).fold(progress.first_day(), Date::min);
    let mut input = Input::gather(app, listing, first_day)?;
    tell_of_secrets(app, &input.snapshot)?;
    let recheck = input.judging(&progress).recheck();
    recheck.enter(&mut input.earlier);
    keep(recheck)?;
    let summary = input.judging(&progress).run(judge.as_mut(), keep)?;
    // The judge borrows the model, which the tasks need next.
    drop(judge);
    let mut plan = Plan::new(engine, input.language, summary, input.standing_findings()?);
    if matches!(engine, Engine::Rules | Engine::Local) {
        plan.unread_lines = Some(input.snapshot.unread_by_a_model(&progress));
    }
    if let Some(model) = model {
        let fell_back = |error: &anyhow::Error| format!("tasks were tied to priorities by their words only: {error:#}");
        plan.task_ties = tie_tasks(app, model).inspect_err(|error| app.warnings.add(fell_back(error))).ok();
    }
    if let Some(agent) = &mut agent {
        input.judging(&agent.progress).run(&mut agent.judge, keep)?;
        plan.questions.extend(leave_question_on_tasks(app)?);
    }
    Ok(plan)
}

/// Holds the open suggestions to what is certain, and judges no new line.
pub fn recheck(app: &App, suggestions: &mut Suggestions) -> Result<()> {
    let listing = app.workspace.list();
    let progress = progress_of(app, &RuleJudge { engine: Engine::Rules }, &listing, None)?;
    let input = Input::gather(app, listing, app.clock.today())?;
    input.judging(&progress).recheck().enter(suggestions);
    suggestions.add_all(Job::Reflect, input.standing_findings()?);
    Ok(())
}

/// Once for each line. `doctor` and `check` go on naming them.
fn tell_of_secrets(app: &App, snapshot: &Snapshot) -> Result<()> {
    let all = snapshot.long_term.iter().chain(&snapshot.instructions);
    for document in all.filter(|document| app.workspace.role_of(document).is_always_loaded()) {
        let key_of = |line: usize| EntryKey::of_entry(&document.path, &masked_line(document, line - 1));
        let lines: Vec<EntryKey> = document.lines_with_secrets().map(key_of).collect();
        if app.is_preview || app.store()?.note_told_secrets(&lines)? {
            app.warnings.extend(
                document.secrets_warning(true).map(|exposure| format!("{exposure}; `memsleep purge` removes it")),
            );
        }
    }
    Ok(())
}

/// What the agent's answer to a waiting question comes to.
pub fn portion_of_answer(app: &App, asked: &AskedLines, answer: &Answer) -> Result<JudgedBatch> {
    let listing = app.workspace.list();
    let agent = Agent::of(app, &listing, None)?;
    let input = Input::gather(app, listing, asked.first_day.unwrap_or(app.clock.today()))?;
    Ok(input.judging(&agent.progress).answered(asked, answer))
}

/// The agent as a second judge, after the rules.
struct Agent<'a> {
    judge: AgentJudge<'a>,
    progress: Progress,
}

impl<'a> Agent<'a> {
    fn of(app: &'a App, listing: &Listing, since: Option<Date>) -> Result<Self> {
        let waiting = app.waiting_questions()?;
        let on_lines: Vec<&AskedLines> = waiting.iter().filter_map(|question| question.subject.lines()).collect();
        let judge = AgentJudge::new(&app.config.llm, on_lines.len())?;
        let mut progress = progress_of(app, &judge, listing, since)?;
        progress.waiting = on_lines.iter().flat_map(|asked| &asked.judged).copied().collect();
        Ok(Self { judge, progress })
    }
}

fn progress_of(app: &App, judge: &dyn Judge, listing: &Listing, since: Option<Date>) -> Result<Progress> {
    let today = app.clock.today();
    let first_run = first_day_of_first_run(&app.workspace, listing, &app.clock, app.config.reflect.first_days);
    Progress::load(app.store()?, judge, today, first_run, since)
}

struct Input<'a> {
    app: &'a App,
    snapshot: Snapshot<'a>,
    earlier: Suggestions,
    language: Language,
}

impl<'a> Input<'a> {
    /// With the notes from a day on, those that open findings cite, and those that may have facts for entity pages.
    fn gather(app: &'a App, listing: Listing, first_day: Date) -> Result<Self> {
        let App { workspace, clock, config, warnings, .. } = app;
        let earlier = app.current_suggestions()?;
        let mut snapshot = Snapshot::without_notes(workspace, clock, listing, app.sightings()?, warnings);
        let open = earlier.all().filter(|item| item.is_open() && item.is_by_the_rules());
        let cited = open.flat_map(|item| &item.evidence).filter_map(|seen| seen.date);
        let has_pages = snapshot.long_term.iter().any(|page| page.place.is_derived());
        let for_pages = has_pages.then(|| dates::plus(clock.today(), -i64::from(config.reflect.stale_days)));
        snapshot.read_notes(cited.chain(for_pages).fold(first_day, Date::min), config.expire.note_days, warnings);
        snapshot.mark_outside_text(&app.outside_text()?);
        let language = config.language.unwrap_or_else(|| language_of(snapshot.long_term.iter().chain(&snapshot.notes)));
        Ok(Self { app, snapshot, earlier, language })
    }

    fn judging<'r>(&'r self, progress: &'r Progress) -> Judging<'r> {
        Judging {
            snapshot: &self.snapshot,
            progress,
            earlier: &self.earlier,
            language: self.language,
            show_progress: &self.app.environment.show_progress,
            warnings: &self.app.warnings,
        }
    }

    /// What follows from the files as they are, and needs no judge.
    fn standing_findings(&self) -> Result<Vec<Suggestion>> {
        let Self { app, snapshot, earlier, language } = self;
        let mut found = find_stale_entries(snapshot);
        found.extend(find_duplicates(snapshot, &app.config.expire));
        found.extend(find_broken_links(snapshot));
        found.extend(find_index_upkeep(snapshot));
        let no_opinions = Opinions::default();
        let tidier = app.tidier(&app.workspace.core_path(), &snapshot.listing, *language, &no_opinions);
        let tidier = Tidier { earlier: earlier.all().collect(), ..tidier };
        found.extend(snapshot.core().and_then(|core| find_overflow(core, &tidier)));
        let labelled = snapshot.notes.iter().flat_map(Document::prose).filter(|line| line.labels.entity.is_some());
        let proposer = Proposer {
            workspace: &app.workspace,
            earlier,
            pages: &snapshot.entity_pages(),
            labelled: &labelled.collect::<Vec<_>>(),
            limits: &app.config.entities,
            language: *language,
        };
        found.extend(proposer.proposals());
        Ok(found)
    }
}

fn tie_tasks(app: &App, model: &mut StrongModel) -> Result<TaskTies> {
    let ledger = app.task_ledger()?;
    let earlier = app.store()?.task_ties()?;
    match question_on_tasks(&ledger, &earlier, &app.config.llm)?.filter(|_| model.calls_left() > 0) {
        Some(on_tasks) => model.ask(&on_tasks.question, |answer| ties_after(earlier, &on_tasks.asked, answer, &ledger)),
        None => Ok(earlier),
    }
}

/// One waits at a time.
fn leave_question_on_tasks(app: &App) -> Result<Option<WaitingQuestion>> {
    if app.waiting_questions()?.iter().any(|question| matches!(question.subject, Subject::Tasks(_))) {
        return Ok(None);
    }
    let on_tasks = question_on_tasks(&app.task_ledger()?, &app.store()?.task_ties()?, &app.config.llm)?;
    Ok(on_tasks
        .map(|on_tasks| WaitingQuestion::new(&on_tasks.question, Subject::Tasks(on_tasks.asked), app.clock.today())))
}
