//! Gathers what reflect reads, and puts its parts together.

use anyhow::Result;
use jiff::civil::Date;

use crate::ask::{Answer, StrongModel};
use crate::config::Engine;
use crate::jobs::reflect::{
    Judging, Portion, Progress, Snapshot, find_broken_links, find_duplicates, find_index_upkeep, find_overflow,
    find_stale_entries, first_day_of_first_run,
};
use crate::jobs::tidy::Tidier;
use crate::jobs::{Plan, language_of};
use crate::judge::{AgentJudge, Judge, ModelJudge, RuleJudge};
use crate::knowledge::entities::Proposer;
use crate::knowledge::tasks::{question_on_tasks, ties_after};
use crate::review::Suggestions;
use crate::site::Site;
use crate::store::index::Line;
use crate::store::{AskedLines, Opinions, Subject, TaskTies, WaitingQuestion};
use crate::suggestions::Suggestion;
use crate::text::{Language, dates};
use crate::workspace::{Document, Listing};

/// Entity pages are proposed from so many days of notes.
const DAYS_FOR_ENTITIES: i64 = 30;

pub fn plan(
    site: &Site,
    since: Option<Date>,
    mut model: Option<&mut StrongModel>,
    keep: &mut dyn FnMut(Portion) -> Result<()>,
) -> Result<Plan> {
    let engine = site.config.engine();
    let listing = site.workspace.list();
    let mut judge: Box<dyn Judge> = match model.as_deref_mut() {
        Some(model) => Box::new(ModelJudge::new(model, &site.config.llm, &site.warnings)?),
        None if engine == Engine::Agent => Box::new(RuleJudge { engine: Engine::Local }),
        None => Box::new(RuleJudge { engine }),
    };
    let progress = progress_of(site, judge.as_ref(), &listing, since)?;
    let mut agent = (engine == Engine::Agent).then(|| Agent::of(site, &listing, since)).transpose()?;
    let first_day = agent.iter().map(|agent| agent.progress.first_day()).fold(progress.first_day(), Date::min);
    let input = Input::gather(site, listing, first_day)?;

    let summary = input.judging(&progress).run(judge.as_mut(), keep)?;
    // The judge borrows the model, which the tasks need next.
    drop(judge);
    let mut plan = Plan::new(engine, input.language, summary, input.standing_findings()?);
    if let Some(model) = model {
        let fell_back = |error: &anyhow::Error| format!("tasks were tied to priorities by their words only: {error:#}");
        plan.task_ties = tie_tasks(site, model).inspect_err(|error| site.warnings.add(fell_back(error))).ok();
    }
    if let Some(agent) = &mut agent {
        input.judging(&agent.progress).run(&mut agent.judge, keep)?;
        plan.questions.extend(leave_question_on_tasks(site)?);
    }
    Ok(plan)
}

/// What the agent's answer to a waiting question comes to.
pub fn portion_of_answer(site: &Site, asked: &AskedLines, answer: &Answer) -> Result<Portion> {
    let listing = site.workspace.list();
    let agent = Agent::of(site, &listing, None)?;
    let input = Input::gather(site, listing, asked.first_day.unwrap_or(site.clock.today()))?;
    Ok(input.judging(&agent.progress).answered(asked, answer))
}

/// The agent as a second judge, after the rules.
struct Agent<'a> {
    judge: AgentJudge<'a>,
    progress: Progress,
}

impl<'a> Agent<'a> {
    fn of(site: &'a Site, listing: &Listing, since: Option<Date>) -> Result<Self> {
        let waiting = site.waiting_questions()?;
        let on_lines: Vec<&AskedLines> = waiting.iter().filter_map(|question| question.subject.lines()).collect();
        let judge = AgentJudge::new(&site.config.llm, on_lines.len())?;
        let mut progress = progress_of(site, &judge, listing, since)?;
        progress.waiting = on_lines.iter().flat_map(|asked| &asked.judged).copied().collect();
        Ok(Self { judge, progress })
    }
}

