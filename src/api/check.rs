//! `check`: the faults in the files that the agent loads.

use anyhow::Result;
use serde::Serialize;

use crate::app::App;
use crate::base::refused;
use crate::config::{Job, LayoutName, Role};
use crate::jobs::drift::{CodeCheck, check_against_code};
use crate::jobs::tidy::{Fault, FaultKind, Tidier, can_tidy, faults_in, over_limit, secrets_in, unindexed_faults};
use crate::review::Suggestion;
use crate::secrets::issued_tokens;
use crate::store::Store;
use crate::text::Language;
use crate::workspace::layout::Place;
use crate::workspace::{Document, Listed, Listing};

#[derive(Serialize)]
pub struct Problems {
    pub problems: Vec<Fault>,
    /// What could not be checked, and why.
    pub unchecked: Vec<String>,
}

pub fn check(app: &App) -> Result<Problems> {
    let listing = app.workspace.list();
    app.warnings.extend(&listing.warnings);
    if listing.files.is_empty() && listing.skipped.is_empty() {
        let root = app.workspace.root.display();
        // A hook that all of someone's repositories share must let this one's commits pass.
        if app.workspace.layout.name() == LayoutName::Repository {
            return Ok(Problems { problems: Vec::new(), unchecked: vec![format!("{root} has no file for an agent")] });
        }
        return Err(refused(format!("there is no memory to check in {root}"), "Pass the agent's workspace with -w."));
    }
    let skipped = listing.skipped.iter().filter(|path| app.workspace.is_loaded(path));
    let mut faults: Vec<Fault> =
        skipped.map(|path| Fault::new(path, 1, FaultKind::Unread, "could not be read")).collect();
    for file in listing.files.iter().filter(|file| app.workspace.is_loaded(&file.path)) {
        faults.extend(faults_of(app, &listing, file)?);
    }
    if !listing.files.iter().any(|file| file.place == Place::Core) && app.workspace.project.is_none() {
        app.warnings.add(format!("there is no {} to check", app.workspace.layout.core_name()));
    }
    let CodeCheck { faults: outdated, suggestions, gaps, .. } = check_against_code(app)?;
    if app.workspace.layout.name() == LayoutName::Repository {
        faults.retain(|fault| fault.kind != FaultKind::Secret || has_a_token(app, fault));
    }
    let is_named = |fault: &Fault| outdated.iter().any(|other| (&other.path, other.line) == (&fault.path, fault.line));
    faults.retain(|fault| fault.kind != FaultKind::DeadLink || !is_named(fault));
    faults.extend(outdated);
    faults.sort_by_key(|fault| (listing.files.partition_point(|file| file.path < fault.path), fault.line));
    if gaps.is_empty()
        && let Err(error) = remember_findings(app, suggestions)
    {
        app.warnings.add(format!("the findings were not stored for `context`: {error:#}"));
    }
    Ok(Problems { problems: faults, unchecked: gaps })
}

/// Text about code is full of words that may be secrets, and here a fault stops a commit. So only a sure one counts.
fn has_a_token(app: &App, Fault { path, line, .. }: &Fault) -> bool {
    let has_one = |file: Document| file.secrets_at(line - 1).iter().any(|secret| !issued_tokens(secret).is_empty());
    app.workspace.document(path).is_ok_and(has_one)
}

/// Only a workspace that has a history gets them, so that a checkout in CI stays as it is.
fn remember_findings(app: &App, findings: Vec<Suggestion>) -> Result<()> {
    let has_news = || Ok::<bool, anyhow::Error>(!findings.is_empty() || !app.store()?.outdated_lines()?.is_empty());
    if app.workspace.project.is_none() || !Store::exists_in(&app.workspace.state_dir) || !has_news()? {
        return Ok(());
    }
    let app = app.reopened(app.config.clone())?;
    app.transaction(|_| app.change_suggestions(|suggestions| suggestions.add_all(Job::Drift, findings)))
}

fn faults_of(app: &App, listing: &Listing, file: &Listed) -> Result<Vec<Fault>> {
    let role = app.workspace.role_of_path(&file.path);
    if role == Role::Core && !can_tidy(app, file) {
        let message = "far past the load limit, and too large to check";
        return Ok(vec![Fault::new(&file.path, 1, FaultKind::OverLimit, message)]);
    }
    let document = app.workspace.document(&file.path)?;
    app.warnings.extend(&document.warnings);
    if role != Role::Core {
        let limit = app.workspace.is_tidied(&file.path).then(|| app.workspace.load_limit(&file.path));
        let cut = limit.and_then(|limit| over_limit(&document, limit));
        return Ok(cut.into_iter().chain(secrets_in(&document, role.is_always_loaded())).collect());
    }
    let tidier = Tidier::new(app, &file.path, listing, Language::English);
    let mut faults = faults_in(&tidier, &document);
    if document.place == Place::Core {
        faults.extend(unindexed_faults(&tidier, &document));
    }
    Ok(faults)
}
