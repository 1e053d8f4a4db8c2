//! The jobs, the model and its tokens, and what `doctor` finds.

use anyhow::Result;
use maud::{Markup, html};

use crate::api::doctor::{self, Check, Level};
use crate::api::status::{JobStatus, StatusReport, status};
use crate::config::{Answerer, Config};
use crate::secrets;
use crate::store::{LastRun, Wipe};
use crate::web::address::View;
use crate::web::parts::{heading, with_code, with_commas};
use crate::web::visit::Visit;

pub fn health(visit: &Visit) -> Result<Markup> {
    let report = status(visit.app())?;
    let StatusReport { daemon, autopilot, jobs, .. } = &report;
    let tokens: u64 = jobs.iter().filter_map(|job| job.last.as_ref()).map(|last| last.usage.tokens).sum();
    let figure = |key: &str, value: String, remark: Option<&str>| {
        html! { div.card { dt { (visit.say(key)) } dd { strong { (value) } @if let Some(key) = remark { p.small { (with_code(&visit.say(key))) } } } } }
    };
    let model = model_of(visit, &visit.app().config);
    Ok(html! {
        (heading(&visit.say(View::Health), &report.workspace))
        @for wipe in &report.wipes { (wipe_warning(visit, wipe)) }
        dl.tiles.figures {
            (figure("daemon", visit.say(if *daemon { "running" } else { "stopped" }), (!daemon).then_some("daemon-next")))
            (figure("autopilot", visit.say(if *autopilot { "on" } else { "off" }), (!autopilot).then_some("no-autopilot-next")))
            (figure("model", model.clone().unwrap_or_else(|| visit.say("no-model")), model.is_none().then_some("no-model-next")))
            (figure("tokens", with_commas(tokens), Some("tokens-remark")))
        }
        h2 { (visit.say("jobs")) }
        ul.card.list { @for job in jobs { (job_row(visit, job, *daemon)) } }
        // Doctor reads every file and asks the model's server, so the script fetches it afterwards.
        h2 { (visit.say(View::Doctor)) }
        p { a.button data-load href=(visit.link(View::Doctor)) { (visit.say("run-checks")) } }
    })
}

fn model_of(visit: &Visit, config: &Config) -> Option<String> {
    let llm = &config.llm;
    let named = || llm.model.clone().or(llm.via.map(|via| via.to_string())).unwrap_or_else(|| visit.say("own-command"));
    config.answerer().map(|answerer| if answerer == Answerer::Agent { visit.say("agents-model") } else { named() })
}

fn wipe_warning(visit: &Visit, Wipe { path, entries, removed, operation, .. }: &Wipe) -> Markup {
    let way_back = visit
        .link(View::Rollback)
        .with(|params| (params.at, params.path) = (Some(operation.to_string()), Some(path.to_string())));
    html! { p.banner.caution { span { (visit.fill("wiped", &[path, entries, removed])) } a.button href=(way_back) { (visit.say("preview")) } } }
}

fn job_row(visit: &Visit, JobStatus { job, last, next, .. }: &JobStatus, has_daemon: bool) -> Markup {
    html! {
        li {
            p {
                strong { (job) } " "
                @match last {
                    None => span.tag { (visit.say("never-ran")) },
                    Some(LastRun { ok: true, at, .. }) => span.tag.good { (visit.time(*at)) },
                    Some(LastRun { at, .. }) => span.tag.bad { (visit.fill("failed", &[&visit.time(*at)])) },
                }
            }
            @if let Some(last) = last { p { (with_code(&last.summary)) } }
            p.about {
                span { @match next {
                    Some(next) => (visit.fill(if has_daemon { "next-run" } else { "next-run-if" }, &[&visit.time(*next)])),
                    None => (visit.say("off")),
                } }
                @if let Some(usage) = last.as_ref().map(|last| last.usage).filter(|usage| usage.calls > 0) {
                    span { (visit.fill("usage", &[&usage.calls, &with_commas(usage.tokens)])) }
                }
            }
        }
    }
}

pub fn doctor(visit: &Visit) -> Markup {
    let mut checks = doctor::doctor(visit.app()).checks;
    checks.sort_by_key(|check| std::cmp::Reverse(check.level as u8));
    html! {
        h1 { (visit.say(View::Doctor)) }
        ul.card.list.checks #loaded {
            @for Check { name, level, detail, remedy } in &checks {
                li {
                    span.tag.good[*level == Level::Ok].warn[*level == Level::Warning].bad[*level == Level::Error] { (visit.say(format!("level-{level}"))) }
                    div lang="en" {
                        p { strong { (name) } " " (with_code(&secrets::mask(detail))) }
                        @if let Some(remedy) = remedy { p.small { (with_code(remedy)) } }
                    }
                }
            }
        }
    }
}
