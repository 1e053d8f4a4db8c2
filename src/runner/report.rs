//! A job's report: the open items first, then what the run did.

use anyhow::Result;

use super::{expire, tidy_report};
use crate::ask::{Usage, estimate_tokens};
use crate::config::{Engine, Job};
use crate::history::audit::Head;
use crate::history::unloaded::{self, Unloaded};
use crate::history::wipes;
use crate::jobs::Plan;
use crate::knowledge::tasks::Task;
use crate::markdown::escape;
use crate::review::{Suggestions, learning, link_to, morning};
use crate::site::Site;
use crate::store::{Archived, Moves, Tier, WaitingQuestion};
use crate::suggestions::phrase;
use crate::text::{Language, shorten};
use crate::workspace::Citation;

const MAX_LISTED: usize = 100;
const MAX_QUOTE_CHARS: usize = 200;

pub fn text_of(site: &Site, job: Job, plan: &Plan, suggestions: &Suggestions, usage: Usage) -> Result<String> {
    let language = plan.language;
    let store = site.store()?;
    let mut report = Report { text: String::new(), language };
    report.paragraph(&format!("# {}", phrase(language, &job.to_string(), &[&site.clock.today()])));
    for wipe in wipes::take_for_report(site.history()?)? {
        let path = escape(&wipe.path);
        report.paragraph(&phrase(language, "wiped", &[&path, &wipe.entries, &wipe.removed, &wipe.operation, &path]));
        site.warnings.add(wipe.sentence());
    }
    for file in unloaded::core_files(site.history()?, &site.workspace.list()) {
        let path = escape(&file.path);
        report.paragraph(&format!("**{}** {}", file.state(language, &path), Unloaded::way_back(language, &path)));
    }
    let overviews = plan.overviews.as_deref().unwrap_or_default();
    for (at, overview) in overviews.iter().enumerate() {
        if at == 0 || overview.before != overview.after {
            report.paragraph(&tidy_report::opening(overview, language));
        }
    }
    let mute_rules = learning::proposed_mutes(store, &suggestions.open_of(job), site.config.review.learn_after)?;
    report.text += &morning::open_items(suggestions, job, &mute_rules, &site.renderer()?);
    let dead_names = overviews.iter().flat_map(|overview| &overview.dead_names);
    report.list("dead-names", dead_names.map(|(line, name)| format!("{} {}", link_to(line), escape(name))));
    report.list("draw", plan.draw.iter().flatten().map(|line| quoted(&line.citation)));
    if let Some(moves) = &plan.moves {
        report.moves(&expire::moves_of_today(site, moves)?);
    }
    // Read before the warnings are listed, as it may add some.
    let tasks = if job == Job::Reflect { site.task_ledger()?.tasks } else { Vec::new() };
    report.list("warnings", site.warnings.so_far().iter().map(|warning| escape(warning)));
    report.this_run(plan, usage, &site.waiting_questions()?);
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
