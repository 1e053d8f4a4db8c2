//! The example workspaces after their first night, to try the page on.

use std::path::Path;

use anyhow::Result;

use super::args::Global;
use super::environment;
use super::workspace_choice::WorkspaceChoice;
use crate::api::run::Runner;
use crate::app::App;
use crate::config::{Config, Engine, Job};
use crate::history::Channel;
use crate::jobs::Options;

macro_rules! examples {
    ($($path:literal,)*) => { [$(($path, include_str!(concat!("../../examples/", $path))),)*] };
}

/// The morning after their last note.
const MORNING: &str = "2026-03-10T08:00:00Z";
/// Each folder, with its configuration and the job that has run on it.
const WORKSPACES: [(&str, &str, Job); 2] =
    [("workspace", "", Job::Reflect), ("crowded", include_str!("../../examples/crowded/config.yaml"), Job::Tidy)];

/// They use no model, and nothing of the user's configuration.
pub fn apps_in(folder: &Path, global: &Global) -> Result<Vec<App>> {
    let global = Global { now: Some(MORNING.parse()?), ..global.clone() };
    let open = |(name, yaml, _): (&str, &str, Job)| {
        let config = Config { engine: Some(Engine::Rules), ..Config::parse(yaml)? };
        environment::app_at(&WorkspaceChoice::at(folder.join(name)), &global, config, Channel::Ui)
    };
    WORKSPACES.into_iter().map(open).collect()
}

pub fn lay_out(folder: &Path) -> Result<()> {
    let files = examples![
        "crowded/MEMORY.md",
        "workspace/MEMORY.md",
        "workspace/memory/2026-01-14.md",
        "workspace/memory/2026-01-20.md",
        "workspace/memory/2026-03-05.md",
        "workspace/memory/2026-03-07.md",
        "workspace/memory/2026-03-09.md",
        "workspace/reference/entities.md",
        "workspace/reference/people/Ines.md",
        "workspace/reference/priorities.md",
        "workspace/reference/projects/Harbour Couriers.md",
    ];
    for (path, text) in files {
        let place = folder.join(path);
        std::fs::create_dir_all(place.parent().unwrap_or(folder))?;
        std::fs::write(place, text)?;
    }
    Ok(())
}

pub fn live_a_night(apps: &[App]) -> Result<()> {
    for (app, (.., job)) in apps.iter().zip(WORKSPACES) {
        Runner::new(app, Options::default(), false)?.run(job)?;
    }
    Ok(())
}
