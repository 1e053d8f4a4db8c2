//! One suggestion as Markdown. Text from notes is in a code span or fenced where it has markup, so that it stays text.

use super::edits::{Draft, Revision, diff_of};
use super::marks::{ANSWER_START, ITEM_END, ITEM_START};
use super::step::{Repeat, Step};
use super::suggestion::{Risk, Suggestion, SuggestionKind};
use crate::config::{Expire, Job, Review};
use crate::store::Status;
use crate::text::{Language, one_line, phrase, shorten};
use crate::workspace::markdown::{self, fenced, inert, link_target};
use crate::workspace::tags::{self, Tag};
use crate::workspace::{Citation, Workspace};

const MAX_QUOTES: usize = 4;
const MAX_QUOTE_CHARS: usize = 500;
const MAX_PAIRS: usize = 30;
const MAX_DIFF_LINES: usize = 60;

/// The sentence that says how to answer on the command line.
pub fn how_to_answer(item: &Suggestion, language: Language) -> String {
    phrase(language, if item.needs_text() { "by-text" } else { "by-command" }, &[&item.id, &item.id])
}

/// A sentence for each of the first repeats that a suggestion merges. `quote` makes a line's words safe to show.
pub fn repeats_in_words(item: &Suggestion, language: Language, quote: fn(&str) -> String) -> Vec<String> {
    let in_words = |Repeat { goes, stays, .. }: &Repeat| {
        if goes == stays {
            phrase(language, "repeat-exact", &[&quote(goes)])
        } else {
            phrase(language, "repeat-reworded", &[&quote(goes), &quote(stays)])
        }
    };
    item.steps.iter().flat_map(Step::repeats).take(MAX_PAIRS).map(in_words).collect()
}

pub struct Renderer<'a> {
    /// The diffs are made against its files.
    pub workspace: &'a Workspace,
    pub language: Language,
    pub review: &'a Review,
    pub expire: &'a Expire,
}

