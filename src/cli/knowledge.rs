//! `entity`, `edges`, `graph` and `tasks`.

use anyhow::Result;
use console::style;

use super::args::{EntityCommand, TaskCommand};
use super::output::{self, Output, lines};
use crate::api::knowledge::{self, correct_task};
use crate::app::App;
use crate::knowledge::entities::Addition;
use crate::knowledge::graph::{Edge, as_mermaid};
use crate::knowledge::tasks::{Task, TaskCorrection};
use crate::knowledge::{Entity, Profile};
use crate::store::index::Line;
use crate::store::{Relation, Tier};
use crate::text::{one_line, shorten};

/// The low tier has no cap, and JSON has all of it.
const MAX_LOW: usize = 20;
const MAX_LAPSED: usize = 5;

fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("{}\n{body}\n", style(title).bold()) }
}

fn task_line(task: &Task) -> String {
    let parts = [shorten(&task.heading, 60), task.reason.clone(), task.citation.place()];
    let about = one_line(parts.join(" · ").trim_start_matches([' ', '·']));
    format!("  {}  {}\n            {}", task.id, shorten(&one_line(&task.words), 200), style(about).dim())
}

pub fn entity(app: &App, out: Output, command: EntityCommand) -> Result<()> {
    match command {
        EntityCommand::Add { name, kind, alias, facts } => {
            let addition = Addition { name: &name, kind, aliases: &alias, facts: &facts };
            let added = knowledge::add_entity(app, &addition)?;
            out.show(app, &added, || match &added.operation {
                Some(record) => output::done(record),
                None => format!("{} has all of that already.\n", added.path),
            })
        }
        EntityCommand::List => {
            let list = knowledge::entities(app)?;
            say_what_a_model_adds(app, out, "keep a page on each of your people, clients, projects and machines");
            out.show(app, &list, || match list.entities.as_slice() {
                [] => "No name has a page yet. `memsleep entity add NAME` makes one.\n".into(),
                entities => lines(entities, |entity| format!("{:8} {}", entity.kind, entity_line(entity))),
            })
        }
        EntityCommand::Get { name } => {
            let profile = knowledge::profile(app, &name)?;
            out.show(app, &profile, || profile_text(&profile))
        }
    }
}

fn entity_line(Entity { name, aliases, path, .. }: &Entity) -> String {
    let also = if aliases.is_empty() { String::new() } else { format!(", also {}", aliases.join(", ")) };
    let file = path.as_ref().map(|path| format!(" ({path})")).unwrap_or_default();
    one_line(&format!("{name}{also}{file}"))
}

fn say_what_a_model_adds(app: &App, out: Output, work: &str) {
    if app.config.answerer().is_none() && !out.is_json {
        output::remark(&format!("A model would {work}. `memsleep connect AGENT` lends that of your agent."));
    }
}

fn profile_text(profile: &Profile) -> String {
    let mention_line = |line: &Line| format!("  {}", shorten(&line.citation.to_string(), 200));
    let mut text = entity_line(&profile.entity) + "\n\n";
    text += &section(
        "Facts",
        &lines(&profile.facts, |fact| format!("  {}  {}", one_line(&fact.text), style(one_line(&fact.place())).dim())),
    );
    text += &section("Recent mentions", &lines(&profile.mentions, mention_line));
    text += &section("Open tasks", &lines(&profile.tasks, task_line));
    text.trim_end().to_owned() + "\n"
}

pub fn edges(app: &App, out: Output, name: &str) -> Result<()> {
    let graph = knowledge::graph(app, Some(name))?;
    let line_of = |edge: &Edge| {
        let Relation { subject, relation, object } = &edge.relation;
        one_line(&format!("{subject} — {relation} → {object}  ({}:{})", edge.citation.path, edge.citation.line))
    };
    out.show(app, &graph, || {
        if graph.edges.is_empty() {
            "No line relates it to anything yet.\n".into()
        } else {
            lines(&graph.edges, line_of)
        }
    })
}

pub fn graph(app: &App, out: Output) -> Result<()> {
    let graph = knowledge::graph(app, None)?;
    say_what_a_model_adds(app, out, "add the relations that sentences state");
    if graph.edges.is_empty() && !out.is_json {
        output::remark("No line relates two names yet.");
    }
    out.show(app, &graph, || as_mermaid(&graph.edges))
}

pub fn tasks(app: &App, out: Output, command: Option<TaskCommand>) -> Result<()> {
    let done = match command {
        None => return list_tasks(app, out),
        Some(TaskCommand::Pin { id, tier }) => correct_task(app, &id, TaskCorrection::Pin(tier))?,
        Some(TaskCommand::Ignore { id }) => correct_task(app, &id, TaskCorrection::Ignore)?,
        Some(TaskCommand::Unignore { id }) => correct_task(app, &id, TaskCorrection::Unignore)?,
        Some(TaskCommand::Done { id }) => correct_task(app, &id, TaskCorrection::Done)?,
    };
    out.operation(app, &done)
}

fn list_tasks(app: &App, out: Output) -> Result<()> {
    let ledger = app.task_ledger()?;
    say_what_a_model_adds(app, out, "open and close tasks in whatever words the notes have");
    let mut text = String::new();
    for tier in [Tier::High, Tier::Medium, Tier::Low] {
        let tasks: Vec<&Task> = ledger.tasks.iter().filter(|task| task.tier == tier).collect();
        text += &task_section(&tier.to_string(), &tasks, if tier == Tier::Low { MAX_LOW } else { usize::MAX });
    }
    text += &task_section("ignored", &ledger.ignored.iter().collect::<Vec<_>>(), MAX_LOW);
    text += &task_section(
        "set aside, as past or as no task; `tasks unignore ID` reopens one",
        &ledger.lapsed.iter().collect::<Vec<_>>(),
        MAX_LAPSED,
    );
    if ledger.tasks.is_empty() {
        text += "No task is open. A task is a `- [ ]` line, a TODO, or a bullet under a heading such as Next steps.\n";
    }
    text += ledger.hint.as_deref().unwrap_or_default();
    out.show(app, &ledger, || text.trim_end().to_owned() + "\n")
}

fn task_section(title: &str, tasks: &[&Task], most: usize) -> String {
    let mut body = lines(tasks.iter().copied().take(most), task_line);
    if tasks.len() > most {
        body += &format!("  … and {} more, which --json lists\n", tasks.len() - most);
    }
    section(title, &body)
}
