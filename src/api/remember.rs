//! Adds one entry where the agent looks for new ones: to today's note, as a topic file, or to a short core file.

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::context::without_injected;
use crate::app::App;
use crate::base::{refused, usage};
use crate::history::{Edit, Operation};
use crate::jobs::addition_to_core;
use crate::recall::{Purpose, Query, Searcher};
use crate::review::edits::Draft;
use crate::secrets;
use crate::store::OperationKind;
use crate::store::index::Line;
use crate::text::terms::{content, likeness};
use crate::text::{Language, one_line, reading_length};
use crate::workspace::layout::CoreForm;
use crate::workspace::tags::Priority;
use crate::workspace::{Citation, Fragment, Labels, MAX_LINE_BYTES, Shape, markdown, sameness};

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
            None => append_to_note(app, today, &bullet)?,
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
    Ok(repeated_line(app, text, &request.labels)?.and_then(|known| skip(why, Some(known))))
}

pub(super) fn bullet_of(request: &Remembering, text: &str, today: Date) -> String {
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

/// The line that says this already, unless a later one has said otherwise since.
pub(super) fn repeated_line(app: &App, text: &str, labels: &Labels) -> Result<Option<Citation>> {
    let masked = secrets::mask(text);
    let query = Query { text: &masked, limit: 50, scope: labels.scope.as_deref(), purpose: Purpose::Copies, tags: &[] };
    let hits = app.with_index(|index| Searcher::default().search(index, &query, &app.hit_marker()))?;
    // The index holds masked text, so a secret is compared in the file.
    let has_same_secret = |line: &Line| {
        *masked == *text || app.workspace.document(&line.citation.path).is_ok_and(|file| file.text.contains(text))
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

pub(super) struct Appended {
    pub edits: Vec<Edit>,
    pub line: Citation,
}

/// A second note for the day takes the line if it would not be read at the end of the first. It also does once OpenClaw
/// tracks the first, as telling OpenClaw of a write takes seconds.
pub(super) fn append_to_note(app: &App, today: Date, bullet: &str) -> Result<Appended> {
    let workspace = &app.workspace;
    let records = app.history()?.records_or_warn();
    let mut notes = workspace.layout.notes_of(today);
    notes.sort_by_key(|path| (records.is_untrusted(path), records.of(path).next().is_some()));
    let mut error =
        refused("that text would not be read back as a line of a note", "Reword it without markup at its start.");
    for path in notes {
        match workspace.document(&path) {
            Ok(old) if old.is_transcript() => {}
            Ok(old) => {
                let title = if old.exists { String::new() } else { format!("# {today}\n\n") };
                let new = old.append(&[&title, bullet, old.newline()].concat());
                let is_the_bullet = |last: &&Fragment| last.lines.end == new.line_count() && last.shape == Shape::Item;
                if let Some(added) = new.fragments.last().filter(is_the_bullet) {
                    return Ok(Appended { edits: vec![Edit::between(&old, &new)], line: added.citation() });
                }
            }
            Err(cause) => error = cause,
        }
    }
    Err(error)
}
