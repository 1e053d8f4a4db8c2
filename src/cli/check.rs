//! `check`.

use anyhow::Result;
use serde_json::json;

use super::output::{Output, lines};
use crate::jobs::tidy::{Fault, FaultKind, faults_in, unindexed_faults};
use crate::layout::Place;
use crate::problem::refused;
use crate::site::Site;
use crate::store::Opinions;
use crate::text::{Language, count};

pub fn check(site: &Site, out: Output) -> Result<()> {
    let listing = site.workspace.list();
    site.warnings.extend(&listing.warnings);
    let no_opinions = Opinions::default();
    let mut faults: Vec<Fault> = Vec::new();
    // A file that cannot be read must not pass.
    for file in listing.files.iter().filter(|file| site.workspace.role_of_path(&file.path) == crate::layout::Role::Core)
    {
        let document = site.workspace.document(&file.path)?;
        site.warnings.extend(&document.warnings);
        let tidier = site.tidier(&file.path, &listing, Language::English, &no_opinions);
        faults.extend(faults_in(&tidier, &document));
        if document.place == Place::Core {
            faults.extend(unindexed_faults(&tidier, &document));
        }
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
