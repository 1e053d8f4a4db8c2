//! Recall, now or as of a day, beside what the hook would tell the agent.

use anyhow::Result;
use maud::{Markup, html};

use crate::api::context::context;
use crate::api::search::{Past, recall};
use crate::recall::{Hit, Query, Searcher};
use crate::web::address::View;
use crate::web::parts::{empty, heading, kept_params, place};
use crate::web::visit::Visit;
use crate::workspace::Citation;

const HITS: usize = 20;
/// The hook leaves out what the agent has loaded only within a conversation. Nothing is noted under this one.
const NEW_CONVERSATION: &str = "page";

pub fn search(visit: &Visit, searcher: &mut Searcher) -> Result<Markup> {
    let params = &visit.address.params;
    let text = params.q.as_deref().unwrap_or_default().trim();
    let day = params.at.as_deref().filter(|day| !day.is_empty());
    Ok(html! {
        (heading(&visit.say(View::Search), &visit.say("search-lead")))
        form.inline.search action=(View::Search) role="search" {
            (kept_params(visit))
            input #query type="search" name="q" value=(text) required autofocus[text.is_empty()] aria-label=(visit.say("query")) placeholder=(visit.say("query"));
            label { (visit.say("as-of")) input type="date" name="at" value=[day]; }
            button.main { (visit.say(View::Search)) }
        }
        @if !text.is_empty() { (results(visit, searcher, text, day)?) }
    })
}

fn results(visit: &Visit, searcher: &mut Searcher, text: &str, day: Option<&str>) -> Result<Markup> {
    let app = visit.app();
    let query = Query { text, limit: HITS, ..Query::default() };
    let past = day.map(|day| Past::at(app, day)).transpose()?;
    let found = match &past {
        Some(past) => past.recall(&query)?,
        None => recall(app, searcher, &query)?,
    };
    let block = day.is_none().then(|| context(app, searcher, text, Some(NEW_CONVERSATION))).transpose()?;
    Ok(html! {
        @if let Some(block) = block.map(|found| found.context) {
            details.card open {
                summary { h2 { (visit.say("injected")) } }
                @if block.is_empty() { p.small { (visit.say("injects-nothing")) } } @else { pre #injected { (block) } }
            }
        }
        @if let Some(first) = past.and_then(|past| past.history_begins) { p.banner { (visit.fill("before-history", &[&first])) } }
        @if found.hits.is_empty() { (empty(visit, "no-hits")) } @else {
            h2 { @if let Some(day) = day { (visit.fill("hits-then", &[&day])) } @else { (visit.say("hits")) } }
            ol.card.list { @for hit in &found.hits { (hit_row(visit, hit, day.is_some())) } }
        }
    })
}

/// A past line gets no link, as its file has changed since.
fn hit_row(visit: &Visit, hit: &Hit, is_past: bool) -> Markup {
    let line = &hit.line;
    let marks: [(&str, Option<&Citation>); 3] = [
        ("superseded", hit.superseded_by.as_ref().map(|later| &later.citation)),
        ("disputed", hit.disputed_by.as_ref().map(|other| &other.citation)),
        ("outdated", hit.outdated_by.as_ref()),
    ];
    let place_of = |cited: &Citation| {
        if is_past {
            html! { span.place { (cited.place()) } }
        } else {
            place(visit, visit.here, cited)
        }
    };
    html! {
        li.item tabindex="-1" {
            p.overtaken[hit.superseded_by.is_some()] { (line.citation.text) }
            p.about {
                (place_of(&line.citation))
                @if !line.heading.is_empty() { span { (line.heading) } }
                @if let Some(date) = line.date.filter(|_| line.place.day().is_none()) { span { (date) } }
                @if let Some(priority) = line.priority { span.tag { (priority) } }
                @if line.archived { span.tag { (visit.say("archived")) } }
                @if line.outside { span.tag.warn { (visit.say("outside")) } }
            }
            @for (mark, cited) in marks.into_iter().filter_map(|(mark, cited)| Some((mark, cited?))) {
                p.small { span.tag.warn { (visit.say(mark)) } " " (cited.text.shortened(200)) " " (place_of(cited)) }
            }
        }
    }
}
