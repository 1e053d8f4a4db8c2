//! The pieces that several views share. All text from notes goes through maud, which escapes it.

use maud::{Markup, html};

use super::address::View;
use super::visit::Visit;
use crate::api::excerpt::Excerpt;
use crate::api::paging::Window;
use crate::history::{BY_DREAMING, Channel, Record};
use crate::review::edits::{DiffLine, LineChange, WordDiff};

use crate::workspace::Citation;
use crate::workspace::layout::is_markdown;

/// A diff of more lines starts folded.
const UNFOLDED_LINES: usize = 24;

/// One of our own sentences, with its commands set as code.
pub fn with_code(sentence: &str) -> Markup {
    html! { @for (at, part) in sentence.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
}

pub fn heading(title: &str, lead: &str) -> Markup {
    html! { h1 { (title) } p.lead { (with_code(lead)) } }
}

/// `key` names what is missing, and `key-next` the next step.
pub fn empty(visit: &Visit, key: &str) -> Markup {
    html! { div.empty { h2 { (visit.say(key)) } p { (with_code(&visit.say(format!("{key}-next")))) } } }
}

pub fn with_commas(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// For a form that leads to another view of the same workspace, in the same language.
pub fn kept_params(visit: &Visit) -> Markup {
    let params = &visit.address.params;
    html! {
        @if let Some(name) = &params.w { input type="hidden" name="w" value=(name); }
        @if let Some(language) = params.lang { input type="hidden" name="lang" value=(language.code()); }
    }
}

pub fn pager(visit: &Visit, window: Window) -> Markup {
    let starting_at = |from: usize| visit.address.with(|params| params.from = Some(from));
    let shown = window.range();
    html! {
        @if window.total > window.size {
            nav.pager {
                @if shown.start > 0 { a.button rel="prev" href=(starting_at(shown.start.saturating_sub(window.size))) { (visit.say("previous")) } }
                span { (visit.fill("stretch", &[&(shown.start + 1), &shown.end, &with_commas(window.total)])) }
                @if shown.end < window.total { a.button rel="next" href=(starting_at(shown.end)) { (visit.say("next")) } }
            }
        }
    }
}

/// A link to a line in its file. What lies outside the workspace has none.
pub fn place(visit: &Visit, workspace: usize, cited: &Citation) -> Markup {
    html! {
        @if cited.line == 0 || cited.path.starts_with('/') || !is_markdown(&cited.path) {
            span.place { (cited.place()) }
        } @else {
            a.place href=(line_address(visit, workspace, &cited.path, cited.line)) { (cited.place()) }
        }
    }
}

pub fn line_address(visit: &Visit, workspace: usize, path: &str, line: usize) -> String {
    let file = visit.link_in(workspace, View::Memory);
    format!("{}#L{line}", file.with(|params| (params.path, params.from) = (Some(path.to_owned()), Some(line - 1))))
}

pub fn excerpt(visit: &Visit, workspace: usize, excerpt: &Excerpt, remark: Option<String>) -> Markup {
    html! {
        figure.excerpt {
            figcaption {
                (place(visit, workspace, &excerpt.cited))
                @if !excerpt.heading.is_empty() { span { (excerpt.heading) } }
                @if let Some(remark) = remark { span.tag.warn { (remark) } }
            }
            @if let Some(line) = &excerpt.before { p.around { (line) } }
            p.cited { (excerpt.cited.text) }
            @if let Some(line) = &excerpt.after { p.around { (line) } }
        }
    }
}

pub fn diff(visit: &Visit, diff: &WordDiff) -> Markup {
    html! {
        details.diff open[diff.changed_lines().count() <= UNFOLDED_LINES] {
            summary {
                span.place { (diff.path) }
                @if diff.removed > 0 { span.minus { "−" (diff.removed) } }
                @if diff.added > 0 { span.plus { "+" (diff.added) } }
            }
            @for hunk in &diff.hunks { div.hunk { @for line in hunk { (diff_line(line)) } } }
            @if diff.unshown > 0 { p.more { (visit.fill("more-lines", &[&diff.unshown])) } }
        }
    }
}

fn diff_line(DiffLine { change, number, text, differing }: &DiffLine) -> Markup {
    let starts = [0].into_iter().chain(differing.iter().map(|span| span.end));
    let words = html! {
        @for (start, span) in starts.zip(differing) { (text[start..span.start]) mark { (text[span.clone()]) } }
        (text[differing.last().map_or(0, |span| span.end)..])
    };
    html! {
        div.row {
            span.number aria-hidden="true" { (number) }
            @match change {
                LineChange::Kept => span.kept { (words) },
                LineChange::Removed => del { (words) },
                LineChange::Added => ins { (words) },
            }
        }
    }
}

/// Who is behind an operation.
pub fn author(visit: &Visit, record: &Record) -> String {
    visit.say(match record.channel {
        Channel::Outside if record.only_found_its_files() => "by-before",
        Channel::Outside if record.summary.ends_with(BY_DREAMING) => "by-dreaming",
        Channel::Outside => "by-outside",
        Channel::Cli => "by-cli",
        Channel::Chat | Channel::Ui => "by-you",
        Channel::Tick => "by-tick",
        Channel::Mcp => "by-agent",
        Channel::Daemon => "by-daemon",
        Channel::Autopilot => "by-autopilot",
    })
}
