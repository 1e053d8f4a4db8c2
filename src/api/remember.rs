//! Adds one entry where the agent looks for new ones: to today's note, as a topic file, or to a short core file.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::context::without_injected;
use crate::app::{App, Appended};
use crate::base::{refused, usage};
use crate::history::{Edit, Operation};
use crate::jobs::addition_to_core;
use crate::review::edits::Draft;
use crate::store::OperationKind;
use crate::text::{Language, one_line, reading_length};
use crate::workspace::layout::CoreForm;
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Fragment, Labels, MAX_LINE_BYTES, markdown};

/// `--auto` skips what is shorter to read. That is six Chinese characters.
const SHORTEST_WORTH_KEEPING: usize = 15;

pub struct Remembering<'a> {
    pub text: &'a str,
    pub labels: Labels,
    pub priority: Option<Priority>,
    /// Skip trivia and repeats.
    pub is_auto: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Skipped {
    /// `context` handed it to the agent.
    Injected,
    Trivial,
    Repeat,
}

#[derive(Serialize)]
pub struct Remembered {
    /// The new line, or the one that it repeats.
    #[serde(flatten)]
    pub citation: Option<Citation>,
    /// Why nothing was written.
    pub skipped: Option<Skipped>,
}

pub fn remember(app: &App, request: &Remembering) -> Result<Remembered> {
    if request.text.trim().is_empty() {
        return Err(usage("there is no text to remember", "Give it in quotes: memsleep remember \"…\"."));
    }
    let text = one_line(&without_injected(request.text));
    if let Some(skipped) = skip_if_needless(app, request, &text)? {
        return Ok(skipped);
    }
    let today = app.clock.today();
    let bullet = bullet_of(request, &text, today);
    if bullet.len() > MAX_LINE_BYTES {
        return Err(refused("the text is over the limit of 64 KiB for a line", "Remember it in parts."));
    }
    let mut citation = None;
    app.writer()?.commit(|_| {
        let Appended { edits, line } = match as_long_term_entry(app, request, &bullet)? {
            Some(added) => added,
            None => app.append_to_note(today, &bullet)?,
        };
        let summary = format!("remembered {}:{}", line.path, line.line);
        citation = Some(line);
        Ok(Operation::new(OperationKind::Remember, summary, edits))
    })?;
    Ok(Remembered { citation, skipped: None })
}

/// An agent that keeps no daily notes would never see one. A task, and what is meant to expire, go to a note even so.
fn as_long_term_entry(app: &App, request: &Remembering, bullet: &str) -> Result<Option<Appended>> {
    let workspace = &app.workspace;
    let form = workspace.layout.core_form();
    let is_passing = bullet.starts_with("- [ ]") || request.priority.is_some_and(|priority| priority != Priority::P0);
    if form == CoreForm::Sections || is_passing {
        return Ok(None);
    }
    // An unreadable core file is an error, and no reason to write elsewhere.
    workspace.document(&workspace.core_path())?;
    let text = markdown::body(bullet);
    let revisions = Draft::preview(workspace, &[addition_to_core(workspace, Vec::new(), text.to_owned())]);
    let is_the_entry = |line: &&Fragment| line.text == markdown::before_comments(text);
    let Some(entry) = revisions.iter().find_map(|file| file.new.prose().find(is_the_entry)) else { return Ok(None) };
    if let Some(warning) = revisions.iter().find_map(|file| file.overflow_warning(workspace)) {
        if form == CoreForm::Separated {
            app.warnings.add(format!(
                "{} is full, so this went to a note that only `recall` reads; make room with `memsleep forget`",
                entry.path
            ));
            return Ok(None);
        }
        app.warnings.add(warning.as_text(Language::English));
    }
    let edits = revisions.iter().map(|file| Edit::between(&file.old, &file.new)).collect();
    Ok(Some(Appended { edits, line: entry.citation() }))
}

fn skip_if_needless(app: &App, request: &Remembering, text: &str) -> Result<Option<Remembered>> {
    let skip = |why: Skipped, citation: Option<Citation>| Some(Remembered { citation, skipped: Some(why) });
    if text.is_empty() {
        return Ok(skip(Skipped::Injected, None));
    }
    if request.is_auto && reading_length(text) < SHORTEST_WORTH_KEEPING {
        return Ok(skip(Skipped::Trivial, None));
    }
    let adds_nothing = request.priority.is_none() && request.labels == Labels::default();
    let why = if adds_nothing && app.served().was_injected(text) {
        Skipped::Injected
    } else if request.is_auto {
        Skipped::Repeat
    } else {
        return Ok(None);
    };
    Ok(app.repeated_line(text, &request.labels)?.and_then(|known| skip(why, Some(known))))
}

fn bullet_of(request: &Remembering, text: &str, today: Date) -> String {
    let body = text.strip_prefix("- ").unwrap_or(text).replace("<!--", "<\\!--");
    // A task's box has to come first.
    let words = body.strip_prefix("[ ] ");
    let mut bullet = if words.is_some() { "- [ ] " } else { "- " }.to_owned();
    if let Some(priority) = request.priority {
        bullet += &format!("[{priority}][{today}] ");
    }
    bullet += words.unwrap_or(&body);
    if request.labels != Labels::default() {
        bullet += &format!(" {}", markdown::comment("memsleep", &request.labels));
    }
    bullet
}
