//! The files before and after tidy.

use anyhow::Result;
use maud::{Markup, html};

use crate::api::inbox::{TidiedFile, Tidying};
use crate::review::edits::{LineChange, WordDiff, masked_line};
use crate::web::actions::{Subject, Verb, button};
use crate::web::parts::{diff, empty, heading, with_commas};
use crate::web::visit::Visit;
use crate::workspace::{Document, Size};

const MOST_LINES: usize = 2000;

pub fn tidy(visit: &Visit) -> Result<Markup> {
    let tidying = Tidying::of(visit.app())?;
    let (name, seen) = (visit.name_of(visit.here), tidying.fingerprint());
    let subject = Subject { workspace: &name, id: "", seen: &seen, place: None };
    Ok(html! {
        (heading(&visit.say("tidy"), &visit.say("tidy-lead")))
        @if tidying.files.is_empty() { (empty(visit, "no-tidy")) } @else {
            section.card {
                ul { @for item in &tidying.items { li { (item.reason.as_text(visit.language)) } } }
                div.answers { (subject.form(visit, button(Verb::Tidy, &visit.say("tidy-accept"), None))) }
            }
            @for file in &tidying.files { (tidied(visit, file)) }
        }
    })
}

fn tidied(visit: &Visit, TidiedFile { revision, sizes: [before, after] }: &TidiedFile) -> Markup {
    let changes = WordDiff::between(&revision.old, &revision.new, MOST_LINES);
    if !visit.app().workspace.is_tidied(&changes.path) {
        return diff(visit, &changes);
    }
    let side = |key: &str, file: &Document, size: &Size, change: LineChange| {
        let changed: Vec<usize> =
            changes.changed_lines().filter(|line| line.change == change).map(|line| line.number - 1).collect();
        html! {
            section.sheet {
                h3 { (visit.say(key)) span.meta { (visit.fill("size", &[&size.lines, &with_commas(size.chars)])) } }
                @for at in 0..file.line_count().min(MOST_LINES) {
                    @let text = masked_line(file, at);
                    div.row {
                        @match change {
                            _ if changed.binary_search(&at).is_err() => span { (text) },
                            LineChange::Removed => del { (text) },
                            _ => ins { (text) },
                        }
                    }
                }
                @if file.line_count() > MOST_LINES { p.more { (visit.fill("more-lines", &[&(file.line_count() - MOST_LINES)])) } }
            }
        }
    };
    html! {
        h2 { (changes.path) }
        div.sides {
            (side("before", &revision.old, before, LineChange::Removed))
            (side("after", &revision.new, after, LineChange::Added))
        }
    }
}
