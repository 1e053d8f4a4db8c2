//! A job's report: the open items first, then what the run did.

use anyhow::Result;

use super::plan::Plan;
use super::{expire, tidy};
use crate::app::App;
use crate::config::{Engine, Job};
use crate::history::audit::Head;
use crate::history::trust::unloaded::{self, Unloaded};
use crate::history::wipes;
use crate::knowledge::tasks::Task;
use crate::llm::{Usage, estimate_tokens};
use crate::review::{Suggestions, learning, link_to, shortlist};
use crate::store::{Archived, Moves, Tier, WaitingQuestion};
use crate::text::{Language, phrase, shorten};
use crate::workspace::Citation;
use crate::workspace::markdown::escape;

const MAX_LISTED: usize = 100;
const MAX_QUOTE_CHARS: usize = 200;

pub fn text_of(app: &App, job: Job, plan: &Plan, suggestions: &Suggestions, usage: Usage) -> Result<String> {
    let language = plan.language;
    let store = app.store()?;
    let mut report = Report { text: String::new(), language };
    report.paragraph(&format!("# {}", phrase(language, &job.to_string(), &[&app.clock.today()])));
    for wipe in wipes::take_for_report(app.history()?)? {
        let path = escape(&wipe.path);
        report.paragraph(&phrase(language, "wiped", &[&path, &wipe.entries, &wipe.removed, &wipe.operation, &path]));
        app.warnings.add(wipe.sentence());
    }
    for file in unloaded::core_files(app.history()?, &app.workspace.list()) {
        let path = escape(&file.path);
        report.paragraph(&format!("**{}** {}", file.state(language, &path), Unloaded::way_back(language, &path)));
    }
    let overviews = plan.overviews.as_deref().unwrap_or_default();
    for (at, overview) in overviews.iter().enumerate() {
        if at == 0 || overview.before != overview.after {
            report.paragraph(&tidy::report_opening(overview, language));
        }
    }
    let mute_rules = learning::proposed_mutes(store, &suggestions.open_of(job), app.config.review.learn_after)?;
    report.text += &shortlist::open_items(suggestions, job, &mute_rules, &app.renderer()?);
    let dead_names = overviews.iter().flat_map(|overview| &overview.dead_names);
    report.list("dead-names", dead_names.map(|(line, name)| format!("{} {}", link_to(line), escape(name))));
    report.list("draw", plan.draw.iter().flatten().map(|line| quoted(&line.citation)));
    if let Some(moves) = &plan.moves {
        report.moves(&expire::moves_of_today(app, moves)?);
    }
    // Read before the warnings are listed, as it may add some.
    let tasks = if job == Job::Reflect { app.task_ledger()?.tasks } else { Vec::new() };
    report.list("warnings", app.warnings.so_far().iter().map(|warning| escape(warning)));
    report.this_run(plan, usage, &app.waiting_questions()?);
    report.list("top-tasks", tasks.iter().filter(|task| task.tier == Tier::High).map(task_line));
    Ok(report.text + &format!("---\n\n{}\n", phrase(language, "head", &[&Head::of(store)?.hash])))
}

struct Report {
    text: String,
    language: Language,
}

impl Report {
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
        let line_of = |moved: &Archived| {
            format!("{} → {}", escape(&shorten(moved.label(), MAX_QUOTE_CHARS)), link_to(&moved.in_archive()))
        };
        self.list("archived", moves.archived.iter().map(line_of));
        self.paragraph(&phrase(self.language, "restore-hint", &[]));
        self.list("open-tasks", moves.open_tasks.iter().map(quoted));
        self.list("pointing-links", moves.links.iter().map(quoted));
    }

    fn this_run(&mut self, plan: &Plan, usage: Usage, waiting: &[WaitingQuestion]) {
        let mut lines = vec![plan.summary.as_markdown(self.language), phrase(self.language, "engine", &[&plan.engine])];
        if let Some(unread @ 1..) = plan.unread_lines {
            lines.push(phrase(self.language, "unread-lines", &[&unread]));
        }
        if plan.engine == Engine::Agent && !waiting.is_empty() {
            let tokens: usize = waiting.iter().map(|question| estimate_tokens(&question.prompt)).sum();
            lines.push(phrase(self.language, "questions-waiting", &[&waiting.len(), &tokens]));
        }
        if plan.engine == Engine::Llm || usage.calls > 0 {
            lines.push(phrase(self.language, "usage", &[&usage.calls, &usage.tokens, &usage.dropped]));
        }
        self.list("this-run", lines);
    }
}

fn quoted(citation: &Citation) -> String {
    format!("{} {}", link_to(citation), escape(&shorten(&citation.text, MAX_QUOTE_CHARS)))
}

fn task_line(task: &Task) -> String {
    format!("`{}` {} · {} · {}", task.id, escape(&task.line.plain), escape(&task.reason), link_to(&task.citation))
}
