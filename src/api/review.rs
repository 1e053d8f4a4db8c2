//! Lists and answers suggestions, and keeps their files in step.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use crate::app::App;
use crate::base::{SuggestionId, refused};
use crate::config::Job;
use crate::history::Record;
use crate::jobs::recheck_old_findings;
use crate::review::edits::{Draft, diff_of};
use crate::review::{AnswerBy, Settler, Suggestion, SuggestionKind, SuggestionView};
use crate::text::shorten;

const CHAT_DIFF_LINES: usize = 10;
const CHAT_LINE_CHARS: usize = 300;

#[derive(Clone, Copy)]
pub enum Decision<'a> {
    /// With the user's own words for the entry, if any.
    Accept(Option<&'a str>),
    Reject,
}

impl Decision<'_> {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Accept(_) => "accept",
            Self::Reject => "reject",
        }
    }

    pub(super) fn carry_out(self, settler: Settler, id: &str) -> Result<Record> {
        match self {
            Self::Accept(words) => settler.accept(id, words),
            Self::Reject => settler.reject(id),
        }
    }
}

/// The open suggestions, of one kind if that is given, best first and after the ticks have been applied.
pub fn open_suggestions(app: &App, kind: Option<SuggestionKind>) -> Result<Vec<Suggestion>> {
    recheck_old_findings(app)?;
    if !app.is_preview {
        for done in app.sync_reports(&app.writer()?)? {
            tracing::info!("{done}, as ticked");
        }
    }
    let suggestions = app.current_suggestions()?;
    Ok(suggestions.open().into_iter().filter(|item| kind.is_none_or(|kind| item.kind == kind)).cloned().collect())
}

#[derive(Serialize)]
pub struct SuggestionList<V> {
    pub suggestions: Vec<V>,
    /// How many are open in all.
    pub total: usize,
}

pub fn views(app: &App, suggestions: &[Suggestion]) -> Result<Vec<SuggestionView>> {
    let language = app.report_language()?;
    Ok(suggestions.iter().map(|suggestion| suggestion.view(language)).collect())
}

#[derive(Serialize)]
pub struct InWorkspace {
    pub workspace: String,
    #[serde(flatten)]
    pub view: SuggestionView,
}

/// A suggestion with all that a person needs to answer it from a chat.
#[derive(Serialize)]
pub struct ChatView {
    #[serde(flatten)]
    view: SuggestionView,
    /// The first lines that accepting would remove and add, masked.
    diff: Vec<String>,
    /// Whether the `accept` and `reject` tools would take it.
    answerable_here: bool,
}

pub fn for_a_chat(app: &App, kind: Option<SuggestionKind>, limit: usize) -> Result<SuggestionList<ChatView>> {
    let open = open_suggestions(app, kind)?;
    let suggestions = &open[..open.len().min(limit)];
    let workspace = &app.workspace;
    let with_diff = |(item, view): (&Suggestion, SuggestionView)| {
        let revisions = if item.works_in_bulk() { Vec::new() } else { Draft::preview(workspace, &item.steps) };
        let diff =
            revisions.iter().flat_map(|file| diff_of(&file.old, &file.new)).map(|line| shorten(&line, CHAT_LINE_CHARS));
        ChatView {
            view,
            diff: diff.take(CHAT_DIFF_LINES).collect(),
            answerable_here: app.config.mcp.allow_changes && item.answer_by() != AnswerBy::Owner,
        }
    };
    let suggestions = suggestions.iter().zip(views(app, suggestions)?).map(with_diff).collect();
    Ok(SuggestionList { suggestions, total: open.len() })
}

pub fn decide(app: &App, id: &str, decision: Decision) -> Result<Record> {
    settle(app, |settler| decision.carry_out(settler, id))
}

/// Gives an answer under the write lock, and brings the reports up to date.
pub(super) fn settle(app: &App, answer: impl FnOnce(Settler) -> Result<Record>) -> Result<Record> {
    recheck_old_findings(app)?;
    let writer = app.writer()?;
    let result = answer(app.settler(&writer));
    app.sync_reports_or_warn(&writer);
    result
}

/// What `--all` takes, and what it leaves for an answer of its own.
pub struct BulkSelection {
    pub taken: Vec<Suggestion>,
    pub left: Vec<Suggestion>,
}

#[derive(Serialize)]
pub struct BulkDecision {
    /// Those that it takes.
    pub suggestions: Vec<SuggestionView>,
    pub left: Vec<SuggestionView>,
    pub operations: Vec<Record>,
}

/// What is the owner's is always left. So is, when accepting, what needs the owner's words or clashes with an earlier edit.
pub fn select_all(
    app: &App,
    kind: Option<SuggestionKind>,
    job: Option<Job>,
    decision: Decision,
) -> Result<BulkSelection> {
    let mut left = open_suggestions(app, kind)?;
    left.retain(|item| job.is_none_or(|job| item.job == job));
    let mut taken: Vec<Suggestion> = left.iter().filter(|item| item.answer_by() != AnswerBy::Owner).cloned().collect();
    if matches!(decision, Decision::Accept(_)) {
        Draft::keep_compatible(&app.workspace, &mut taken, |_, _| true);
    }
    let ids: BTreeSet<&SuggestionId> = taken.iter().map(|item| &item.id).collect();
    left.retain(|item| !ids.contains(&item.id));
    Ok(BulkSelection { taken, left })
}

/// Answers what was previewed, and refuses if any of it has changed since.
pub fn decide_all(app: &App, previewed: &[Suggestion], decision: Decision) -> Result<Record> {
    let writer = app.writer()?;
    for item in previewed {
        let now = app.store()?.suggestion::<Suggestion>(&item.id)?;
        if !now.is_some_and(|now| now.round == item.round && now.answer_by() == item.answer_by()) {
            let hint = "Nothing was answered. Run the command again.";
            return Err(refused("the suggestions have changed since the preview", hint));
        }
    }
    let result = match decision {
        Decision::Accept(_) => app.settler(&writer).accept_all(previewed),
        Decision::Reject => app.settler(&writer).reject_all(previewed),
    };
    app.sync_reports_or_warn(&writer);
    result
}
