//! A job's report: the open items first, then what the run did.

use anyhow::Result;

use super::checks::is_overflow;
use super::expire;
use super::plan::{Findings, Plan};
use super::tidy::{self, Overview};
use crate::app::App;
use crate::base::SuggestionId;
use crate::config::{Engine, Job};
use crate::history::audit::Head;
use crate::history::trust::unloaded::{self, Unloaded};
use crate::history::{Writer, wipes};
use crate::knowledge::tasks::Task;
use crate::llm::estimate_tokens;
use crate::review::{Phrase, Renderer, ReportFolder, Suggestions, learning, report_path, reports, shortlist};
use crate::store::{Archived, Moves, StoredQuestion, Usage};
use crate::text::{Language, phrase, shorten};
use crate::workspace::Citation;
use crate::workspace::layout::PREVIEW_FILE;
use crate::workspace::markdown::inert;

const MAX_LISTED: usize = 100;
const MAX_QUOTE_CHARS: usize = 200;

/// The run that a report is about.
#[derive(Clone, Copy)]
pub struct Reported {
    pub job: Job,
    pub engine: Engine,
    pub usage: Usage,
}

/// Brings the suggestions up to date with the files, and picks those for today's report.
pub fn choose_items(app: &App, job: Job, suggestions: &mut Suggestions) -> Result<()> {
    suggestions.advance(app.history()?);
    if app.config.review.autopilot {
        let count = shortlist::set_spare_promotions_aside(suggestions);
        app.warnings
            .extend((count > 0).then(|| format!("additions that would need your answer were set aside: {count}")));
        shortlist::list_the_automatic(suggestions, job);
    }
    if job != Job::Tidy {
        shortlist::take_turns(suggestions, job, app.config.review.max_items.into());
        return Ok(());
    }
    // Tidy's are few, and only together do they make the file fit.
    shortlist::take_turns(suggestions, job, usize::MAX);
    if !suggestions.open_of(job).is_empty() {
        let overtaken = suggestions.all().filter(|item| item.is_open() && is_overflow(item));
        for id in overtaken.map(|item| item.id.clone()).collect::<Vec<SuggestionId>>() {
            suggestions.make_obsolete(&id, Phrase::new("tidy-took-over", &[]));
        }
    }
    Ok(())
}

/// Saves the suggestions, writes today's report, and brings the earlier ones up to date.
pub fn publish(
    app: &App,
    writer: &Writer,
    run: Reported,
    findings: &Findings,
    suggestions: &Suggestions,
) -> Result<()> {
    let store = app.store()?;
    store.atomically(|| {
        store.set_report_language(findings.language)?;
        suggestions.save(store)
    })?;
    let text = text_of(app, run, findings, suggestions)?;
    // Somebody may have ticked a box in today's report while the job ran.
    app.apply_ticks(writer)?;
    let folder = ReportFolder::of(writer);
    folder.write(writer, report_path(&app.workspace, app.clock.today(), run.job).name(), &text)?;
    if let Plan::Tidy { files } = &findings.plan {
        if !suggestions.open_of(run.job).is_empty() {
            folder.write(writer, PREVIEW_FILE, &tidy::preview_text(files, findings.language))?;
        } else if folder.read(PREVIEW_FILE).is_some() {
            folder.remove(writer, PREVIEW_FILE)?;
        }
    }
    reports::prune(writer, suggestions, run.job)?;
    reports::rewrite_all(writer, &app.stored_suggestions()?, &app.renderer()?)
}

