//! `check`: the faults in the files that the agent loads.

use anyhow::Result;
use serde::Serialize;

use crate::app::App;
use crate::base::refused;
use crate::config::Role;
use crate::jobs::tidy::{Fault, FaultKind, Tidier, can_tidy, faults_in, secrets_in, unindexed_faults};
use crate::text::Language;
use crate::workspace::layout::Place;
use crate::workspace::{Listed, Listing};

#[derive(Serialize)]
pub struct Problems {
    pub problems: Vec<Fault>,
}

pub fn check(app: &App) -> Result<Problems> {
    let listing = app.workspace.list();
    app.warnings.extend(&listing.warnings);
    if listing.files.is_empty() && listing.skipped.is_empty() {
        let root = app.workspace.root.display();
        return Err(refused(format!("there is no memory to check in {root}"), "Pass the agent's workspace with -w."));
    }
    let skipped = listing.skipped.iter().filter(|path| app.workspace.is_loaded(path));
    let mut faults: Vec<Fault> =
        skipped.map(|path| Fault::new(path, 1, FaultKind::Unread, "could not be read")).collect();
    for file in listing.files.iter().filter(|file| app.workspace.is_loaded(&file.path)) {
        faults.extend(faults_of(app, &listing, file)?);
    }
    if !listing.files.iter().any(|file| file.place == Place::Core) {
        app.warnings.add(format!("there is no {} to check", app.workspace.layout.core_name()));
    }
    Ok(Problems { problems: faults })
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
        return Ok(secrets_in(&document, role.is_always_loaded()));
    }
    let tidier = Tidier::new(app, &file.path, listing, Language::English);
    let mut faults = faults_in(&tidier, &document);
    if document.place == Place::Core {
        faults.extend(unindexed_faults(&tidier, &document));
    }
    Ok(faults)
}
