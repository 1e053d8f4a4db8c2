//! One suggestion as Markdown. Text from notes is escaped or fenced, so that it stays text.

use std::fmt::Write;

use super::settle::over_budget;
use super::{Kind, Status, Step, Suggestion, diff_of, preview, say};
use crate::judge::Risk;
use crate::site::Site;
use crate::text::{Language, shorten};
use crate::workspace::inline::{escape, link_target};
use crate::workspace::{Citation, tags};

pub const START: &str = "<!-- memsleep:item ";
pub const END: &str = "<!-- memsleep:end -->";
pub const ANSWER: &str = "<!-- memsleep:answer ";

const MAX_QUOTES: usize = 4;
const MAX_QUOTE_CHARS: usize = 500;
const MAX_DIFF_LINES: usize = 60;

/// A link from a report to a line.
pub fn link(citation: &Citation) -> String {
    format!("[{}:{}](../{}#L{})", escape(&citation.path), citation.line, link_target(&citation.path), citation.line)
}

fn title(item: &Suggestion, language: Language) -> String {
    let word = |key: &str| say(language, key, &[]);
    let marks = [
        (item.risk == Risk::High).then(|| word("high-risk")),
        (item.status != Status::Ready).then(|| word(&item.status.to_string())),
    ];
    let parts: Vec<String> = [format!("`{}` {}", item.id, word(&item.kind.to_string()))]
        .into_iter()
        .chain(marks.into_iter().flatten())
        .collect();
    parts.join(" · ")
}

/// A suggestion on one line.
pub fn brief(item: &Suggestion, language: Language) -> String {
    let view = item.view(language);
    let cited = view.target.as_ref().or(view.evidence.first());
    let about = cited.map_or_else(
        || escape(&view.reason),
        |cited| format!("{} {}", link(cited), escape(&shorten(&cited.text, 100))),
    );
    format!("- {}: {about}\n", title(item, language))
}

/// A suggestion in full, between the marks by which it is found and rewritten later.
pub fn full(site: &Site, item: &Suggestion, language: Language) -> String {
    let mut text = format!("{START}{} -->\n### {}\n\n", item.id, title(item, language));
    if item.is_open() {
        text += &quotes(item, language);
        text += &proposal(site, item, language);
    }
    if let Some(remark) = &item.remark {
        write!(text, "**{}**\n\n", remark.worded(language, escape)).ok();
    }
    if item.is_open() {
        text += &answers(site, item, language);
    }
    text + END + "\n"
}

/// The boxes to tick, or the commands to run.
fn answers(site: &Site, item: &Suggestion, language: Language) -> String {
    let id = &item.id;
    let why_no_boxes = match () {
        _ if item.risk == Risk::High => Some(say(language, "no-boxes", &[])),
        _ if item.edits_instructions(&site.workspace.roles) => Some(say(language, "no-boxes-instructions", &[])),
        _ => (!site.config.review.ticks).then(String::new),
    };
    let commands = commands(item, language);
    match why_no_boxes {
        Some(why) => format!("{}\n\n", format!("{commands} {why}").trim_end()),
        None if item.needs_text() => format!("{commands}\n\n{ANSWER}{id} {} -->\n- [ ] reject\n\n", item.round),
        None => format!("{ANSWER}{id} {} -->\n- [ ] accept\n- [ ] reject\n\n", item.round),
    }
}

/// The sentence that says how to answer on the command line.
pub fn commands(item: &Suggestion, language: Language) -> String {
    say(language, if item.needs_text() { "by-text" } else { "by-command" }, &[&item.id, &item.id])
}

fn quotes(item: &Suggestion, language: Language) -> String {
    let quote = |key: &str, cited: &Citation| {
        format!("{}\n> {}\n\n", say(language, key, &[&link(cited)]), escape(&shorten(&cited.text, MAX_QUOTE_CHARS)))
    };
    let target = item.target.iter().map(|target| quote("memory-says", &target.citation()));
    let mut text: String = target
        .chain(item.evidence.iter().take(MAX_QUOTES).map(|evidence| quote("note-says", &evidence.citation)))
        .collect();
    if item.evidence.len() > MAX_QUOTES {
        text += &(say(language, "more-evidence", &[&(item.evidence.len() - MAX_QUOTES)]) + "\n\n");
    }
    text
}

/// The reason, what follows from accepting, and the diff.
fn proposal(site: &Site, item: &Suggestion, language: Language) -> String {
    let mut sentences = vec![item.reason.worded(language, escape)];
    sentences.extend((item.status == Status::Watching).then(|| say(language, "still-watching", &[])));
    let files = preview(site, &item.steps).unwrap_or_default();
    for step in item.steps.iter().filter(|_| matches!(item.kind, Kind::Promotion | Kind::Contradiction)) {
        let tag = match step {
            Step::Add { text, .. } => tags::of_entry(text),
            Step::Rewrite { text, date, .. } => {
                tags::of_entry(text).map(|tag| tags::Tag { date: tag.date.and(*date), ..tag })
            }
            _ => None,
        };
        sentences.extend(
            tag.and_then(|tag| tag.last_day(&site.config.expire)).map(|day| say(language, "expires-on", &[&day])),
        );
    }
    sentences.extend(
        files
            .iter()
            .filter_map(|(old, new)| over_budget(site, old, new))
            .map(|warning| warning.worded(language, escape)),
    );
    let mut lines = Vec::new();
    for (old, new) in &files {
        let diff = diff_of(old, new);
        lines.push(format!("@@ {} @@", crate::text::one_line(&old.path)));
        lines.extend(diff.iter().take(MAX_DIFF_LINES).cloned());
        lines.extend((diff.len() > MAX_DIFF_LINES).then(|| format!("  … {}", diff.len() - MAX_DIFF_LINES)));
    }
    let diff = lines.join("\n");
    let fence = "`".repeat(diff.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let sentences = sentences.join(if language == Language::English { " " } else { "" });
    if diff.is_empty() {
        format!("{sentences}\n\n")
    } else {
        format!("{sentences}\n\n{fence}diff\n{diff}\n{fence}\n\n")
    }
}