fn text_of(app: &App, run: Reported, findings: &Findings, suggestions: &Suggestions) -> Result<String> {
    let (job, language) = (run.job, findings.language);
    let store = app.store()?;
    let renderer = &app.renderer()?;
    let mut report = Report { text: String::new(), language, renderer };
    report.paragraph(&format!("# {}", phrase(language, &job.to_string(), &[&app.clock.today()])));
    for wipe in wipes::take_for_report(app.history()?)? {
        let path = inert(&wipe.path);
        report.paragraph(&phrase(language, "wiped", &[&path, &wipe.entries, &wipe.removed, &wipe.operation, &path]));
        app.warnings.add(wipe.sentence());
    }
    for file in unloaded::core_files(app.history()?) {
        let path = inert(&file.path);
        report.paragraph(&format!("**{}** {}", file.state(language, &path), Unloaded::way_back(language, &path)));
    }
    let overviews: &[Overview] = if let Plan::Tidy { files } = &findings.plan { files } else { &[] };
    for (at, overview) in overviews.iter().enumerate() {
        if at == 0 || overview.before != overview.after {
            report.paragraph(&tidy::report_opening(overview, language));
        }
    }
    let mute_rules = learning::proposed_mutes(store, &suggestions.open_of(job), app.config.review.learn_after)?;
    report.text += &shortlist::open_items(suggestions, job, &mute_rules, renderer);
    let dead_names = overviews.iter().flat_map(|overview| &overview.dead_names);
    report.list("dead-names", dead_names.map(|(line, name)| format!("{} {}", renderer.link_to(line), inert(name))));
    match &findings.plan {
        Plan::Dream { fragments } => report.list("draw", fragments.iter().map(|line| quoted(&line.citation, renderer))),
        Plan::Expire(moves) => report.moves(&expire::moves_of_today(app, moves)?),
        Plan::Reflect { .. } | Plan::Tidy { .. } | Plan::Drift {} => {}
    }
    // Read before the warnings are listed, as it may add some.
    let tasks =
        if job == Job::Reflect { app.rank_tasks(|ranking, index| ranking.high_tasks(index))? } else { Vec::new() };
    report.list("warnings", app.warnings.so_far().iter().map(|warning| inert(warning)));
    report.this_run(run, findings, &app.waiting_questions()?);
    report.list("top-tasks", tasks.iter().map(|task| task_line(task, renderer)));
    Ok(report.text + &format!("---\n\n{}\n", phrase(language, "head", &[&Head::of(store)?.hash])))
}

struct Report<'r> {
    text: String,
    language: Language,
    renderer: &'r Renderer<'r>,
}

impl Report<'_> {
    fn paragraph(&mut self, text: &str) {
        self.text += text;
        self.text += "\n\n";
    }

    /// A section with a bullet for each line, unless there is none.
    fn list(&mut self, title_key: &str, lines: impl IntoIterator<Item = String>) {
        let mut lines: Vec<String> = lines.into_iter().collect();
        if lines.is_empty() {
            return;
        }
        if lines.len() > MAX_LISTED {
            let more = lines.split_off(MAX_LISTED).len();
            lines.push(format!("… {more}"));
        }
        self.paragraph(&format!("## {}", phrase(self.language, title_key, &[])));
        self.paragraph(&format!("- {}", lines.join("\n- ")));
    }

    fn moves(&mut self, moves: &Moves) {
        if moves.archived.is_empty() {
            return;
        }
        let renderer = self.renderer;
        let line_of = |moved: &Archived| {
            format!("{} → {}", inert(&shorten(moved.label(), MAX_QUOTE_CHARS)), renderer.link_to(&moved.in_archive()))
        };
        self.list("archived", moves.archived.iter().map(line_of));
        self.paragraph(&phrase(self.language, "restore-hint", &[]));
        self.list("open-tasks", moves.open_tasks.iter().map(|line| quoted(line, renderer)));
        self.list("pointing-links", moves.links.iter().map(|line| quoted(line, renderer)));
    }

    fn this_run(&mut self, Reported { engine, usage, .. }: Reported, findings: &Findings, waiting: &[StoredQuestion]) {
        let mut lines = vec![findings.summary.as_markdown(self.language), phrase(self.language, "engine", &[&engine])];
        if let Plan::Reflect { unread_lines: Some(unread @ 1..) } = findings.plan {
            lines.push(phrase(self.language, "unread-lines", &[&unread]));
        }
        if engine == Engine::Agent && !waiting.is_empty() {
            let tokens: usize = waiting.iter().map(|question| estimate_tokens(&question.prompt)).sum();
            lines.push(phrase(self.language, "questions-waiting", &[&waiting.len(), &tokens]));
        }
        if engine == Engine::Llm || usage.calls > 0 {
            lines.push(phrase(self.language, "usage", &[&usage.calls, &usage.tokens, &usage.dropped]));
        }
        self.list("this-run", lines);
    }
}

fn quoted(citation: &Citation, renderer: &Renderer) -> String {
    format!("{} {}", renderer.link_to(citation), inert(&shorten(&citation.text, MAX_QUOTE_CHARS)))
}

fn task_line(task: &Task, renderer: &Renderer) -> String {
    format!("`{}` {} · {} · {}", task.id, inert(&task.words), inert(&task.reason), renderer.link_to(&task.citation))
}
