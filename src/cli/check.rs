//! `check`.

use anyhow::Result;
use serde_json::json;

use super::output::{Output, lines};
use crate::app::App;
use crate::base::refused;
use crate::config::Role;
use crate::jobs::tidy::{Fault, FaultKind, faults_in, secrets_in, unindexed_faults};
use crate::store::Opinions;
use crate::text::{Language, count};
use crate::workspace::layout::Place;
use crate::workspace::{Listed, Listing};

pub fn check(app: &App, out: Output) -> Result<()> {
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
    let value = json!({"problems": faults});
    if faults.is_empty() {
        return out.show(app, value, || "No faults.\n".into());
    }
    let hint = if faults.iter().any(|fault| fault.kind == FaultKind::Secret) {
        "`memsleep purge` removes a secret, and `memsleep --run-once tidy` offers to mend most other faults."
    } else {
        "`memsleep --run-once tidy` offers to mend most faults."
    };
    let error = refused(format!("found {}", count(faults.len(), "fault")), hint);
    out.show_failure(app, value, &lines(&faults, Fault::to_string), &error)
}

fn faults_of(app: &App, listing: &Listing, file: &Listed) -> Result<Vec<Fault>> {
    let role = app.workspace.role_of_path(&file.path);
    if role == Role::Core && !app.can_tidy(file) {
        return Ok(vec![Fault::new(
            &file.path,
            1,
            FaultKind::OverLimit,
            "far past the load limit, and too large to check",
        )]);
    }
    let document = app.workspace.document(&file.path)?;
    app.warnings.extend(&document.warnings);
    if role != Role::Core {
        return Ok(secrets_in(&document, role.is_always_loaded()));
    }
    let no_opinions = Opinions::default();
    let tidier = app.tidier(&file.path, listing, Language::English, &no_opinions);
    let mut faults = faults_in(&tidier, &document);
    if document.place == Place::Core {
        faults.extend(unindexed_faults(&tidier, &document));
    }
    Ok(faults)
}
