//! Notices that OpenClaw's own dreaming works on the same files.

use crate::agents::OpenClawHome;
use crate::history::{BY_DREAMING, audit};
use crate::site::Site;

/// How many operations are searched for its last rewrite.
const RECENT_OPERATIONS: u32 = 500;

pub fn choice(site: &Site) -> String {
    let way_back = way_back(site).unwrap_or_else(|| "`memsleep rollback` takes one back".to_owned());
    format!(
        "Keep both: memsleep records each rewrite, and {way_back}. Or have nothing change without your review: \
         `openclaw config set plugins.entries.memory-core.config.dreaming.enabled false`."
    )
}

fn way_back(site: &Site) -> Option<String> {
    let newest_first = audit::last(site.store().ok()?, RECENT_OPERATIONS).ok()?;
    let [rewrite, before] = newest_first.array_windows().find(|[record, _]| record.summary.ends_with(BY_DREAMING))?;
    let path = site.workspace.core_path();
    Some(format!(
        "`memsleep rollback {} --path {path}` goes back to before the last, at {}",
        before.id,
        site.clock.local(rewrite.at)
    ))
}

/// By the settings of the profile that has this workspace. With no such profile here, by the files that it leaves.
pub fn is_on(site: &Site) -> bool {
    let workspace = &site.workspace;
    let profiles = OpenClawHome::all(&site.environment.machine);
    match profiles.iter().find(|profile| profile.has_settings() && profile.workspaces().contains(&workspace.root)) {
        Some(profile) => profile.dreams(),
        None => workspace.layout.signs_of_dreaming().iter().any(|path| workspace.exists(path)),
    }
}
