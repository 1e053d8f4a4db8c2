//! News as a message, for a terminal or a chat.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::news::News;
use crate::agents::Agent;
use crate::app::App;
use crate::base::OperationId;
use crate::review::{Risk, SHORT, Suggestion, SuggestionKind, WHOLE, change_in_words, set_apart};
use crate::text::{Language, one_line, phrase};

use crate::workspace::markdown;

const MAX_EVIDENCE_CHARS: usize = 200;

/// Where a message is read, which decides how it quotes notes and spells commands. `None` is a terminal.
#[derive(Clone, Copy)]
pub struct Reader(pub Option<Agent>);

impl Reader {
    pub fn command(self, words: &str) -> String {
        match self.0 {
            None | Some(Agent::Codex) => format!("memsleep {words}"),
            Some(Agent::Openclaw) => format!("/memsleep {words}"),
            Some(Agent::ClaudeCode) => format!("/memsleep:{words}"),
        }
    }

    pub fn quote(self) -> fn(&str) -> String {
        if self.0 == Some(Agent::Openclaw) { in_a_chat } else { one_line }
    }
}

/// A chat renders Markdown, and OpenClaw acts on a `[[directive]]` even in a code span.
fn in_a_chat(text: &str) -> String {
    markdown::code_span(&text.replace("[[", "[ [").replace("[[", "[ ["))
}

#[derive(Default, Serialize)]
pub struct Message {
    pub text: String,
    pub buttons: Vec<Button>,
}

#[derive(Serialize)]
pub struct Button {
    pub label: String,
    pub command: String,
}

pub struct Composer<'m> {
    message: &'m mut Message,
    reader: Reader,
    language: Language,
    reports_folder: String,
}

impl<'m> Composer<'m> {
    pub fn new(message: &'m mut Message, reader: Reader, app: &App) -> Result<Self> {
        Ok(Self {
            message,
            reader,
            language: app.report_language()?,
            reports_folder: app.workspace.layout.reports_folder(),
        })
    }

    /// Opens the part on one workspace, which is named if there are others.
    pub fn title(&mut self, app: &App, is_one_of_several: bool) {
        let gap = if self.message.text.is_empty() { "" } else { "\n" };
        let root = &app.workspace.root;
        let short =
            root.strip_prefix(&app.environment.machine.home).map_or(root.clone(), |rest| Path::new("~").join(rest));
        let name = if is_one_of_several {
            format!(" · {}", self.reader.quote()(&short.to_string_lossy()))
        } else {
            String::new()
        };
        self.line(&format!("{gap}memsleep{name}"));
    }
    /// It shows at `most` so many changes, and as many items for the owner. The others are counted.
    pub fn tell(&mut self, news: &[&News], most: usize) {
        let mut applied: Vec<(&Suggestion, &OperationId)> = Vec::new();
        let mut open: Vec<&Suggestion> = Vec::new();
        let mut others: Vec<String> = Vec::new();
        for piece in news {
            match piece {
                News::Applied(item, operation) => applied.push((item, operation)),
                News::ForTheOwner(item) => open.push(item),
                News::Archived(record) => {
                    others.push(self.phrase("news-archived", &[&self.command(&format!("undo {}", record.id))]))
                }
                News::Trouble(_, phrase) => others.push(phrase.worded(self.language, self.reader.quote())),
            }
        }
        self.ask_about(&open, most);
        self.tell_of_changes(&applied, most);
        others.iter().for_each(|sentence| self.line(sentence));
    }

    fn tell_of_changes(&mut self, applied: &[(&Suggestion, &OperationId)], most: usize) {
        let Some((_, last_operation)) = applied.first() else { return };
        self.line(&self.phrase("news-applied", &[&applied.len()]));
        for (item, _) in applied.iter().take(most) {
            self.line(&format!("• {} {}", item.id, change_in_words(item, self.language, SHORT, self.reader.quote())));
            self.button("undo", item);
        }
        if applied.len() > most {
            let list = if self.reader.0.is_some() {
                self.command("changes")
            } else {
                self.phrase("news-in-reports", &[&self.reports_folder])
            };
            self.line(&self.phrase("news-more", &[&(applied.len() - most), &list]));
        }
        let all = self.command(&format!("undo {last_operation}"));
        self.line(&self.phrase("news-undo", &[&self.command("undo ID"), &all]));
    }

    fn ask_about(&mut self, open: &[&Suggestion], most: usize) {
        if open.is_empty() {
            return;
        }
        self.line(&self.phrase("news-open", &[&open.len()]));
        open.iter().take(most).for_each(|item| self.ask(item));
        if open.len() > most {
            self.line(&self.phrase("news-more", &[&(open.len() - most), &self.command("review")]));
        }
        self.line(&self.phrase("news-answer", &[&self.command("accept ID"), &self.command("reject ID")]));
    }

    pub fn ask(&mut self, item: &Suggestion) {
        let quote = self.reader.quote();
        let risk =
            if item.risk == Risk::High { format!("({}) ", self.phrase("high-risk", &[])) } else { String::new() };
        self.line(&format!("• {} {risk}{}", item.id, change_in_words(item, self.language, WHOLE, quote)));
        let seen = item.evidence.iter().find(|seen| seen.is_outside).or(item.evidence.first());
        let seen = seen.filter(|_| item.kind == SuggestionKind::Contradiction || item.for_owner.is_some());
        let seen = seen.filter(|_| !item.works_in_bulk()).map(|seen| &seen.citation);
        let mut sentences = Vec::from_iter(seen.map(|line| {
            self.phrase("news-seen", &[&quote(&line.path), &set_apart(&line.text, MAX_EVIDENCE_CHARS, quote)])
        }));
        sentences
            .extend(item.for_owner.iter().filter(|_| item.risk == Risk::Low).map(|why| why.as_text(self.language)));
        if item.needs_text() {
            let words = if self.reader.0.is_none() { "--text \"…\"" } else { "\"…\"" };
            sentences.push(self.phrase("news-needs-words", &[&self.command(&format!("accept {} {words}", item.id))]));
        } else {
            self.button("accept", item);
        }
        self.button("reject", item);
        if !sentences.is_empty() {
            self.line(&format!("  {}", sentences.join(self.language.gap())));
        }
    }

    pub fn command(&self, words: &str) -> String {
        format!("`{}`", self.reader.command(words))
    }

    /// The round after the id keeps an old button from accepting an edit that has changed since.
    pub fn button(&mut self, verb: &str, item: &Suggestion) {
        let label = self.phrase(&format!("button-{verb}"), &[&item.id]);
        let command = self.reader.command(&format!("{verb} {}.{}", item.id, item.round));
        self.message.buttons.push(Button { label, command });
    }

    pub fn phrase(&self, key: &str, values: &[&dyn std::fmt::Display]) -> String {
        phrase(self.language, key, values)
    }

    pub fn line(&mut self, text: &str) {
        self.message.text.extend([text, "\n"]);
    }
}
