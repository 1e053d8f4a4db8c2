//! Every operation with its diff, the size of memory over time, and going back.

use anyhow::Result;
use maud::{Markup, html};

use crate::api::timeline::{self, Event, preview_rollback};

use crate::web::actions::{Subject, Verb, button};
use crate::web::address::{Address, View};
use crate::web::parts::{author, diff, empty, heading, kept_params, pager, with_code, with_commas};
use crate::web::plots::size_over_time;
use crate::web::visit::Visit;

pub fn timeline(visit: &Visit) -> Result<Markup> {
    let app = visit.app();
    let timeline = timeline::timeline(app, visit.address.params.from.unwrap_or_default())?;
    let plot_title = visit.fill("size-over-time", &[&app.workspace.core_path()]);
    Ok(html! {
        (heading(&visit.say(View::Timeline), &visit.say("timeline-lead")))
        @if timeline.events.is_empty() { (empty(visit, "no-history")) } @else {
            section.card {
                header {
                    h2 { (plot_title) }
                    @if timeline.damage.is_empty() {
                        span.tag.good { (visit.fill("chain-intact", &[&with_commas(timeline.window.total)])) }
                    } @else {
                        span.tag.bad { (visit.say("chain-damaged")) }
                    }
                }
                @if let Some(damage) = timeline.damage.first() { p.caution { (damage) ". " (with_code(&visit.say("chain-next"))) } }
                (size_over_time(&plot_title, &timeline.sizes, &app.clock)?)
                form.inline action=(View::Rollback) {
                    (kept_params(visit))
                    label { (visit.say("back-to")) input type="datetime-local" name="at" required; }
                    button { (visit.say("preview")) }
                }
            }
            @for (place, event) in timeline.events.iter().enumerate() {
                (event_card(visit, event, place, timeline.window.from + place > 0))
            }
            (pager(visit, timeline.window))
        }
    })
}

pub fn operation(visit: &Visit) -> Result<Markup> {
    let id = visit.address.params.at.clone().unwrap_or_default();
    let event = timeline::event(visit.app(), &id.into())?;
    Ok(html! { h1 { (visit.fill(View::Operation, &[&event.record.id])) } (event_card(visit, &event, 0, true)) })
}

fn event_card(
    visit: &Visit,
    Event { record, diffs, can_be_undone }: &Event,
    place: usize,
    has_later_ones: bool,
) -> Markup {
    let name = visit.name_of(visit.here);
    let subject = Subject { workspace: &name, id: &record.id, seen: "", place: Some(place) };
    let link = |view: View| -> Address { visit.link(view).with(|params| params.at = Some(record.id.to_string())) };
    let unshown_files = record.changes.len() - diffs.len();
    let is_shortened = unshown_files > 0 || diffs.iter().any(|diff| diff.unshown > 0);
    html! {
        article.card.item id={ "item-" (place) } tabindex="-1" {
            header {
                h2 { (visit.say(format!("op-{}", record.kind))) }
                span.tag { (author(visit, record)) }
                span.meta { (visit.time(record.at)) " · " (record.id) }
            }
            @if diffs.is_empty() { p.small lang="en" { (record.summary) } }
            @for changes in diffs { (diff(visit, changes)) }
            @if unshown_files > 0 && !diffs.is_empty() { p.small { (visit.fill("more-files", &[&unshown_files])) } }
            div.answers.quiet {
                @if *can_be_undone { (subject.form(visit, button(Verb::Undo, &visit.say("undo"), None))) }
                @if is_shortened && !diffs.is_empty() && visit.address.view == View::Timeline {
                    a.button href=(link(View::Operation)) { (visit.say("whole-diff")) }
                }
                @if has_later_ones { a.button href=(link(View::Rollback)) { (visit.say("back-to-here")) } }
            }
        }
    }
}

pub fn rollback(visit: &Visit) -> Result<Markup> {
    let params = &visit.address.params;
    let preview = preview_rollback(
        visit.app(),
        params.at.as_deref().unwrap_or_default(),
        params.path.as_deref().unwrap_or_default(),
    )?;
    let name = visit.name_of(visit.here);
    let subject = Subject { workspace: &name, id: &preview.point.id, seen: &preview.fingerprint, place: None };
    Ok(html! {
        (heading(&visit.fill(View::Rollback, &[&visit.time(preview.point.at)]), &visit.say("rollback-lead")))
        @if preview.files == 0 { (empty(visit, "no-rollback")) } @else {
            section.card {
                header { h2 { (visit.fill("files-changing", &[&preview.files])) } }
                @for changes in &preview.diffs { (diff(visit, changes)) }
                @if preview.files > preview.diffs.len() { p.small { (visit.fill("more-files", &[&(preview.files - preview.diffs.len())])) } }
                div.answers {
                    (subject.form(visit, button(Verb::Rollback, &visit.say("roll-back"), None)))
                    a.button href=(visit.link(View::Timeline)) { (visit.say("cancel")) }
                }
            }
        }
    })
}
