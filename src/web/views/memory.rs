//! A file as the agent loads it: what fills it, where it is cut, and what is known of each entry.

use anyhow::Result;
use maud::{Markup, html};

use crate::api::memory_file::{Entry, FileLine, Load, loaded_paths, memory_file};
use crate::base::WorkspacePath;
use crate::history::Record;
use crate::text::{dates, shorten};
use crate::web::address::View;
use crate::web::parts::{author, empty, heading, line_address, pager, place, with_code, with_commas};
use crate::web::visit::Visit;
use crate::workspace::Shape;

/// So many sections have a colour of their own.
const COLOURS: usize = 6;

pub fn memory(visit: &Visit) -> Result<Markup> {
    let params = &visit.address.params;
    let paths = loaded_paths(visit.app());
    let title = heading(&visit.say(View::Memory), &visit.say("memory-lead"));
    let Some(path) = params.path.clone().map(WorkspacePath::from).or(paths.first().cloned()) else {
        return Ok(html! { (title) (empty(visit, "no-memory")) });
    };
    let file = memory_file(visit.app(), &path, params.from.unwrap_or_default())?;
    let cut_at = file.load.as_ref().and_then(|load| load.cut_at);
    Ok(html! {
        (title)
        nav.tabs {
            @for shown in paths.iter().chain((!paths.contains(&path)).then_some(&path)) {
                a href=(visit.link(View::Memory).with(|params| params.path = Some(shown.to_string()))) aria-current=[(*shown == path).then_some("page")] { (shown) }
            }
        }
        @if let Some(load) = &file.load { (fill(visit, &file.path, load)) }
        section.sheet.file {
            @for line in &file.lines {
                @if Some(line.number) == cut_at { p.cut { (visit.say("cut")) } }
                (row(visit, line, cut_at.is_some_and(|cut| line.number >= cut)))
            }
        }
        (pager(visit, file.window))
    })
}

fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

fn fill(visit: &Visit, path: &str, Load { limit, size, sections, cut_at }: &Load) -> Markup {
    let share = size.share_of(*limit);
    let along = |part: f32| format!("{:.2}%", 100.0 * part / share.max(1.0));
    let (largest, rest) = sections.split_at(sections.len().min(COLOURS));
    let shares: Vec<f32> =
        largest.iter().map(|section| section.share).chain([rest.iter().map(|section| section.share).sum()]).collect();
    let (chars, most_chars) = (with_commas(size.chars), with_commas(limit.max_chars));
    html! {
        section.card {
            header {
                h2 { (visit.fill(if limit.is_cut { "of-limit" } else { "of-budget" }, &[&percent(share)])) }
                span.meta {
                    (visit.fill(if limit.counts_bytes { "bytes-of" } else { "chars-of" }, &[&chars, &most_chars]))
                    @if limit.cuts_lines { " · " (visit.fill("lines-of", &[&size.lines, &limit.max_lines])) }
                }
            }
            svg.bar width="100%" height="16" aria-hidden="true" {
                @for (at, part) in shares.iter().enumerate() {
                    rect class={ "hue-" (at) } x=(along(shares[..at].iter().sum())) width=(along(*part)) height="16" {}
                }
                @if share > 1.0 { rect.limit x=(along(1.0)) width="3" height="16" {} }
            }
            ul.legend {
                @for (at, section) in largest.iter().enumerate() {
                    li class={ "hue-" (at) } {
                        a href=(line_address(visit, visit.here, path, section.line)) {
                            @if section.title.is_empty() { (visit.say("opening")) } @else { (shorten(&section.title, 36)) }
                        }
                        " " (percent(section.share))
                    }
                }
                @if !rest.is_empty() { li class={ "hue-" (COLOURS) } { (visit.fill("other-sections", &[&rest.len()])) " " (percent(shares[COLOURS])) } }
            }
            @if let Some(line) = cut_at {
                p.caution { a href=(line_address(visit, visit.here, path, *line)) { (visit.fill("cut-at", &[line])) } " " (with_code(&visit.say("cut-next"))) }
            }
        }
    }
}

fn row(visit: &Visit, line: &FileLine, is_unseen: bool) -> Markup {
    let is_heading = matches!(line.shape, Some(Shape::Heading(_)));
    let is_fixed = matches!(line.shape, Some(Shape::Code | Shape::Row));
    html! {
        div.row.title[is_heading].fixed[is_fixed].unseen[is_unseen].blank[line.text.trim().is_empty()] id={ "L" (line.number) } {
            span.number aria-hidden="true" { (line.number) }
            span { (line.text) }
            @if let Some(entry) = &line.entry { (about(visit, entry)) }
        }
    }
}

fn about(visit: &Visit, entry: &Entry) -> Markup {
    let clock = &visit.app().clock;
    let written = entry.date.or(entry.origin.as_ref().map(|record| clock.day_of(record.at)));
    let is_older = entry.date.is_none() && entry.origin.as_ref().is_some_and(Record::only_found_its_files);
    let age = match written.map(|day| dates::days(day, clock.today())) {
        Some(days) if is_older => (days > 0).then(|| visit.fill("age-over", &[&days])),
        Some(0) => Some(visit.say("age-today")),
        Some(days @ 1..) => Some(visit.fill("age", &[&days])),
        _ => None,
    };
    html! {
        span.about {
            @if let Some(age) = age { span title=[written] { (age) } }
            @if let Some(record) = &entry.origin {
                a href=(visit.link(View::Operation).with(|params| params.at = Some(record.id.to_string()))) tabindex=[record.only_found_its_files().then_some(-1)] { (author(visit, record)) }
            }
            @if let Some(source) = &entry.source { (place(visit, visit.here, source)) }
            @if let Some(day) = entry.last_day { span.tag.warn[day < clock.today()] { (visit.fill("expires", &[&day])) } }
            @if entry.days_served > 0 { span.tag.good { (visit.fill("served", &[&entry.days_served])) } }
        }
    }
}
