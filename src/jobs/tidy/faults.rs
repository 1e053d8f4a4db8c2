//! `check`: the faults that tidy's reading shows in a core file.

use derive_more::Display;
use serde::Serialize;

use super::mends::drifting_dates;
use super::tidier::Tidier;
use crate::base::WorkspacePath;
use crate::jobs::references::{Form, unindexed_topics};
use crate::secrets::{self, Masked};
use crate::text::{count, one_line};
use crate::workspace::layout::LoadLimit;
use crate::workspace::markdown::Outline;
use crate::workspace::{Document, Fragment};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    OverLimit,
    Secret,
    DeadLink,
    Repeat,
    RelativeDate,
    Unindexed,
    Unread,
    #[serde(rename = "gone-path")]
    GonePath,
    #[serde(rename = "gone-symbol")]
    GoneSymbol,
    Version,
}

#[derive(Debug, Serialize, Display)]
#[display("{}", one_line(&format!("{path}:{line}: {message}")))]
pub struct Fault {
    pub path: WorkspacePath,
    pub line: usize,
    pub kind: FaultKind,
    pub message: Masked,
}

impl Fault {
    pub fn new(path: &WorkspacePath, line: usize, kind: FaultKind, message: &str) -> Self {
        Self { path: path.clone(), line, kind, message: secrets::mask(message) }
    }
}

/// In the order of the file.
pub fn faults_in(tidier: &Tidier, document: &Document) -> Vec<Fault> {
    let fault = |line: usize, kind: FaultKind, message: &str| Fault::new(&document.path, line, kind, message);
    let mut faults: Vec<Fault> = Vec::new();
    faults.extend(over_limit(document, tidier.limit));
    faults.extend(secrets_in(document, true));
    let classed = tidier.read(Outline::of(document));
    let pieces = &classed.outline.pieces;
    for twins in tidier.repeats_in(&classed) {
        let message = format!("repeats line {}", pieces[twins.kept].lines.start + 1);
        faults.push(fault(pieces[twins.copy].lines.start + 1, FaultKind::Repeat, &message));
    }
    // A log was true on its day, and has that day over it.
    for (piece, _) in pieces.iter().zip(&classed.natures).filter(|(_, nature)| !nature.is_log()) {
        faults.extend(piece.prose().flat_map(|line| faults_in_line(tidier, line)));
    }
    faults.sort_by_key(|fault| fault.line);
    faults
}

pub fn over_limit(document: &Document, limit: LoadLimit) -> Option<Fault> {
    let unseen = Some(document.unseen_lines(limit)).filter(|unseen| *unseen > 0)?;
    let LoadLimit { max_lines, max_chars, cuts_lines, counts_bytes, .. } = limit;
    let by_lines = if cuts_lines { format!("{max_lines} lines or ") } else { String::new() };
    let (unit, agent) = if counts_bytes { ("bytes", "Codex") } else { ("characters", "the agent") };
    let last = count(unseen, "line");
    let message = format!("past the load limit of {by_lines}{max_chars} {unit}: {agent} may not see the last {last}");
    Some(Fault::new(&document.path, document.line_count() - unseen + 1, FaultKind::OverLimit, &message))
}

pub fn secrets_in(document: &Document, is_always_loaded: bool) -> Vec<Fault> {
    let when = if is_always_loaded { "in every conversation" } else { "whenever the agent opens the file" };
    let message = format!("may hold a secret, which goes to the model provider {when}");
    document.lines_with_secrets().map(|line| Fault::new(&document.path, line, FaultKind::Secret, &message)).collect()
}

fn faults_in_line(tidier: &Tidier, line: &Fragment) -> Vec<Fault> {
    let fault = |kind: FaultKind, message: String| Fault::new(&line.path, line.line(), kind, &message);
    let mut faults: Vec<Fault> = Vec::new();
    for dead in tidier.dead_references(line) {
        let noun = if dead.form == Form::Path { "path" } else { "link to" };
        let namesake = dead.namesake(tidier.workspace, tidier.listing);
        let moved = namesake.map(|path| format!("; there is {path}")).unwrap_or_default();
        faults.push(fault(FaultKind::DeadLink, format!("the {noun} {} leads nowhere{moved}", dead.name)));
    }
    for date in drifting_dates(line) {
        faults.push(fault(FaultKind::RelativeDate, format!("“{}” is a relative date", &line.text[date.place])));
    }
    faults
}

pub fn unindexed_faults(tidier: &Tidier, core: &Document) -> Vec<Fault> {
    let message = format!("{} does not link this topic file", core.path);
    let unindexed = unindexed_topics(tidier.workspace, tidier.listing, core).into_iter();
    unindexed.map(|path| Fault::new(path, 1, FaultKind::Unindexed, &message)).collect()
}