fn progress_of(site: &Site, judge: &dyn Judge, listing: &Listing, since: Option<Date>) -> Result<Progress> {
    let today = site.clock.today();
    let first_run = first_day_of_first_run(&site.workspace, listing, &site.clock, site.config.reflect.first_days);
    Progress::load(site.store()?, judge, today, first_run, since)
}

struct Input<'a> {
    site: &'a Site,
    snapshot: Snapshot<'a>,
    earlier: Suggestions,
    language: Language,
}

impl<'a> Input<'a> {
    /// With the notes from a day on, and those that can still confirm an entry.
    fn gather(site: &'a Site, listing: Listing, first_day: Date) -> Result<Self> {
        let mut snapshot =
            Snapshot::without_notes(&site.workspace, &site.clock, listing, site.sightings()?, &site.warnings);
        let confirming_from = dates::plus(site.clock.today(), -i64::from(site.config.reflect.stale_days));
        snapshot.read_notes(first_day.min(confirming_from), site.config.expire.note_days, &site.warnings);
        let language =
            site.config.language.unwrap_or_else(|| language_of(snapshot.long_term.iter().chain(&snapshot.notes)));
        Ok(Self { site, snapshot, earlier: site.current_suggestions()?, language })
    }

    fn judging<'r>(&'r self, progress: &'r Progress) -> Judging<'r> {
        Judging {
            snapshot: &self.snapshot,
            progress,
            earlier: &self.earlier,
            language: self.language,
            show_progress: &self.site.environment.show_progress,
            warnings: &self.site.warnings,
        }
    }

    /// What follows from the files as they are, and needs no judge.
    fn standing_findings(&self) -> Result<Vec<Suggestion>> {
        let Self { site, snapshot, earlier, language } = self;
        let mut found = find_stale_entries(snapshot, site.config.reflect.stale_days);
        found.extend(find_duplicates(snapshot));
        found.extend(find_broken_links(snapshot));
        found.extend(find_index_upkeep(snapshot));
        let no_opinions = Opinions::default();
        let tidier = site.tidier(&site.workspace.core_path(), &snapshot.listing, *language, &no_opinions);
        let tidier = Tidier { earlier: earlier.all().collect(), ..tidier };
        found.extend(snapshot.core().and_then(|core| find_overflow(core, &tidier)));
        let long_term = snapshot.long_term.iter().chain(&snapshot.instructions).flat_map(Document::prose);
        let proposer = Proposer {
            workspace: &site.workspace,
            earlier,
            pages: &snapshot.entity_pages(),
            lines: &long_term.chain(snapshot.last_days(DAYS_FOR_ENTITIES)).map(Line::of).collect::<Vec<_>>(),
            limits: &site.config.entities,
            language: *language,
        };
        found.extend(proposer.proposals()?);
        Ok(found)
    }
}

fn tie_tasks(site: &Site, model: &mut StrongModel) -> Result<TaskTies> {
    let ledger = site.task_ledger()?;
    let earlier = site.store()?.task_ties()?;
    match question_on_tasks(&ledger, &earlier, &site.config.llm)?.filter(|_| model.calls_left() > 0) {
        Some(on_tasks) => model.ask(&on_tasks.question, |answer| ties_after(earlier, &on_tasks.asked, answer, &ledger)),
        None => Ok(earlier),
    }
}

/// One waits at a time.
fn leave_question_on_tasks(site: &Site) -> Result<Option<WaitingQuestion>> {
    if site.waiting_questions()?.iter().any(|question| matches!(question.subject, Subject::Tasks(_))) {
        return Ok(None);
    }
    let on_tasks = question_on_tasks(&site.task_ledger()?, &site.store()?.task_ties()?, &site.config.llm)?;
    Ok(on_tasks
        .map(|on_tasks| WaitingQuestion::new(&on_tasks.question, Subject::Tasks(on_tasks.asked), site.clock.today())))
}
