//! Adds a line to an app's daily notes.

use anyhow::Result;
use jiff::civil::Date;

use super::App;
use crate::base::refused;
use crate::history::{Edit, Operation, Writer};
use crate::recall::{Purpose, Query, Searcher};
use crate::secrets::{self, Masked};
use crate::store::OperationKind;
use crate::store::index::Line;
use crate::text::terms::{content, likeness};
use crate::text::{Language, phrase};
use crate::workspace::{Citation, Fragment, Labels, Shape, sameness};

pub struct Appended {
    pub edits: Vec<Edit>,
    pub line: Citation,
}

impl App {
    /// Saves a sentence with a mark of whose it is, as "I" in a note is otherwise the agent. There is no line if memory
    /// has it, and without a writer it is only a preview.
    pub fn save_users_words(&self, writer: Option<&Writer>, sentence: &Masked, day: Date) -> Result<Option<Citation>> {
        let language = Language::of([&**sentence]);
        let marked =
            [sentence.trim_end_matches(['.', '!']), &phrase(language, "users-words", &[])].join(language.gap());
        for text in [sentence, marked.as_str()] {
            if self.repeated_line(text, &Labels::default())?.is_some() {
                return Ok(None);
            }
        }
        let bullet = format!("- {}", marked.strip_prefix("- ").unwrap_or(&marked).replace("<!--", "<\\!--"));
        let mut line = self.append_to_note(day, &bullet)?.line;
        if let Some(writer) = writer {
            writer.commit(|_| {
                let Appended { edits, line: added } = self.append_to_note(day, &bullet)?;
                line = added;
                Ok(Operation::new(OperationKind::Remember, format!("captured {}", line.place()), edits))
            })?;
        }
        Ok(Some(line))
    }

    /// The line that says this already, unless a later one has said otherwise since.
    pub fn repeated_line(&self, text: &str, labels: &Labels) -> Result<Option<Citation>> {
        let masked = secrets::mask(text);
        let query =
            Query { text: &masked, limit: 50, scope: labels.scope.as_deref(), purpose: Purpose::Copies, tags: &[] };
        let hits = self.with_index(|index| Searcher::default().search(index, &query, &self.hit_marker()))?;
        // The index holds masked text, so a secret is compared in the file.
        let has_same_secret = |line: &Line| {
            *masked == *text || self.workspace.document(&line.citation.path).is_ok_and(|file| file.text.contains(text))
        };
        let is_same = |line: &Line| {
            [&line.plain, &line.citation.text].iter().any(|known| sameness::are_the_same(known, &masked))
                && has_same_secret(line)
        };
        let terms = content(text);
        let is_on_the_subject = |line: &Line| is_same(line) || likeness(&content(&line.plain), &terms) >= 0.66;
        let on_the_subject = hits.into_iter().map(|hit| hit.line).filter(is_on_the_subject);
        let latest = on_the_subject.max_by_key(|line| (line.date, line.citation.line));
        Ok(latest.filter(is_same).map(|line| line.citation))
    }

    /// A second note for the day takes the line if it would not be read at the end of the first. It also does once OpenClaw
    /// tracks the first, as telling OpenClaw of a write takes seconds.
    pub fn append_to_note(&self, day: Date, bullet: &str) -> Result<Appended> {
        let workspace = &self.workspace;
        let records = self.history()?.records_or_warn();
        let mut notes = workspace.layout.notes_of(day);
        notes.sort_by_key(|path| (records.is_untrusted(path), records.of(path).next().is_some()));
        let mut error =
            refused("that text would not be read back as a line of a note", "Reword it without markup at its start.");
        for path in notes {
            match workspace.document(&path) {
                Ok(old) if old.is_transcript() => {}
                Ok(old) => {
                    let title = if old.exists { String::new() } else { format!("# {day}\n\n") };
                    let new = old.append(&[&title, bullet, old.newline()].concat());
                    let is_the_bullet =
                        |last: &&Fragment| last.lines.end == new.line_count() && last.shape == Shape::Item;
                    if let Some(added) = new.fragments.last().filter(is_the_bullet) {
                        return Ok(Appended { edits: vec![Edit::between(&old, &new)], line: added.citation() });
                    }
                }
                Err(cause) => error = cause,
            }
        }
        Err(error)
    }
}
