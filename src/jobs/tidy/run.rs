//! Tidies each core file.

use anyhow::Result;

use super::overview::Overview;
use super::tidier::{Tidier, core_files};
use crate::app::App;
use crate::jobs::plan::{Findings, Plan, language_of};
use crate::review::Phrase;
use crate::store::Opinions;
use crate::workspace::Document;
use crate::workspace::markdown::Outline;

/// `heeds_a_model` has it go by what a strong model has said of the sections.
pub fn find(app: &App, heeds_a_model: bool) -> Result<Findings> {
    let listing = app.workspace.list();
    app.warnings.extend(&listing.warnings);
    let files = core_files(app, &listing);
    let opinions = if heeds_a_model { app.store()?.opinions()? } else { Opinions::default() };
    let earlier = app.stored_suggestions()?;
    let language_for = |file: Option<&Document>| language_of(&app.config, file);
    let mut suggestions = Vec::new();
    let mut overviews = Vec::new();
    for file in &files {
        let tidier = Tidier {
            earlier: earlier.all().collect(),
            opinions: opinions.clone(),
            ..Tidier::new(app, &file.path, &listing, language_for(Some(file)))
        };
        let tidied = tidier.tidy(file);
        if Outline::of(file).ends_in_open_fence {
            app.warnings.add(format!("nothing can leave {} until its last code fence is closed", file.path));
        } else if tidied.overview.result.unseen_lines(tidier.limit) > 0 {
            let why = "what is left is rules, is marked to stay, or was kept by a rejection";
            app.warnings.add(format!("{} would still be over the load limit, as {why}; shorten it by hand", file.path));
        }
        suggestions.extend(tidied.findings);
        overviews.push(tidied.overview);
    }
    let no_core = || Phrase::new("did-no-core", &[&app.workspace.layout.core_name()]);
    let summary = overviews.first().map_or_else(no_core, Overview::summary);
    Ok(Findings { language: language_for(files.first()), summary, suggestions, plan: Plan::Tidy { files: overviews } })
}
