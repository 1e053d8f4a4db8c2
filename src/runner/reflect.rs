//! Gathers what reflect reads, and puts its parts together.

use anyhow::Result;
use jiff::civil::Date;

use crate::ask::{Answer, StrongModel};
use crate::config::{Engine, Job};
use crate::edits::masked_line;
use crate::ids::EntryKey;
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
use crate::store::{AskedLines, Opinions, Subject, TaskTies, WaitingQuestion};
use crate::suggestions::Suggestion;
use crate::text::{Language, dates};
use crate::workspace::{Document, Listing};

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
    let mut input = Input::gather(site, listing, first_day)?;
    tell_of_secrets(site, &input.snapshot)?;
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
        plan.task_ties = tie_tasks(site, model).inspect_err(|error| site.warnings.add(fell_back(error))).ok();
    }
    if let Some(agent) = &mut agent {
        input.judging(&agent.progress).run(&mut agent.judge, keep)?;
        plan.questions.extend(leave_question_on_tasks(site)?);
    }
    Ok(plan)
}

/// Holds the open suggestions to what is certain, and judges no new line.
pub fn recheck(site: &Site, suggestions: &mut Suggestions) -> Result<()> {
    let listing = site.workspace.list();
    let progress = progress_of(site, &RuleJudge { engine: Engine::Rules }, &listing, None)?;
    let input = Input::gather(site, listing, site.clock.today())?;
    input.judging(&progress).recheck().enter(suggestions);
    suggestions.add_all(Job::Reflect, input.standing_findings()?);
    Ok(())
}

/// Once for each line. `doctor` and `check` go on naming them.
fn tell_of_secrets(site: &Site, snapshot: &Snapshot) -> Result<()> {
    let all = snapshot.long_term.iter().chain(&snapshot.instructions);
    for document in all.filter(|document| site.workspace.role_of(document).is_always_loaded()) {
        let key_of = |line: usize| EntryKey::of_entry(&document.path, &masked_line(document, line - 1));
        let lines: Vec<EntryKey> = document.lines_with_secrets().map(key_of).collect();
        if site.is_preview || site.store()?.note_told_secrets(&lines)? {
            site.warnings.extend(
                document.secrets_warning(true).map(|exposure| format!("{exposure}; `memsleep purge` removes it")),
            );
        }
    }
    Ok(())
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
    /// With the notes from a day on, those that open findings cite, and those that may have facts for entity pages.
    fn gather(site: &'a Site, listing: Listing, first_day: Date) -> Result<Self> {
        let Site { workspace, clock, config, warnings, .. } = site;
        let earlier = site.current_suggestions()?;
        let mut snapshot = Snapshot::without_notes(workspace, clock, listing, site.sightings()?, warnings);
        let open = earlier.all().filter(|item| item.is_open() && item.is_by_the_rules());
        let cited = open.flat_map(|item| &item.evidence).filter_map(|seen| seen.date);
        let has_pages = snapshot.long_term.iter().any(|page| page.place.is_derived());
        let for_pages = has_pages.then(|| dates::plus(clock.today(), -i64::from(config.reflect.stale_days)));
        snapshot.read_notes(cited.chain(for_pages).fold(first_day, Date::min), config.expire.note_days, warnings);
        snapshot.mark_outside_text(&site.outside_text()?);
        let language = config.language.unwrap_or_else(|| language_of(snapshot.long_term.iter().chain(&snapshot.notes)));
        Ok(Self { site, snapshot, earlier, language })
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
        let mut found = find_stale_entries(snapshot);
        found.extend(find_duplicates(snapshot, &site.config.expire));
        found.extend(find_broken_links(snapshot));
        found.extend(find_index_upkeep(snapshot));
        let no_opinions = Opinions::default();
        let tidier = site.tidier(&site.workspace.core_path(), &snapshot.listing, *language, &no_opinions);
        let tidier = Tidier { earlier: earlier.all().collect(), ..tidier };
        found.extend(snapshot.core().and_then(|core| find_overflow(core, &tidier)));
        let labelled = snapshot.notes.iter().flat_map(Document::prose).filter(|line| line.labels.entity.is_some());
        let proposer = Proposer {
            workspace: &site.workspace,
            earlier,
            pages: &snapshot.entity_pages(),
            labelled: &labelled.collect::<Vec<_>>(),
            limits: &site.config.entities,
            language: *language,
        };
        found.extend(proposer.proposals());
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
