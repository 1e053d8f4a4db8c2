//! The task ledger by tiers, and how much has been written lately.

use anyhow::Result;
use maud::{Markup, html};

use crate::api::knowledge::trend;
use crate::api::paging::Window;
use crate::knowledge::tasks::Task;
use crate::store::Tier;
use crate::web::actions::{Subject, Verb, button};
use crate::web::address::View;
use crate::web::parts::{empty, heading, pager, place, with_code};
use crate::web::plots::lines_a_day;
use crate::web::visit::Visit;

const TASKS: usize = 50;

pub fn tasks(visit: &Visit) -> Result<Markup> {
    let ledger = visit.app().task_ledger()?;
    let days = trend(visit.app())?;
    let window = Window::new(visit.address.params.from.unwrap_or_default(), TASKS, ledger.tasks.len());
    let shown: Vec<(usize, &Task)> = ledger.tasks[window.range()].iter().enumerate().collect();
    let set_aside = [
        ("tasks-done", &ledger.done),
        ("tasks-closed", &ledger.closed),
        ("tasks-lapsed", &ledger.lapsed),
        ("tasks-ignored", &ledger.ignored),
    ];
    Ok(html! {
        (heading(&visit.say(View::Tasks), &visit.say("tasks-lead")))
        @if days.iter().any(|day| day.lines > 0) && window.from == 0 {
            section.card { header { h2 { (visit.say("trend")) } } (lines_a_day(&visit.say("trend"), &days)?) }
        }
        @if shown.is_empty() { (empty(visit, "no-tasks")) } @else if ledger.hint.is_some() {
            p.banner { span { (with_code(&visit.fill("no-priorities", &[&visit.app().workspace.layout.priorities()]))) } }
        }
        @for tier in shown.chunk_by(|(_, a), (_, b)| a.tier == b.tier) {
            h2 { (visit.say(tier[0].1.tier)) }
            ul.card.list { @for (at, task) in tier { (row(visit, task, Some(*at))) } }
        }
        (pager(visit, window))
        @for (key, tasks) in set_aside.into_iter().filter(|(_, tasks)| !tasks.is_empty()) {
            details.aside {
                summary { (visit.say(key)) span.count { (tasks.len()) } }
                ul.card.list { @for task in tasks.iter().take(TASKS) { (row(visit, task, None)) } }
            }
        }
    })
}

/// Only an open task has a place in the list.
fn row(visit: &Visit, task: &Task, at: Option<usize>) -> Markup {
    let name = visit.name_of(visit.here);
    let controls = html! {
        @if at.is_none() && !task.is_ticked { (button(Verb::Unignore, &visit.say("bring-back"), None)) }
        @if at.is_some() {
            (button(Verb::Done, &visit.say("done"), Some('d')))
            details.choices {
                summary.button { (visit.say("pin")) }
                div {
                    @for tier in [Tier::High, Tier::Medium, Tier::Low] { (button(Verb::pinning(tier), &visit.say(tier), None)) }
                    (button(Verb::Ignore, &visit.say("ignore"), None))
                }
            }
        }
    };
    html! {
        li.task.item[at.is_some()] id=[at.map(|at| format!("item-{at}"))] tabindex="-1" {
            div {
                p { (task.words) }
                p.about {
                    (place(visit, visit.here, task.closed_by.as_ref().unwrap_or(&task.citation)))
                    @if at.is_some() { span.tag[task.pinned].good[task.pinned] { (task.reason) } }
                }
            }
            div.answers.quiet { (Subject { workspace: &name, id: &task.id, seen: "", place: at }.form(visit, controls)) }
        }
    }
}
