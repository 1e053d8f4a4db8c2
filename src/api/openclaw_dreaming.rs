//! Notices that OpenClaw's own dreaming works on the same files.

use crate::agents::OpenClawHome;
use crate::app::App;
use crate::history::{BY_DREAMING, audit};

/// How many operations are searched for its last rewrite.
const RECENT_OPERATIONS: u32 = 500;

pub fn choice(app: &App) -> String {
    let way_back = way_back(app).unwrap_or_else(|| "`memsleep rollback` takes one back".to_owned());
    format!(
        "Keep both: memsleep records each rewrite, and {way_back}. Or have nothing change without your review: \
         `openclaw config set plugins.entries.memory-core.config.dreaming.enabled false`."
    )
}

fn way_back(app: &App) -> Option<String> {
    let newest_first = audit::last(app.store().ok()?, RECENT_OPERATIONS).ok()?;
    let [rewrite, before] = newest_first.array_windows().find(|[record, _]| record.summary.ends_with(BY_DREAMING))?;
    let path = app.workspace.core_path();
    Some(format!(
        "`memsleep rollback {} --path {path}` goes back to before the last, at {}",
        before.id,
        app.clock.local(rewrite.at)
    ))
}

/// By the settings of the profile that has this workspace. With no such profile here, by the files that it leaves.
pub fn is_on(app: &App) -> bool {
    let workspace = &app.workspace;
    let profiles = OpenClawHome::all(&app.environment.machine);
    match profiles.iter().find(|profile| profile.has_settings() && profile.workspaces().contains(&workspace.root)) {
        Some(profile) => profile.dreams(),
        None => workspace.layout.signs_of_dreaming().iter().any(|path| workspace.exists(path)),
    }
}
