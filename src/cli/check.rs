//! `check`.

use anyhow::Result;
use serde_json::json;

use super::output::{Output, lines};
use crate::jobs::tidy::{Fault, FaultKind, faults_in, secrets_in, unindexed_faults};
use crate::layout::{Place, Role};
use crate::problem::refused;
use crate::site::Site;
use crate::store::Opinions;
use crate::text::{Language, count};
use crate::workspace::{Listed, Listing};

pub fn check(site: &Site, out: Output) -> Result<()> {
    let listing = site.workspace.list();
    site.warnings.extend(&listing.warnings);
    if listing.files.is_empty() && listing.skipped.is_empty() {
        let root = site.workspace.root.display();
        return Err(refused(format!("there is no memory to check in {root}"), "Pass the agent's workspace with -w."));
    }
    let skipped = listing.skipped.iter().filter(|path| site.workspace.is_loaded(path));
    let mut faults: Vec<Fault> =
        skipped.map(|path| Fault::new(path, 1, FaultKind::Unread, "could not be read")).collect();
    for file in listing.files.iter().filter(|file| site.workspace.is_loaded(&file.path)) {
        faults.extend(faults_of(site, &listing, file)?);
    }
    if !listing.files.iter().any(|file| file.place == Place::Core) {
        site.warnings.add(format!("there is no {} to check", site.workspace.layout.core_name()));
    }
    let value = json!({"problems": faults});
    if faults.is_empty() {
        return out.show(site, value, || "No faults.\n".into());
    }
    let hint = if faults.iter().any(|fault| fault.kind == FaultKind::Secret) {
        "`memsleep purge` removes a secret, and `memsleep --run-once tidy` offers to mend most other faults."
    } else {
        "`memsleep --run-once tidy` offers to mend most faults."
    };
    let error = refused(format!("found {}", count(faults.len(), "fault")), hint);
    out.show_failure(site, value, &lines(&faults, Fault::to_string), &error)
}

fn faults_of(site: &Site, listing: &Listing, file: &Listed) -> Result<Vec<Fault>> {
    let role = site.workspace.role_of_path(&file.path);
    if role == Role::Core && !site.can_tidy(file) {
        return Ok(vec![Fault::new(
            &file.path,
            1,
            FaultKind::OverLimit,
            "far past the load limit, and too large to check",
        )]);
    }
    let document = site.workspace.document(&file.path)?;
    site.warnings.extend(&document.warnings);
    if role != Role::Core {
        return Ok(secrets_in(&document, role.is_always_loaded()));
    }
    let no_opinions = Opinions::default();
    let tidier = site.tidier(&file.path, listing, Language::English, &no_opinions);
    let mut faults = faults_in(&tidier, &document);
    if document.place == Place::Core {
        faults.extend(unindexed_faults(&tidier, &document));
    }
    Ok(faults)
}
