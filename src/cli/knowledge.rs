//! `entity`, `edges`, `graph` and `tasks`.

use anyhow::Result;
use console::style;
use serde_json::json;

use super::args::{Entity, Tasks};
use super::output::{self, Output, lines};
use crate::history::Writer;
use crate::knowledge::entities::{self, Addition};
use crate::knowledge::graph::{self, Edge};
use crate::knowledge::task_marks::{self, Correction};
use crate::knowledge::tasks::{self, Task, Tier};
use crate::site::Site;
use crate::text::{one_line, shorten};

/// The low tier has no cap, and JSON has all of it.
const MAX_LOW: usize = 20;

fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("{}\n{body}\n", style(title).bold()) }
}

fn task_line(task: &Task) -> String {
    let about = one_line(&format!("{} · {}:{}", task.reason, task.citation.path, task.citation.line));
    format!("  {}  {}\n            {}", task.id, shorten(&one_line(&task.words), 200), style(about).dim())
}

pub fn entity(site: &Site, out: Output, command: Entity) -> Result<()> {
    match command {
        Entity::Add { name, kind, alias, facts } => {
            let (path, record) =
                entities::add(&Writer::take(site)?, &Addition { name: &name, kind, aliases: &alias, facts: &facts })?;
            out.show(site, json!({"path": path, "operation": record}), || {
                record.as_ref().map_or_else(|| format!("{path} has all of that already.\n"), output::done)
            })
        }
        Entity::Get { name } => {
            let profile = entities::get(site, &name)?;
            let also = if profile.aliases.is_empty() {
                String::new()
            } else {
                format!(", also {}", profile.aliases.join(", "))
            };
            let parts = [
                one_line(&format!("{}{also} ({})", profile.name, profile.path)) + "\n\n",
                section("Facts", &lines(&profile.facts, |fact| format!("  {}", one_line(&fact.text)))),
                section(
                    "Recent mentions",
                    &lines(&profile.mentions, |line| format!("  {}", shorten(&line.citation.to_string(), 200))),
                ),
                section("Open tasks", &lines(&profile.tasks, task_line)),
            ];
            out.show(site, &profile, || parts.concat().trim_end().to_owned() + "\n")
        }
    }
}

pub fn edges(site: &Site, out: Output, name: &str) -> Result<()> {
    let edges = graph::edges_of(site, name)?;
    let show = |edge: &Edge| {
        one_line(&format!(
            "{} — {} → {}  ({}:{})",
            edge.subject, edge.relation, edge.object, edge.citation.path, edge.citation.line
        ))
    };
    out.show(site, json!({"edges": edges}), || {
        if edges.is_empty() { "No line relates it to anything yet.\n".into() } else { lines(&edges, show) }
    })
}

pub fn graph(site: &Site, out: Output) -> Result<()> {
    let edges = graph::edges(site, &entities::pages(site))?;
    out.show(site, json!({"nodes": graph::nodes(&edges), "edges": edges}), || graph::mermaid(&edges))
}

pub fn tasks(site: &Site, out: Output, correction: Option<Tasks>) -> Result<()> {
    let (id, correction) = match correction {
        None => return ledger(site, out),
        Some(Tasks::Pin { id, tier }) => (id, Correction::Pin(tier)),
        Some(Tasks::Ignore { id }) => (id, Correction::Ignore),
        Some(Tasks::Unignore { id }) => (id, Correction::Unignore),
        Some(Tasks::Done { id }) => (id, Correction::Done),
    };
    let record = task_marks::correct(site, &id, correction)?;
    out.show(site, json!({"operation": record}), || {
        record.as_ref().map_or_else(|| "That is so already.\n".into(), output::done)
    })
}

fn ledger(site: &Site, out: Output) -> Result<()> {
    let ledger = tasks::current(site)?;
    let list = |title: &str, tasks: Vec<&Task>, limit: usize| {
        let more = lines(tasks.get(limit), |_| format!("  … and {} more, which --json lists", tasks.len() - limit));
        section(title, &(lines(tasks.iter().copied().take(limit), task_line) + &more))
    };
    let tier = |tier: Tier| {
        list(
            &tier.to_string(),
            ledger.tasks.iter().filter(|task| task.tier == tier).collect(),
            if tier == Tier::Low { MAX_LOW } else { usize::MAX },
        )
    };
    out.show(site, &ledger, || {
        let none = if ledger.tasks.is_empty() {
            "No task is open. A task is a `- [ ]` line, or one that starts with TODO or 待辦.\n"
        } else {
            ""
        };
        let all = [Tier::High, Tier::Medium, Tier::Low].map(tier).concat()
            + &list("ignored", ledger.ignored.iter().collect(), MAX_LOW);
        (all + none + ledger.hint.as_deref().unwrap_or_default()).trim_end().to_owned() + "\n"
    })
}