impl Renderer<'_> {
    /// A phrase that has no blanks.
    pub fn word(&self, key: &str) -> String {
        phrase(self.language, key, &[])
    }

    /// A link from a report to a line.
    pub fn link_to(&self, citation: &Citation) -> String {
        let Citation { path, line, .. } = citation;
        let way_up = "../".repeat(self.workspace.layout.reports_folder().split('/').count());
        format!("[{}:{line}]({way_up}{}#L{line})", markdown::escape(path), link_target(path))
    }

    /// Code may lie outside the workspace, and what git says of a file is in none of its lines.
    fn link_to_evidence(&self, item: &Suggestion, cited: &Citation) -> String {
        let is_in_reach = cited.line > 0 && self.workspace.project.as_ref() == Some(&self.workspace.root);
        if item.job != Job::Drift || is_in_reach { self.link_to(cited) } else { inert(&cited.place()) }
    }

    /// A suggestion on one line.
    pub fn in_brief(&self, item: &Suggestion) -> String {
        let view = item.view(self.language);
        let about = match view.target.as_ref().or(view.evidence.first().filter(|_| !item.works_in_bulk())) {
            Some(cited) => format!("{} {}", self.link_to(cited), inert(&shorten(&cited.text, 100))),
            None => inert(&view.reason),
        };
        format!("- {}: {about}\n", self.title(item))
    }

    /// A suggestion in full, between the marks by which it is found and rewritten later.
    pub fn in_full(&self, item: &Suggestion) -> String {
        let mut text = format!("{ITEM_START}{} -->\n### {}\n\n", item.id, self.title(item));
        if item.is_open() && item.works_in_bulk() {
            let place = |moved: &Citation| format!("{} {}", self.link_to(moved), inert(&shorten(&moved.text, 100)));
            text += &self.explanation(item, &[]);
            text += &bullets(item.evidence.iter().map(|evidence| place(&evidence.citation)).collect());
        } else if item.is_open() {
            let revisions = Draft::preview(self.workspace, &item.steps);
            text += &self.quotes(item);
            text += &self.explanation(item, &revisions);
            text += &bullets(repeats_in_words(item, self.language, inert));
            text += &fenced_diff(&revisions);
        }
        if let Some(remark) = &item.remark {
            text += &format!("**{}**\n\n", remark.as_markdown(self.language));
        }
        if item.is_open() {
            text += &self.answers(item);
        }
        text + ITEM_END + "\n"
    }

    fn title(&self, item: &Suggestion) -> String {
        let mut parts = vec![format!("`{}` {}", item.id, self.word(&item.kind.to_string()))];
        if item.risk == Risk::High {
            parts.push(self.word("high-risk"));
        }
        if item.status != Status::Ready {
            parts.push(self.word(&item.status.to_string()));
        }
        parts.join(" · ")
    }

    fn quotes(&self, item: &Suggestion) -> String {
        let quote = |key: &str, link: String, cited: &Citation| {
            let lead_in = phrase(self.language, key, &[&link]);
            format!("{lead_in}\n> {}\n\n", inert(&shorten(&cited.text, MAX_QUOTE_CHARS)))
        };
        let mut text = String::new();
        text.extend(item.target_citation().map(|target| quote("memory-says", self.link_to(&target), &target)));
        let cited = item.evidence.iter().take(MAX_QUOTES).map(|evidence| &evidence.citation);
        text.extend(cited.map(|cited| quote("note-says", self.link_to_evidence(item, cited), cited)));
        if item.evidence.len() > MAX_QUOTES {
            text += &phrase(self.language, "more-evidence", &[&(item.evidence.len() - MAX_QUOTES)]);
            text += "\n\n";
        }
        text
    }

    /// The reason, and what follows from accepting.
    fn explanation(&self, item: &Suggestion, revisions: &[Revision]) -> String {
        let mut sentences = vec![item.reason.as_markdown(self.language)];
        if item.status == Status::Watching {
            sentences.push(self.word("still-watching"));
        }
        if matches!(item.kind, SuggestionKind::Promotion | SuggestionKind::Contradiction) {
            let last_days = item.steps.iter().filter_map(|step| tag_after(step)?.last_day(self.expire));
            sentences.extend(last_days.map(|day| phrase(self.language, "expires-on", &[&day])));
        }
        let overflows = revisions.iter().filter_map(|revision| revision.overflow_warning(self.workspace));
        // Tidy has made room for what it adds, in its other suggestions.
        let overflows = overflows.filter(|_| item.job != Job::Tidy);
        sentences.extend(overflows.map(|warning| warning.as_markdown(self.language)));
        sentences.join(self.language.gap()) + "\n\n"
    }

    /// The boxes to tick, or the commands to run.
    fn answers(&self, item: &Suggestion) -> String {
        let commands = how_to_answer(item, self.language);
        let mark = format!("{ANSWER_START}{} {} -->", item.id, item.round);
        match &item.for_owner {
            Some(why) => format!("{commands} {}\n\n", why.as_markdown(self.language)),
            None if !self.review.ticks => format!("{commands}\n\n"),
            None if item.needs_text() => format!("{commands}\n\n{mark}\n- [ ] reject\n\n"),
            None => format!("{mark}\n- [ ] accept\n- [ ] reject\n\n"),
        }
    }
}

/// The retention tag of the entry that a step writes.
fn tag_after(step: &Step) -> Option<Tag> {
    match step {
        Step::Add { text, .. } => tags::of_entry(text),
        Step::Rewrite { text, date, .. } => tags::of_entry(text).map(|tag| Tag { date: tag.date.and(*date), ..tag }),
        _ => None,
    }
}

fn fenced_diff(revisions: &[Revision]) -> String {
    if revisions.is_empty() {
        return String::new();
    }
    let mut lines = Vec::new();
    for Revision { old, new } in revisions {
        let diff = diff_of(old, new);
        lines.push(format!("@@ {} @@", one_line(&old.path)));
        lines.extend(diff.iter().take(MAX_DIFF_LINES).cloned());
        if diff.len() > MAX_DIFF_LINES {
            lines.push(format!("  … {}", diff.len() - MAX_DIFF_LINES));
        }
    }
    fenced("diff", &lines.join("\n")) + "\n\n"
}

fn bullets(lines: Vec<String>) -> String {
    if lines.is_empty() { String::new() } else { format!("- {}\n\n", lines.join("\n- ")) }
}
