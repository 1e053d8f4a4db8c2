//! A job's report: the open items first, then what the run did.

use std::fmt::Write;

use anyhow::Result;

use super::Plan;
use crate::config::{Engine, Job};
use crate::history::audit::Head;
use crate::history::{Writer, wipes};
use crate::knowledge::tasks::{self, Tier};
use crate::models::Usage;
use crate::review::{Book, files, link, morning, say};
use crate::text::shorten;
use crate::workspace::Citation;
use crate::workspace::inline::escape;

const MAX_LISTED: usize = 100;

fn quoted(citation: &Citation) -> String {
    format!("{} {}", link(citation), escape(&shorten(&citation.text, 200)))
}

pub fn write(writer: &Writer, job: Job, plan: &Plan, book: &Book, usage: Usage) -> Result<()> {
    let (site, language) = (writer.site, plan.language);
    let moves = plan.moves.as_ref().map(|moves| moves.of_the_day(site)).transpose()?;
    let word = |key: &str| say(language, key, &[]);
    let list = |key: &str, lines: Vec<String>| {
        let more = (lines.len() > MAX_LISTED).then(|| format!("- … {}\n", lines.len() - MAX_LISTED));
        let items: String = lines.iter().take(MAX_LISTED).map(|line| format!("- {line}\n")).chain(more).collect();
        if items.is_empty() { items } else { format!("## {}\n\n{items}\n", word(key)) }
    };
    let mut text = format!("# {}\n\n", say(language, &job.to_string(), &[&site.today()]));
    for wipe in wipes::take_for_report(site)? {
        let path = escape(&wipe.path);
        text +=
            &format!("{}\n\n", say(language, "wiped", &[&path, &wipe.entries, &wipe.removed, &wipe.operation, &path]));
        site.warn(wipe.sentence());
    }
    text += &morning::section(site, book, job, language);
    text += &list("draw", plan.fragments.iter().flatten().map(|line| quoted(&line.citation)).collect());
    if let Some(moves) = moves.filter(|moves| !moves.archived.is_empty()) {
        let moved = moves
            .archived
            .iter()
            .map(|moved| format!("{} → {}", escape(&shorten(moved.shown(), 200)), link(&moved.now())));
        write!(text, "{}{}\n\n", list("archived", moved.collect()), word("restore-hint"))?;
        text += &list("open-tasks", moves.open_tasks.iter().map(quoted).collect());
        text += &list("pointing-links", moves.links.iter().map(quoted).collect());
    }
    let high = if job == Job::Reflect { tasks::current(site)?.tasks } else { Vec::new() };
    text += &list("warnings", site.warnings().iter().map(|warning| escape(warning)).collect());
    let mut run = vec![plan.summary.worded(language, escape), say(language, "engine", &[&plan.engine])];
    run.extend(
        (plan.engine == Engine::Llm).then(|| say(language, "usage", &[&usage.calls, &usage.tokens, &usage.dropped])),
    );
    text += &list("this-run", run);
    let high = high.iter().filter(|task| task.tier == Tier::High);
    text += &list(
        "top-tasks",
        high.map(|task| {
            format!("`{}` {} · {} · {}", task.id, escape(&task.words), escape(&task.reason), link(&task.citation))
        })
        .collect(),
    );
    writeln!(text, "---\n\n{}", say(language, "head", &[&Head::of(site.store()?)?.hash]))?;
    files::write_report(writer, job, &text)
}
